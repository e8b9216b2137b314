package pieces

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"unicode/utf8"
)

// unknownPenalty is how far below the rarest piece an unknown character scores.
const unknownPenalty = 10

// A unigram model (Kudo 2018) gives each piece a log probability.
type unigram struct {
	ids     map[string]int32
	scores  []float64
	lowest  float64
	longest int // in bytes
	unknown int32
}

func newUnigram(d modelDefinition) (ids map[string]int32, cut func(string) []int32, err error) {
	var entries [][2]json.RawMessage
	if err := json.Unmarshal(d.Vocab, &entries); err != nil {
		return nil, nil, err
	}
	if d.UnknownID == nil || *d.UnknownID < 0 || int(*d.UnknownID) >= len(entries) {
		return nil, nil, errors.New("the Unigram tokeniser has no unknown piece")
	}
	u := unigram{ids: make(map[string]int32, len(entries)), scores: make([]float64, len(entries)), unknown: *d.UnknownID}
	for id, entry := range entries {
		var piece string
		if err := cmp.Or(json.Unmarshal(entry[0], &piece), json.Unmarshal(entry[1], &u.scores[id])); err != nil {
			return nil, nil, err
		}
		u.ids[piece] = int32(id)
		u.longest = max(u.longest, len(piece))
	}
	u.lowest = slices.Min(u.scores)
	return u.ids, u.cut, nil
}

// cut finds the most probable pieces by Viterbi's algorithm: best[j] = max_i best[i] + score(chunk[i:j]).
// A run of unknown characters is one piece.
func (u unigram) cut(chunk string) (pieces []int32) {
	type path struct {
		score   float64
		start   int // of its last piece
		id      int32
		reached bool
	}
	best := make([]path, len(chunk)+1)
	extend := func(start, end int, id int32, score float64) {
		if score += best[start].score; !best[end].reached || score > best[end].score {
			best[end] = path{score, start, id, true}
		}
	}
	for start := range chunk {
		for end := start + 1; end <= min(start+u.longest, len(chunk)); end++ {
			if id, found := u.ids[chunk[start:end]]; found {
				extend(start, end, id, u.scores[id])
			}
		}
		_, width := utf8.DecodeRuneInString(chunk[start:])
		if _, found := u.ids[chunk[start:start+width]]; !found {
			extend(start, start+width, u.unknown, u.lowest-unknownPenalty)
		}
	}
	for end := len(chunk); end > 0; end = best[end].start {
		pieces = append(pieces, best[end].id)
	}
	slices.Reverse(pieces)
	return slices.CompactFunc(pieces, func(a, b int32) bool { return a == u.unknown && b == u.unknown })
}
