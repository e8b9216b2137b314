package model

import (
	"errors"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/train"
)

// This file is what lessons ask of a model about one sentence, or about its weights. The methods that return no error
// are meant for notebooks: they panic on one, and on a model whose head has no such thing to show.

// Tokenise splits plain text into words, as the training corpus was split.
func (m *Model) Tokenise(text string) []string { return m.Run.Tokeniser.Or(m.Run.Task).Split(text) }

// Analyse tokenises one sentence and explains it. For roles, the Tagging is that of the first predicate.
func (m *Model) Analyse(text string) result.Analysis {
	a := must(m.Explain([]corpus.Sentence{{Words: m.Tokenise(text)}}, 1))[0]
	if len(a.Frames) > 0 {
		a.Tagging = a.Frames[0].Tagging
	}
	return a
}

// Transitions gives a chain's scores for one tag after another. Under WLL, which learns none, legal moves score 0.
func (m *Model) Transitions() result.Transitions {
	return must(shows[interface {
		Transitions() (result.Transitions, error)
	}](m, "table of transitions").Transitions())
}

// Search gives the steps that a transition-based parser chooses for a sentence, and the beam that it kept on the way.
func (m *Model) Search(text string) (result.Derivation, result.Beam) {
	steps, beam, err := shows[interface {
		Trace(b *nn.Batch) (result.Derivation, result.Beam, error)
	}](m, "steps of a search").Trace(m.batchOf(text))
	return must(steps, err), beam
}

// Readings gives a constituency parser's k best trees for a sentence, each with its probability if the model has any.
func (m *Model) Readings(text string, k int) (trees []*corpus.Tree, probabilities []float64) {
	must(k, CheckAnswers(k))
	trees, probabilities, err := shows[interface {
		Readings(b *nn.Batch, k int) ([]*corpus.Tree, []float64, error)
	}](m, "trees of phrases").Readings(m.batchOf(text), max(k, 1))
	if m.unnormalised {
		clear(probabilities)
	}
	return must(trees, err), probabilities
}

// Chart gives the marginal of each phrase that has one above least, or is in the best tree.
func (m *Model) Chart(text string, least float64) result.Chart {
	if m.unnormalised {
		panic(m.Run.Name + " has no probabilities")
	}
	return must(shows[interface {
		Chart(b *nn.Batch, least float64) (result.Chart, error)
	}](m, "chart").Chart(m.batchOf(text), least))
}

// Anchors lists the anchored rules that pruning leaves to a sentence.
func (m *Model) Anchors(text string) []result.Anchor {
	return must(shows[interface {
		Anchors(b *nn.Batch) ([]result.Anchor, error)
	}](m, "grammar").Anchors(m.batchOf(text)))
}

// Vectors copies the word vectors that a language model has learned, commonest word first. Any other model gives nil.
func (m *Model) Vectors() *corpus.Vectors {
	if learned, ok := m.output.(interface{ Vectors() *corpus.Vectors }); ok {
		return learned.Vectors()
	}
	return nil
}

// Attachment is a constituency parser's unlabelled attachment score, without punctuation, when head rules convert
// both its trees and the gold ones.
func (m *Model) Attachment(gold []corpus.Sentence) (float64, error) {
	trees, ok := m.task.(interface {
		Attachment(gold, predicted []corpus.Sentence) (float64, error)
	})
	if !ok {
		return 0, errors.New(m.Run.Name + " predicts no trees of phrases")
	}
	predicted, err := m.Predict(gold)
	if err != nil {
		return 0, err
	}
	return trees.Attachment(gold, predicted)
}

func shows[T any](m *Model, what string) T {
	output, ok := m.output.(T)
	if !ok {
		panic(m.Run.Name + " has no " + what)
	}
	return output
}

func (m *Model) batchOf(text string) *nn.Batch {
	examples := must(m.prepare([]corpus.Sentence{{Words: m.Tokenise(text)}})).examples
	grids := train.Pack(nn.Lengths(examples), 1, nil)
	if len(grids) == 0 {
		panic("the text has no words")
	}
	return nn.NewBatch(grids[0], examples, nil)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
