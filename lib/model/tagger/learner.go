package tagger

import (
	"math/rand/v2"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/train"
)

// A learner is a tagger as train.Loop drives it.
type learner struct {
	*nn.Adam
	model    *Model
	examples []nn.Example
	gold     [][]int
	dev      []corpus.Sentence
}

func newLearner(m *Model, from material, dev []corpus.Sentence) *learner {
	adam := nn.NewAdam(m.network)
	adam.Clip, adam.Decay = m.config.Clip, m.config.Decay
	return &learner{adam, m, from.Examples, numbers(m.tags, from.gold), dev}
}

func (l *learner) Batches(tokens int, rng *rand.Rand) []train.Grid {
	return train.Pack(nn.Lengths(l.examples), tokens, rng)
}

func (l *learner) Step(batch train.Grid, rate float64, rng *rand.Rand) (float64, error) {
	return l.model.output.learn(l.Adam, nn.NewBatch(batch, l.examples, rng), l.gold, rate)
}

func (l *learner) Evaluate() (float64, error) {
	tally, err := l.model.Score(l.dev)
	return tally.Scores().Main(), err
}
