package conparser

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/train"
)

// A learner is a parser as train.Loop drives it. It keeps its items, so each sentence is tagged and pruned only once.
type learner struct {
	*nn.Adam
	model    *Model
	training []item
	examples []nn.Example
	dev      []item
	devGold  []corpus.Sentence
}

func newLearner(m *Model, training []item, dev []corpus.Sentence) *learner {
	adam := nn.NewAdam(m.network)
	adam.Clip, adam.Decay, adam.Beta2 = m.config.Clip, m.config.Decay, 0.98
	return &learner{adam, m, training, examples(training), m.items(dev), dev}
}

func (l *learner) Batches(tokens int, rng *rand.Rand) []train.Grid {
	return train.Pack(nn.Lengths(l.examples), tokens, rng)
}

func (l *learner) Step(batch train.Grid, rate float64, rng *rand.Rand) (float64, error) {
	if err := l.model.prepare(batch, l.training, true); err != nil {
		return 0, fmt.Errorf("training %w", err)
	}
	return l.model.output.learn(l.Adam, nn.NewBatch(batch, l.examples, rng), l.training, rate)
}

func (l *learner) Evaluate() (float64, error) {
	readings, err := l.model.decode(l.dev, 0)
	if err != nil {
		return 0, fmt.Errorf("dev %w", err)
	}
	tally, err := l.model.compare(l.devGold, parsed(l.dev, readings))
	return tally.Scores().Main(), err
}

// describePruning says, for a run's notes, how much of the dev set's trees a grammar's pruning leaves.
func (l *learner) describePruning() ([]string, error) {
	o := l.model.rules
	if o == nil || len(l.dev) == 0 {
		return nil, nil
	}
	if err := l.model.inBatches(l.dev, func(*nn.Batch) error { return nil }); err != nil {
		return nil, fmt.Errorf("dev %w", err)
	}
	readings, parts, words := make([]reading, len(l.dev)), 0, 0
	for i, it := range l.dev {
		if len(it.Words) == 0 {
			continue
		}
		if it.Tree == nil {
			return nil, fmt.Errorf("dev sentence %d has no tree", it.number)
		}
		phrases, err := o.oracle(it.forest, phrasesOf(it.Tree))
		if err != nil {
			return nil, err
		}
		readings[i].trees = []candidate{{phrases: phrases}}
		parts, words = parts+it.forest.Size(), words+len(it.Words)
	}
	tally, err := l.model.compare(l.devGold, parsed(l.dev, readings))
	return []string{fmt.Sprintf("The grammar has %d symbols and %d rules. On the dev set, pruning at %g leaves %d anchored rules a word and an oracle F1 of %.2f.",
		len(o.ofRoot), len(o.rules), o.least, parts/max(words, 1), tally.Scores().Main())}, err
}

const squaresName = "surface.squares"

func (l *learner) sparse() *surface {
	if l.model.rules == nil {
		return nil
	}
	return l.model.rules.sparse
}

// Moments adds AdaGrad's sums to Adam's.
func (l *learner) Moments() ([]train.Array, error) {
	moments, err := l.Adam.Moments()
	if s := l.sparse(); s != nil {
		moments = append(moments, train.Array{Name: squaresName, Dims: []int{len(s.squares)}, Values: slices.Clone(s.squares)})
	}
	return moments, err
}

func (l *learner) Restore(weights, moments []train.Array) error {
	if s := l.sparse(); s != nil && moments != nil {
		i := slices.IndexFunc(moments, func(a train.Array) bool { return a.Name == squaresName && len(a.Values) == len(s.squares) })
		if i < 0 {
			return errors.New("the checkpoint lacks " + squaresName)
		}
		copy(s.squares, moments[i].Values)
	}
	return l.Adam.Restore(weights, moments)
}
