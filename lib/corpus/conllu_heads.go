package corpus

import (
	"fmt"
	"slices"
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
	var choices []Choice
	for i, field := range fields {
		given, ok := headsOf(field)
		switch {
		case !ok || len(given) != 1 && c.purpose == asPrediction:
			return i, fmt.Errorf("the head %q is not a word's number", field)
		case given != nil && slices.Max(given) > len(heads):
			return i, fmt.Errorf("the head %d is past the last of the %d words", slices.Max(given), len(heads))
		case len(given) == 1:
			heads[i] = given[0]
		default:
			heads[i] = UnknownHead
		}
		if len(given) > 1 {
			choices = append(choices, Choice{Layer: Dependency, Word: i, Heads: given})
		}
		if heads[i] == UnknownHead || relations[i] == unsure {
			relations[i] = Unannotated
		}
	}
	if c.purpose != asPrediction {
		walk := make([]int, len(heads)+1) // the word from which each was first reached
		for start := 1; start <= len(heads); start++ {
			at := start
			for at != 0 && walk[at] == 0 {
				walk[at], at = start, max(heads[at-1], 0)
			}
			if at != 0 && walk[at] == start && heads[at-1] == at {
				return at - 1, fmt.Errorf("word %d is its own head", at)
			} else if at != 0 && walk[at] == start {
				return at - 1, fmt.Errorf("the heads form a cycle through word %d", at)
			}
		}
	}
	s.Heads, s.Relations = heads, relations
	s.Choices = append(s.Choices, choices...)
	return 0, nil
}
