// Package task says what a model is asked: which sequences it reads in a sentence, how its answers become the
// sentence's annotation, and which scorer judges them. It knows nothing of networks.
package task

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/structure"
)

// A Task turns sentences into examples, and a model's answers back into annotation. Embed [Whole] in a task of your own
// whose examples are simply the sentences.
type Task interface {
	// Examples lists the sequences that a model reads in a sentence.
	Examples(s *corpus.Sentence) []Example
	// Join makes the analysis of a sentence from the answer for each of its examples.
	Join(s corpus.Sentence, answers []result.Analysis) result.Analysis
	// Fill writes an analysis into its sentence.
	Fill(s *corpus.Sentence, a result.Analysis)
	// Compare scores predicted sentences against gold ones.
	Compare(gold, predicted []corpus.Sentence) (metric.Tally, error)
}

// A Writer is a task whose answers no file format can hold, so that it writes them itself.
type Writer interface {
	Write(w io.Writer, predicted corpus.Sentence) error
}

// An Example is a sentence as a network reads it.
type Example struct {
	*corpus.Sentence
	Focus int // the word that the question is about, such as a predicate; most tasks have none, and ignore it

	// For decoding.
	Keep  bool                                                // the sentence's own annotation constrains the answer
	Watch func(space structure.Space, scores []float64) error // see Show
}

// Show gives Watch, if there is one, the distribution from which a head is about to take its answer.
func (e Example) Show(space structure.Space, scores []float64) error {
	if e.Watch == nil {
		return nil
	}
	return e.Watch(space, scores)
}

// Whole gives a task one example a sentence.
type Whole struct{}

// Examples is the sentence itself.
func (Whole) Examples(s *corpus.Sentence) []Example { return []Example{{Sentence: s}} }

// Join is the one answer.
func (Whole) Join(_ corpus.Sentence, answers []result.Analysis) result.Analysis { return answers[0] }

// Locate names a sentence in an error: by its file and line, or else by its number. index counts from 0.
func Locate(s corpus.Sentence, index int) string {
	if s.Origin.File != "" {
		return "sentence at " + s.Origin.String()
	}
	return fmt.Sprint("sentence ", index+1)
}

// Distinct lists the different symbols of the sequences, sorted, without corpus.Unannotated.
func Distinct(sequences ...[]string) []string {
	seen := map[string]bool{}
	for _, symbols := range sequences {
		for _, symbol := range symbols {
			seen[symbol] = true
		}
	}
	delete(seen, corpus.Unannotated)
	return slices.Sorted(maps.Keys(seen))
}
