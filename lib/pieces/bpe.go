package pieces

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// newBPE cuts by byte-pair encoding (Sennrich et al. 2016). It starts from single symbols, and keeps joining the two
// neighbours whose merge was learned earliest.
func newBPE(d modelDefinition) (ids map[string]int32, cut func(string) []int32, err error) {
	if err := json.Unmarshal(d.Vocab, &ids); err != nil {
		return nil, nil, err
	}
	ranks := map[[2]string]int{}
	for rank, merge := range d.Merges {
		var pair [2]string
		var line string
		if json.Unmarshal(merge, &line) == nil {
			pair[0], pair[1], _ = strings.Cut(line, " ")
		} else if err := json.Unmarshal(merge, &pair); err != nil {
			return nil, nil, fmt.Errorf("merge %d: %w", rank+1, err)
		}
		ranks[pair] = rank
	}
	earliest := func(symbols []string) int {
		at := -1
		best := len(d.Merges)
		for i := range len(symbols) - 1 {
			if rank, found := ranks[[2]string(symbols[i:])]; found && rank < best {
				at = i
				best = rank
			}
		}
		return at
	}
	return ids, func(chunk string) (pieces []int32) {
		symbols := strings.Split(chunk, "")
		for i := earliest(symbols); i >= 0; i = earliest(symbols) {
			symbols = slices.Replace(symbols, i, i+2, symbols[i]+symbols[i+1])
		}
		for _, symbol := range symbols {
			if id, found := ids[symbol]; found {
				pieces = append(pieces, id)
			}
		}
		return pieces
	}, nil
}
