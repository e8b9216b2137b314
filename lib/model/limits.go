package model

import (
	"fmt"

	"github.com/trellis/trellis/lib/corpus"
)

// MostAnswers is the largest k of Explain. A search keeps a beam of k for each sentence of a batch, and the k best
// spanning trees of n words take k·n runs of the decoder.
const MostAnswers = 100

// CheckAnswers refuses a k above MostAnswers.
func CheckAnswers(k int) error {
	if k > MostAnswers {
		return fmt.Errorf("k is %d, and the limit is %d answers a sentence", k, MostAnswers)
	}
	return nil
}

// Where names a sentence in an error: by its file and line if it has them, or else by its number, from 1.
func Where(s corpus.Sentence, number int) string {
	if s.Origin.File != "" {
		return "sentence at " + s.Origin.String()
	}
	return fmt.Sprint("sentence ", number)
}
