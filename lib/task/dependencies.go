package task

import (
	"errors"
	"fmt"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/transition"
)

// Dependencies is the task of giving each word a head and a relation.
type Dependencies struct {
	Whole
	SkipPunctuation bool // leave it out of scores
}

// Join adds the parts of speech that the parser read.
func (Dependencies) Join(s corpus.Sentence, answers []result.Analysis) result.Analysis {
	a := answers[0]
	a.POS = s.POS
	a.Heads = append([]int{}, a.Heads...)
	a.Relations = append([]string{}, a.Relations...)
	return a
}

// Fill writes the heads and the relations.
func (Dependencies) Fill(s *corpus.Sentence, a result.Analysis) {
	s.Heads = a.Heads
	s.Relations = a.Relations
}

// Compare gives attachment scores. Subtypes of relations do not count.
func (d Dependencies) Compare(gold, predicted []corpus.Sentence) (metric.Tally, error) {
	return metric.Scorer{Task: corpus.Dependency, SkipPunctuation: d.SkipPunctuation}.Compare(gold, predicted)
}

// UnknownHead stands in a training sentence's Heads for a word whose head is not annotated.
const UnknownHead = corpus.UnknownHead

// Reach says which trees a parser can learn.
type Reach struct {
	Longest    int  // words
	Projective bool // it has no trees whose arcs cross
	Skip       bool // it skips those, and does not lift their arcs until none crosses
	Partial    bool // it also learns from trees in which some heads are [UnknownHead]
}

// Learnable gives the training sentences as trees within reach, and notes that count what had to change.
func (r Reach) Learnable(sentences []corpus.Sentence) (kept []corpus.Sentence, notes []string, err error) {
	var crossing, rerooted, long, partial int
	for i, s := range sentences {
		switch {
		case len(s.Words) == 0:
			continue
		case len(s.Heads) != len(s.Words):
			return nil, nil, fmt.Errorf("training %s has no dependency tree", Locate(s, i))
		case len(s.Words) > r.Longest:
			long++
			continue
		}
		if len(s.Relations) != len(s.Words) {
			s.Relations = slices.Repeat([]string{corpus.Unannotated}, len(s.Words))
		}
		if slices.Contains(s.Heads, UnknownHead) {
			if r.Partial && r.completes(&s) {
				kept = append(kept, s)
			} else {
				partial++
			}
			continue
		}
		if reroot(&s) {
			rerooted++
		}
		lifted, moved, err := transition.Lift(s.Heads)
		if err != nil {
			return nil, nil, fmt.Errorf("training %s: %w", Locate(s, i), err)
		}
		if moved > 0 && r.Projective {
			crossing++
			if r.Skip {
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
	if r.Skip {
		note(crossing, "are not projective, and were skipped")
	} else {
		note(crossing, "are not projective, and were lifted")
	}
	note(rerooted, "have several roots, and the later ones were attached to the first")
	if r.Partial {
		note(partial, "are partial and fit no tree that this parser has, and were skipped")
	} else {
		note(partial, "are partial, and were skipped: only the head graph learns from those")
	}
	note(long, fmt.Sprintf("have over %d words, and were skipped", r.Longest))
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

// Relations lists the relations of the trees' arcs, without corpus.Unannotated unless they have no other.
func Relations(trees []corpus.Sentence) transition.Relations {
	annotated := func(relations []string) []string {
		if len(relations) == 1 {
			return relations
		}
		return slices.DeleteFunc(relations, func(relation string) bool { return relation == corpus.Unannotated })
	}
	seen := transition.RelationsOf(trees)
	if len(seen.Arcs) == 0 { // Every sentence has one word.
		seen.Arcs = []string{"dep"}
	}
	return transition.Relations{Arcs: annotated(seen.Arcs), Roots: annotated(seen.Roots)}
}
