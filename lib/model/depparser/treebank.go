package depparser

import (
	"errors"
	"fmt"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/transition"
)

// learnable gives the training sentences as trees that the loss can reach, and notes that count what had to change.
func (c Config) learnable(sentences []corpus.Sentence) (kept []corpus.Sentence, notes []string, err error) {
	var crossing, rerooted, long int
	for i, s := range sentences {
		if len(s.Words) == 0 {
			continue
		}
		if len(s.Heads) != len(s.Words) {
			return nil, nil, fmt.Errorf("training %s has no dependency tree", model.Where(s, i+1))
		}
		if len(s.Words) > c.longest() {
			long++
			continue
		}
		if len(s.Relations) != len(s.Words) {
			s.Relations = slices.Repeat([]string{"_"}, len(s.Words))
		}
		if reroot(&s) {
			rerooted++
		}
		lifted, moved, err := transition.Lift(s.Heads)
		if err != nil {
			return nil, nil, fmt.Errorf("training %s: %w", model.Where(s, i+1), err)
		}
		if moved > 0 && c.projective() {
			if crossing++; c.Nonprojective == Skip {
				continue
			}
			s.Heads = lifted
		}
		kept = append(kept, s)
	}
	if len(kept) == 0 {
		return nil, nil, errors.New("the training set has no tree that this parser can learn from")
	}
	note := func(count int, what string) {
		if count > 0 {
			notes = append(notes, fmt.Sprintf("%d of %d training trees %s.", count, len(sentences), what))
		}
	}
	note(crossing, "are not projective, and were "+map[Crossing]string{Lift: "lifted", Skip: "skipped"}[c.Nonprojective])
	note(rerooted, "have several roots, and the later ones were attached to the first")
	note(long, fmt.Sprintf("have over %d words, and were skipped", c.longest()))
	return kept, notes, nil
}

// reroot attaches every root but the first to that one, as some CoNLL-X treebanks need, and reports whether there was any.
func reroot(s *corpus.Sentence) bool {
	first := slices.Index(s.Heads, 0) + 1
	if first == 0 || !slices.Contains(s.Heads[first:], 0) {
		return false
	}
	s.Heads = slices.Clone(s.Heads)
	for i := first; i < len(s.Heads); i++ {
		if s.Heads[i] == 0 {
			s.Heads[i] = first
		}
	}
	return true
}

// longest is the most words in a sentence that the parser takes. Arcs need n² scores, and siblings n³.
func (c Config) longest() int {
	if c.Order == 2 {
		return 300
	}
	return 3000
}
