package tagger

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/trellis/trellis/lib/corpus"
)

// A completer checks that sentences have what a model reads, and guesses what it can of the rest.
type completer struct {
	readsChunks     bool
	pos, predicates *guesser // nil if the model does not read them

	guessedPOS, strangePOS, guessedPredicates atomic.Int64 // sentences
}

// Notes count the sentences so far whose input was guessed, or had parts of speech that training lacked.
func (c *completer) Notes() (notes []string) {
	note := func(count *atomic.Int64, what string) {
		if n := count.Load(); n > 0 {
			notes = append(notes, fmt.Sprintf("sentences %s: %d", what, n))
		}
	}
	note(&c.guessedPOS, "without the POS tags that the model reads, which were therefore guessed")
	note(&c.strangePOS, "with a POS tag that the training set lacked")
	note(&c.guessedPredicates, "with no marked predicate, in which they were guessed")
	return notes
}

// complete gives a sentence the layers that the model reads.
func (c *completer) complete(s *corpus.Sentence) (err error) {
	if len(s.Words) == 0 {
		return nil
	}
	if c.readsChunks && s.Chunks == nil {
		return errors.New("the model reads chunks, and the input has none: predict them first")
	}
	if c.pos != nil && s.POS == nil {
		c.guessedPOS.Add(1)
		if s.POS, err = c.pos.guess(s.Words); err != nil {
			return err
		}
	}
	if c.pos != nil && len(s.POS) != len(s.Words) {
		return fmt.Errorf("%d parts of speech for %d words", len(s.POS), len(s.Words))
	}
	if c.pos != nil && slices.ContainsFunc(s.POS, func(tag string) bool { return c.pos.tags.Number(tag) < 0 }) {
		c.strangePOS.Add(1)
	}
	if c.predicates == nil {
		return nil
	}
	if s.Frames == nil {
		c.guessedPredicates.Add(1)
		tags, err := c.predicates.guess(s.Words)
		if err != nil {
			return err
		}
		for word, tag := range tags {
			if strings.HasSuffix(tag, predicateMark) {
				s.Frames = append(s.Frames, corpus.Frame{Predicate: word})
			}
		}
	}
	for _, frame := range s.Frames {
		if frame.Predicate < 0 || frame.Predicate >= len(s.Words) {
			return fmt.Errorf("a predicate at index %d of %d words", frame.Predicate, len(s.Words))
		}
	}
	return nil
}
