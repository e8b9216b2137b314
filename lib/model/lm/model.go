package lm

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/feature"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/train"
)

// A Model is a trained ranking language model.
type Model struct {
	Run result.Run // how it was trained, and what it scored
	*ranker
}

// Start makes an untrained model of the corpus's words, whatever its task, and the learner that trains it.
func (c Config) Start(_ context.Context, text *corpus.Corpus, _ io.Writer) (*Model, train.Learner, error) {
	if err := model.Check(c); err != nil {
		return nil, nil, err
	}
	r, err := newRanker(c, nn.New(c.Seed), func() []string { return commonest(text.Train, c.Words) })
	if err != nil {
		return nil, nil, err
	}
	m := &Model{result.Run{Task: Task, Settings: c.Settings(), Parameters: r.network.Size()}, r}
	return m, &learner{nn.NewAdam(r.network), m, nn.Examples(text.Train), text.Dev}, nil
}

// Reopen makes a model of what an earlier one saved. The settings are those of the run, not of c.
func (Config) Reopen(run result.Run, state train.State) (*Model, error) {
	var c Config
	if err := model.Set(&c, run.Settings...); err != nil {
		return nil, err
	}
	r, err := newRanker(c, nn.Reopen(state), nil)
	return &Model{run, r}, err
}

// commonest lists the unknown word, and then up to that many normal forms, by falling count.
func commonest(sentences []corpus.Sentence, limit int) []string {
	counts := map[string]int{}
	for _, s := range sentences {
		for _, word := range s.Words {
			// A file of vectors cannot hold a word with white space.
			if word = feature.Normal(word); word != unknown && word != "" && !strings.ContainsAny(word, " \t") {
				counts[word]++
			}
		}
	}
	words := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	return append([]string{unknown}, words[:min(limit, len(words))]...)
}

var errNoPredictions = errors.New("a language model annotates nothing: give its vectors.txt to another model, with --set vectors=FILE")

// Predict fails, as there is nothing to predict.
func (m *Model) Predict([]corpus.Sentence) ([]corpus.Sentence, error) { return nil, errNoPredictions }

// Explain fails, as there is nothing to predict.
func (m *Model) Explain([]corpus.Sentence, int) ([]result.Analysis, error) {
	return nil, errNoPredictions
}

// Notes is empty.
func (m *Model) Notes() []string { return nil }

// Record is the run that made the model.
func (m *Model) Record() *result.Run { return &m.Run }

// State is the model's vocabulary and weights.
func (m *Model) State() (train.State, error) { return m.network.State() }

// Score counts the windows that score above their corrupted copies. The same sentences always get the same copies.
func (m *Model) Score(sentences []corpus.Sentence) (metric.Tally, error) {
	tally := metric.Tally{Measure: metric.Accuracy, Sentences: make([]metric.Counts, len(sentences))}
	examples, noise := nn.Examples(sentences), rand.New(rand.NewPCG(0, 0))
	for _, grid := range train.Pack(nn.Lengths(examples), 1536, nil) {
		margins, err := m.margins.Values(m.feed(nn.NewBatch(grid, examples, nil), noise))
		if err != nil {
			return tally, err
		}
		for _, place := range grid.Places {
			counts := &tally.Sentences[place.Example]
			for i := range place.Length {
				counts.Gold, counts.Predicted = counts.Gold+1, counts.Predicted+1
				if margins[0][grid.Cell(place, i)] > 0 {
					counts.Correct++
				}
			}
		}
	}
	return tally, nil
}

// Vectors copies the word vectors, commonest word first. The words are in the form of feature.Normal.
func (m *Model) Vectors() *corpus.Vectors {
	v := &corpus.Vectors{Dim: len(m.table.Row(0)), Words: slices.Clone(m.words.Symbols()[1:])}
	for i := range v.Words {
		v.Values = append(v.Values, m.table.Row(int32(i+1))...)
	}
	return v
}

// Export makes the store save the vectors beside the model.
func (m *Model) Export() (name string, write func(w io.Writer) error) {
	return "vectors.txt", m.Vectors().Write
}

type learner struct {
	*nn.Adam
	model    *Model
	examples []nn.Example
	dev      []corpus.Sentence
}

func (l *learner) Batches(tokens int, rng *rand.Rand) []train.Grid {
	return train.Pack(nn.Lengths(l.examples), tokens, rng)
}

func (l *learner) Step(batch train.Grid, rate float64, rng *rand.Rand) (float64, error) {
	return l.Adam.Step(l.model.loss, l.model.feed(nn.NewBatch(batch, l.examples, rng), rng), rate)
}

func (l *learner) Evaluate() (float64, error) {
	tally, err := l.model.Score(l.dev)
	return tally.Scores().Main(), err
}
