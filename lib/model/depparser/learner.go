package depparser

import (
	"math/rand/v2"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/train"
)

// A learner is a parser as train.Loop drives it.
type learner struct {
	*nn.Adam
	model    *Model
	examples []nn.Example
	dev      []corpus.Sentence
	pretrain float64 // the number of steps that are local and on gold states
}

func newLearner(m *Model, examples []nn.Example, dev []corpus.Sentence) *learner {
	c := m.config
	l := &learner{Adam: nn.NewAdam(m.network), model: m, examples: examples, dev: dev}
	l.Clip, l.Decay, l.Beta2 = c.Clip, c.Decay, c.Beta2
	l.pretrain = c.Pretrain * c.Updates(len(l.Batches(c.Batch, nil)))
	return l
}

func (l *learner) Batches(tokens int, rng *rand.Rand) []train.Grid {
	return train.Pack(nn.Lengths(l.examples), tokens, rng)
}

func (l *learner) Step(batch train.Grid, rate float64, rng *rand.Rand) (float64, error) {
	return l.model.output.learn(l.Adam, nn.NewBatch(batch, l.examples, rng), rate, float64(l.Steps()) < l.pretrain)
}

func (l *learner) Evaluate() (float64, error) {
	tally, err := l.model.Score(l.dev)
	return tally.Scores().Main(), err
}
