package linear

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/train"
)

// A Recipe says how a model learns and predicts.
type Recipe struct {
	Name   string // for a legend
	Epochs int
	Rate   float64
	// Learn updates the model on one sentence, and returns its loss.
	Learn func(m *Model, s corpus.Sentence) float64
	// Predict returns the sentence with the corpus's task predicted.
	Predict func(m *Model, s corpus.Sentence) corpus.Sentence
}

// Train runs the library's training loop, and gives the model of the best epoch and the record of its run, which has
// dev scores alone. Dependencies are scored by their heads. It is meant for notebooks, so it panics on an error.
// Nothing is stored: the result depends on code that the store cannot see.
func Train(r Recipe, c *corpus.Corpus) (*Model, result.Run) {
	const size = 1<<slotBits + mostLabels
	l := &learner{r, c, &Model{weights: make([]float32, size), squares: make([]float32, size)}}
	loop := train.Loop{Schedule: train.Schedule{Epochs: r.Epochs, Batch: 768, Rate: r.Rate}, Seed: 1}
	history, err := loop.Fit(context.Background(), l)
	if err != nil {
		panic(err)
	}
	return l.model, result.Run{
		Name: r.Name, Seed: loop.Seed, Task: c.Task, Corpus: c.Name, Synthetic: c.Synthetic, Device: "cpu",
		Dev: Score(l.model, r.Predict, c), Curve: history.Curve, BestEpoch: history.BestEpoch,
		Seconds: history.Seconds, TrainTokensPerSecond: float64(history.Tokens) / history.StepSeconds,
	}
}

// Score scores a way of predicting on the corpus's dev set. It panics if the predictions do not fit their sentences.
func Score(m *Model, predict func(*Model, corpus.Sentence) corpus.Sentence, c *corpus.Corpus) metric.Scores {
	predicted := make([]corpus.Sentence, len(c.Dev))
	for i, s := range c.Dev {
		predicted[i] = predict(m, s)
	}
	tally, err := metric.Compare(c.Task, c.Dev, predicted)
	if err != nil {
		panic(err)
	}
	if c.Task == corpus.Dependency {
		return metric.Scores{Measure: "UAS", Accuracy: tally.Scores().UAS}
	}
	return tally.Scores()
}

// Trim keeps the sentences of up to that many words, and of those at most that many to train on and 500 for dev.
// They are drawn from all over the corpus, the same ones each time.
func Trim(c *corpus.Corpus, words, sentences int) *corpus.Corpus {
	pick := func(from []corpus.Sentence, most int) (picked []corpus.Sentence) {
		for _, i := range rand.New(rand.NewPCG(1, 0)).Perm(len(from)) {
			if len(from[i].Words) <= words && len(picked) < most {
				picked = append(picked, from[i])
			}
		}
		return picked
	}
	trimmed := *c
	trimmed.Train, trimmed.Dev, trimmed.Test = pick(c.Train, sentences), pick(c.Dev, 500), nil
	return &trimmed
}

type learner struct {
	recipe Recipe
	corpus *corpus.Corpus
	model  *Model
}

func (l *learner) Batches(tokens int, rng *rand.Rand) []train.Grid {
	lengths := make([]int, len(l.corpus.Train))
	for i, s := range l.corpus.Train {
		lengths[i] = len(s.Words)
	}
	return train.Pack(lengths, tokens, rng)
}

func (l *learner) Step(batch train.Grid, rate float64, _ *rand.Rand) (loss float64, err error) {
	l.model.rate = rate
	for _, place := range batch.Places {
		loss += l.recipe.Learn(l.model, l.corpus.Train[place.Example])
	}
	return loss, nil
}

func (l *learner) Evaluate() (float64, error) {
	return Score(l.model, l.recipe.Predict, l.corpus).Main(), nil
}

func (l *learner) Weights() ([]train.Array, error) { return copyOf("weights", l.model.weights), nil }
func (l *learner) Moments() ([]train.Array, error) { return copyOf("squares", l.model.squares), nil }

func copyOf(name string, values []float32) []train.Array {
	return []train.Array{{Name: name, Dims: []int{len(values)}, Values: slices.Clone(values)}}
}

func (l *learner) Restore(weights, moments []train.Array) error {
	if copy(l.model.weights, weights[0].Values); moments != nil {
		copy(l.model.squares, moments[0].Values)
	}
	return nil
}
