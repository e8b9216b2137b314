package corpus

import (
	"fmt"
	"strconv"
	"strings"
)

// sentenceID names the sentence for an error, by its sent_id or else its first words.
func sentenceID(r *Record) string {
	for _, line := range r.Lines[:r.rows[0]] {
		if id, ok := strings.CutPrefix(line, "# sent_id"); ok {
			return " in sentence " + strings.Trim(id, " =")
		}
	}
	return fmt.Sprintf(" in the sentence %.40q", strings.Join(r.Sentence.Words, " "))
}

// parseHeads sets the arcs if they are sound, and otherwise says which word is at fault. Only gold arcs must be free of cycles.
func (c conlluSyntax) parseHeads(s *Sentence, fields, relations []string) (word int, err error) {
	if filled(fields) == nil {
		return 0, nil
	}
	heads := make([]int, len(fields))
	for i, field := range fields {
		if !isNumber(field) {
			return i, fmt.Errorf("the head %q is not a word's number", field)
		}
		if heads[i], _ = strconv.Atoi(field); heads[i] > len(heads) {
			return i, fmt.Errorf("the head %d is past the last of the %d words", heads[i], len(heads))
		}
	}
	if c.purpose != asPrediction {
		walk := make([]int, len(heads)+1) // the word from which each was first reached
		for start := 1; start <= len(heads); start++ {
			at := start
			for at != 0 && walk[at] == 0 {
				walk[at], at = start, heads[at-1]
			}
			if at != 0 && walk[at] == start && heads[at-1] == at {
				return at - 1, fmt.Errorf("word %d is its own head", at)
			} else if at != 0 && walk[at] == start {
				return at - 1, fmt.Errorf("the heads form a cycle through word %d", at)
			}
		}
	}
	s.Heads, s.Relations = heads, relations
	return 0, nil
}
