package tagger

import (
	"fmt"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/train"
)

// A Model is a tagger.
type Model struct {
	Run result.Run // how it was trained, and what it scored

	config  Config
	task    task
	network *nn.Network
	tags    []string
	output  output
	completer
}

// An output is the top of a tagger: the structure that it predicts, with that structure's loss and decoder.
type output interface {
	// learn takes one step. gold has the tags of each of the batch's Examples.
	learn(adam *nn.Adam, b *nn.Batch, gold [][]int, rate float64) (float64, error)
	// decode tags the example at each of the batch's Places. With k = 0 it gives only the tags; with k = 1
	// their probabilities too; with more, that many alternatives.
	decode(b *nn.Batch, k int) ([]result.Tagging, error)
}

// Record is the run that made the model.
func (m *Model) Record() *result.Run { return &m.Run }

// State is the model's vocabularies and weights.
func (m *Model) State() (train.State, error) { return m.network.State() }

// Predict returns copies of the sentences, with the task's layer predicted.
//
// If the model reads parts of speech and a sentence has none, or it labels roles and Frames is nil,
// a small hidden Markov model guesses the tags or the predicates first.
func (m *Model) Predict(sentences []corpus.Sentence) ([]corpus.Sentence, error) {
	predicted, _, err := m.annotate(sentences, 0)
	return predicted, err
}

// Score compares the model's predictions with the sentences' own annotation.
func (m *Model) Score(gold []corpus.Sentence) (metric.Tally, error) {
	predicted, err := m.Predict(gold)
	if err != nil {
		return metric.Tally{}, err
	}
	return metric.Compare(m.task.Task, gold, predicted)
}

// Explain is Predict with probabilities, and with the k best tag sequences if k > 1.
func (m *Model) Explain(sentences []corpus.Sentence, k int) ([]result.Analysis, error) {
	if err := model.CheckAnswers(k); err != nil {
		return nil, err
	}
	predicted, taggings, err := m.annotate(sentences, max(k, 1))
	if err != nil {
		return nil, err
	}
	analyses := make([]result.Analysis, len(sentences))
	for i, s := range predicted {
		a := &analyses[i]
		switch m.task.Task {
		case corpus.SRL:
			a.Words, a.Frames = s.Words, []result.FrameTagging{}
			for j, frame := range s.Frames {
				a.Frames = append(a.Frames, result.FrameTagging{Predicate: frame.Predicate, Tagging: taggings[i][j]})
			}
		case corpus.Segment:
			a.Tagging, a.Segments = taggings[i][0], s.Words
		default:
			a.Tagging = taggings[i][0]
		}
	}
	return analyses, nil
}

// Analyse tokenises one sentence and explains it. For roles it gives those of the first predicate.
// It is meant for notebooks, so it panics where Explain would return an error.
func (m *Model) Analyse(text string) result.Tagging {
	tokenise := corpus.Tokenise
	if m.task.Task == corpus.Chunk || m.task.Task == corpus.NER { // as the reader of plain text does
		tokenise = corpus.TokenisePenn
	}
	analyses, err := m.Explain([]corpus.Sentence{{Words: tokenise(text)}}, 1)
	if err != nil {
		panic(err)
	}
	if len(analyses[0].Frames) > 0 {
		return analyses[0].Frames[0].Tagging
	}
	return analyses[0].Tagging
}

// annotate gives the predicted sentences, and the tagging of each example of each.
func (m *Model) annotate(sentences []corpus.Sentence, k int) ([]corpus.Sentence, [][]result.Tagging, error) {
	predicted := slices.Clone(sentences)
	var examples []nn.Example
	ends := make([]int, len(predicted))
	for i := range predicted {
		if err := m.complete(&predicted[i]); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", model.Where(sentences[i], i+1), err)
		}
		examples = append(examples, m.task.examples(&predicted[i])...)
		ends[i] = len(examples)
	}
	flat, err := m.decode(examples, k)
	if err != nil {
		return nil, nil, err
	}
	taggings, start := make([][]result.Tagging, len(predicted)), 0
	for i, end := range ends {
		taggings[i], start = flat[start:end], end
		var tags [][]string
		for _, tagging := range taggings[i] {
			tags = append(tags, tagging.Tags)
		}
		m.task.fill(&predicted[i], tags)
	}
	return predicted, taggings, nil
}

func (m *Model) decode(examples []nn.Example, k int) ([]result.Tagging, error) {
	taggings := make([]result.Tagging, len(examples))
	for i := range taggings { // An empty sentence has one sequence, the empty one.
		taggings[i] = result.Tagging{Words: []string{}, Tags: []string{}, Probability: 1, Method: exactMethod}
	}
	return taggings, nn.InBatches(examples, func(b *nn.Batch) error {
		decoded, err := m.output.decode(b, k)
		if err != nil {
			return err
		}
		for i, place := range b.Places {
			taggings[place.Example] = decoded[i]
			taggings[place.Example].Words = examples[place.Example].Words
		}
		return nil
	})
}
