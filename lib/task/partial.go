package task

import (
	"math"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/structure/nonprojective"
	"github.com/trellis/trellis/lib/structure/projective"
)

// Offers reports whether a tag is among a word's choices, or the word has none. A choice of B-X or I-X does not say
// whether the span ends there.
func (t Tagging) Offers(s *corpus.Sentence, word int, tag string) bool {
	choices := s.ChoiceAt(t.Layer, word).Tags
	return choices == nil || slices.ContainsFunc(choices, func(own string) bool {
		if !t.HasSpans() || own == "O" || tag == "O" {
			return own == tag
		}
		return LabelOf(own) == LabelOf(tag) && starts(own) == starts(tag) && (!ends(own) || ends(tag) || t.Scheme != corpus.IOBES)
	})
}

// Offered lists the tags of the sentences' choices.
func (t Tagging) Offered(sentences []corpus.Sentence) (tags []string) {
	for _, s := range sentences {
		for _, choice := range s.Choices {
			if choice.Layer == t.Layer {
				tags = append(tags, choice.Tags...)
			}
		}
	}
	return tags
}

// ForbidHeads sets to -Inf the score of each arc that a sentence's annotation rules out. arc numbers the arcs.
func ForbidHeads(s *corpus.Sentence, scores []float64, arc func(head, dependent int) int) {
	for word := range s.Heads {
		for head := range len(s.Heads) + 1 {
			if head != word+1 && !s.AllowsHead(word, head) {
				scores[arc(head, word+1)] = math.Inf(-1)
			}
		}
	}
}

// completes reports whether some tree within reach agrees with a partial annotation.
func (r Reach) completes(s *corpus.Sentence) bool {
	all := nonprojective.Space{Length: len(s.Words)}
	scores := make([]float64, all.Size())
	ForbidHeads(s, scores, all.Arc)
	best := all.Best
	if r.Projective {
		best = projective.Space{Length: len(s.Words)}.Best // It numbers its arcs alike.
	}
	_, err := best(scores)
	return err == nil
}
