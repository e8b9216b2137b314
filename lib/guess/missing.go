package guess

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
)

// ForTagger gives the tagger being built a hidden Markov model for each input that it reads and that a sentence may lack:
// the parts of speech, and for roles the predicates. Call it once the parts that read them have been built.
func ForTagger(b *model.Builder) {
	if b.Requires(corpus.POS) {
		b.Annotate(&missingTags{hmm: newHMM(b, "guess-pos", func(e nn.Example) []string { return e.POS })})
		b.TrustsTags()
	}
	if b.Layer == corpus.SRL {
		b.Annotate(&missingPredicates{hmm: newHMM(b, "guess-predicates", predicateTags)})
	}
}

type missingTags struct {
	*hmm
	guessed, strange atomic.Int64 // sentences
}

func (m *missingTags) Annotate(s *corpus.Sentence) error {
	if s.POS != nil && len(s.POS) != len(s.Words) {
		return fmt.Errorf("%d parts of speech for %d words", len(s.POS), len(s.Words))
	}
	if !isWhole(s.POS, s.Words) {
		m.guessed.Add(1)
		guessed, err := m.guess(s.Words)
		if err != nil {
			return err
		}
		s.POS = fill(s.POS, guessed)
	}
	if slices.ContainsFunc(s.POS, func(tag string) bool { return m.tags.Number(tag) < 0 }) {
		m.strange.Add(1)
	}
	return nil
}

func (m *missingTags) Notes() []string {
	return slices.Concat(
		counted(&m.guessed, "without the POS tags that the model reads, which were therefore guessed"),
		counted(&m.strange, "with a POS tag that the training set lacked"),
	)
}

type missingPredicates struct {
	*hmm
	guessed atomic.Int64 // sentences
}

const predicateMark = "\tpredicate"

// predicateTags are the parts of speech, if known, with a mark on the predicates.
func predicateTags(e nn.Example) []string {
	tags := fill(e.POS, make([]string, len(e.Words)))
	for _, frame := range e.Frames {
		tags[frame.Predicate] = strings.TrimSuffix(tags[frame.Predicate], predicateMark) + predicateMark
	}
	return tags
}

func (m *missingPredicates) Annotate(s *corpus.Sentence) error {
	for _, frame := range s.Frames {
		if frame.Predicate < 0 || frame.Predicate >= len(s.Words) {
			return fmt.Errorf("a predicate at index %d of %d words", frame.Predicate, len(s.Words))
		}
	}
	if s.Frames != nil || len(s.Words) == 0 {
		return nil
	}
	m.guessed.Add(1)
	tags, err := m.guess(s.Words)
	for word, tag := range tags {
		if strings.HasSuffix(tag, predicateMark) {
			s.Frames = append(s.Frames, corpus.Frame{Predicate: word})
		}
	}
	return err
}

func (m *missingPredicates) Notes() []string {
	return counted(&m.guessed, "with no marked predicate, in which they were guessed")
}
