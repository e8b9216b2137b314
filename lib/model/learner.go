package model

import (
	"fmt"
	"math/rand/v2"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/train"
)

// A learner is a model as train.Loop drives it.
type learner struct {
	*nn.Adam
	model    *Model
	examples []nn.Example
	dev      []corpus.Sentence
	planned  float64
}

func newLearner(b *Builder) (*learner, error) {
	l := &learner{Adam: nn.NewAdam(b.Network), model: b.model, examples: b.Examples, dev: b.Corpus.Dev}
	l.Clip = b.Recipe.Clip
	l.Decay = b.Recipe.Decay
	l.Beta2 = b.Recipe.Beta2
	l.planned = b.Recipe.Updates(len(l.Batches(b.Recipe.Batch, nil)))
	_, err := b.dev()
	return l, err
}

// prepareDev annotates the dev set, once for all its evaluations.
func (m *Model) prepareDev(c *corpus.Corpus) ([]nn.Example, error) {
	if c == nil {
		return nil, nil
	}
	var err error
	if m.dev, err = m.prepare(c.Dev); err != nil {
		return nil, fmt.Errorf("the dev set's %w", err)
	}
	return m.dev.examples, nil
}

func (l *learner) Batches(tokens int, rng *rand.Rand) []train.Grid {
	return train.Pack(nn.Lengths(l.examples), tokens, rng)
}

func (l *learner) Step(grid train.Grid, rate float64, rng *rand.Rand) (float64, error) {
	return l.model.output.Learn(Step{Batch: nn.NewBatch(grid, l.examples, rng), Adam: l.Adam, Rate: rate, Planned: l.planned})
}

func (l *learner) Evaluate() (float64, error) {
	tally, err := l.model.score(l.dev, l.model.dev)
	return tally.Scores().Main(), err
}
