package model

import (
	"fmt"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/task"
	"github.com/trellis/trellis/lib/train"
)

// A Model predicts one task. Every way of asking gives one answer for each sentence, in order, which does not depend on
// the other sentences. It is safe for concurrent use.
type Model struct {
	Run result.Run // how it was trained, and what it scored

	network    *nn.Network
	tree       *node
	task       task.Task
	output     Output
	annotators []Annotator
	required   []corpus.Task // the layers that it reads
	dev        prepared      // only in training

	longest      int // the most words in a sentence; 0 for no limit
	advice       string
	unnormalised bool
	trustsTags   bool
	canKeep      bool
	keep         bool // see Keeping
}

// Predict returns copies of the sentences, with the task's layer predicted. Parts of speech that the model reads,
// and that a sentence lacks, are filled in too.
func (m *Model) Predict(sentences []corpus.Sentence) ([]corpus.Sentence, error) {
	p, err := m.prepare(sentences)
	if err != nil {
		return nil, err
	}
	return m.predict(p)
}

// Explain is Predict with probabilities, and with the k best answers if k > 1.
// A model whose loss defines no probabilities, as the hinge loss does not, gives its answers without them.
func (m *Model) Explain(sentences []corpus.Sentence, k int) ([]result.Analysis, error) {
	if err := CheckAnswers(k); err != nil {
		return nil, err
	}
	p, err := m.prepare(sentences)
	if err != nil {
		return nil, err
	}
	analyses, err := m.decode(p, max(k, 1))
	if m.unnormalised {
		for i := range analyses {
			analyses[i].DropProbabilities()
		}
	}
	return analyses, err
}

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

// Score compares the model's answers with the sentences' own annotation.
func (m *Model) Score(gold []corpus.Sentence) (metric.Tally, error) {
	p, err := m.prepare(gold)
	if err != nil {
		return metric.Tally{}, err
	}
	return m.score(gold, p)
}

// TrustsTags reports whether the model reads the parts of speech that sentences come with.
// Plain text has none, so [Model.ScoreUntagged] is then the score to expect on it.
func (m *Model) TrustsTags() bool { return m.trustsTags }

// ScoreUntagged is Score with the sentences' parts of speech hidden from the model.
func (m *Model) ScoreUntagged(gold []corpus.Sentence) (metric.Tally, error) {
	untagged := slices.Clone(gold)
	for i := range untagged {
		untagged[i].POS = nil
		untagged[i].XPOS = nil
		untagged[i].Tree = nil
	}
	p, err := m.prepare(untagged)
	if err != nil {
		return metric.Tally{}, err
	}
	return m.score(gold, p)
}

// Task is what the model predicts.
func (m *Model) Task() task.Task { return m.task }

// Tree is the model's parts, with the settings that they read and their sizes.
func (m *Model) Tree() result.Part { return m.tree.save(false) }

// State is all that Recipe.Reopen needs besides the run: the vocabularies and the weights.
func (m *Model) State() (train.State, error) { return m.network.State() }

// Notes tell what a user should know of the sentences given so far, such as input that had to be guessed.
func (m *Model) Notes() (notes []string) {
	for _, a := range m.annotators {
		if noter, ok := a.(Noter); ok {
			notes = append(notes, noter.Notes()...)
		}
	}
	if noter, ok := m.output.(Noter); ok {
		notes = append(notes, noter.Notes()...)
	}
	return notes
}
