package task

import (
	"errors"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/result"
)

// Ranking is what a language model's run records as its task.
const Ranking corpus.Task = "ranking"

// ErrNoAnnotation is the error of asking a language model for an answer.
var ErrNoAnnotation = errors.New("a language model annotates nothing: give its vectors.txt to another model, with --set vectors=FILE")

// Text is the task of a language model, which reads sentences and annotates nothing.
type Text struct{ Whole }

// Fill leaves the sentence as it is.
func (Text) Fill(*corpus.Sentence, result.Analysis) {}

// Compare fails.
func (Text) Compare(_, _ []corpus.Sentence) (metric.Tally, error) {
	return metric.Tally{}, ErrNoAnnotation
}
