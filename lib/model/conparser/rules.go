package conparser

import (
	"math"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/loss"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/rules"
)

// A rulesOutput scores the anchored rules of a pruned forest, by the sum of a sparse and a dense score.
// With neither, the score is the log of the rule's probability: the PCFG.
type rulesOutput struct {
	*pruner
	hinge  bool
	sparse *surface // or nil
	dense  *dense   // or nil
}

func (b builder) rules() (o *rulesOutput, err error) {
	o = &rulesOutput{hinge: b.Loss == model.Hinge}
	if o.pruner, err = b.pruner(); err != nil {
		return nil, err
	}
	if b.Sparse {
		o.sparse = b.surface(o.grammar)
	}
	if b.Dense {
		o.dense = b.dense(o.grammar)
	}
	return o, nil
}

func (o *rulesOutput) prepare(it *item, training bool) (err error) {
	it.forest, err = o.prune(it, training)
	return err
}

// A scorer gives one sentence's parts their scores, and learns from the gradient of those.
type scorer interface {
	add(scores []float64)
	back(gradient []float64)
}

// faint is the size of a part's gradient under which a scorer ignores it. After an epoch, most are.
const faint = 1e-4

// scorers gives those of the sentence at a place, the sparse one first. values are the dense network's results,
// and gradient is where theirs goes in training.
func (o *rulesOutput) scorers(b *nn.Batch, place int, it *item, values, gradient []float32) (all []scorer) {
	if o.sparse != nil {
		all = append(all, o.sparse.read(it, b.Random))
	}
	if o.dense != nil {
		all = append(all, &anchors{o.dense, it.forest, b.Grid, b.Places[place], values, gradient})
	}
	return all
}

func (o *rulesOutput) score(f *forest, scorers []scorer) []float64 {
	scores := make([]float64, f.Size())
	if len(scorers) == 0 || f.glued {
		for i, part := range f.All() {
			if len(scorers) == 0 || part.Symbol == 0 { // No gold tree has glue, so no model learns its cost.
				scores[i] = math.Log(o.probability(part, f.terminals))
			}
		}
	}
	for _, s := range scorers {
		s.add(scores)
	}
	return scores
}

func (o *rulesOutput) learn(adam *nn.Adam, b *nn.Batch, items []item, rate float64) (value float64, err error) {
	objective := func(values, gradient []float32) (float64, error) { return o.objective(b, items, values, gradient) }
	if o.dense != nil {
		o.dense.feed(b)
		value, err = adam.StepThrough(o.dense.vectors, b, rate, objective)
	} else {
		value, err = objective(nil, nil)
	}
	if o.sparse != nil {
		o.sparse.descend(rate)
	}
	return value, err
}

// objective is the batch's loss. Its gradient goes to the scorers.
func (o *rulesOutput) objective(b *nn.Batch, items []item, values, gradient []float32) (total float64, err error) {
	scorers, losses, signals := make([][]scorer, len(b.Places)), make([]float64, len(b.Places)), make([][]float64, len(b.Places))
	for i, place := range b.Places {
		scorers[i] = o.scorers(b, i, &items[place.Example], values, gradient)
	}
	if err := structure.Batch(len(b.Places), func(i int) (err error) {
		f := items[b.Places[i].Example].forest
		sentence := loss.CRF(f.Space, f.goldParts)
		if o.hinge {
			sentence = loss.Hinge(f.Space, f.goldParts, wrongNodes(f))
		}
		signals[i] = make([]float64, f.Size())
		losses[i], err = sentence(o.score(f, scorers[i]), signals[i])
		return err
	}); err != nil {
		return 0, err
	}
	for i := range b.Places { // in order, so that the sums round the same way in every run
		total += losses[i]
		for _, s := range scorers[i] {
			s.back(signals[i])
		}
	}
	return total, nil
}

// wrongNodes is the cost of 1 for each part that builds a node that gold lacks (Taskar et al. 2004).
func wrongNodes(f *forest) []float64 {
	gold, cost := map[rules.Node]bool{}, make([]float64, f.Size())
	for _, node := range f.Tree(f.goldParts) {
		gold[node] = true
	}
	for i, part := range f.All() {
		if part.Kind != rules.Root && !gold[part.Node] {
			cost[i] = 1
		}
	}
	return cost
}

// values runs the dense network, if there is one.
func (o *rulesOutput) values(b *nn.Batch) ([]float32, error) {
	if o.dense == nil {
		return nil, nil
	}
	o.dense.feed(b)
	values, err := o.dense.vectors.Values(b)
	return slices.Concat(values...), err
}

func (o *rulesOutput) decode(b *nn.Batch, items []item, k int) ([]reading, error) {
	values, err := o.values(b)
	if err != nil {
		return nil, err
	}
	readings := make([]reading, len(b.Places))
	return readings, structure.Batch(len(b.Places), func(i int) (err error) {
		it := &items[b.Places[i].Example]
		readings[i], err = o.read(it.forest, o.score(it.forest, o.scorers(b, i, it, values, nil)), k)
		return err
	})
}

func (o *rulesOutput) read(f *forest, scores []float64, k int) (r reading, err error) {
	best, err := structure.KBest(f.Space, scores, max(k, 1))
	if err != nil {
		return r, err
	}
	logZ := 0.0
	if k > 0 {
		marginals := make([]float64, len(scores))
		if logZ, err = f.Marginals(scores, marginals); err != nil {
			return r, err
		}
		for node, marginal := range f.NodeMarginals(marginals) {
			if label := labelOf(o.symbols.Symbols()[node.Symbol]); label != "" {
				r.mark(corpus.Span{Start: node.Start, End: node.End, Label: label}, marginal)
			}
		}
	}
	for _, tree := range best {
		r.trees = append(r.trees, candidate{o.phrases(f.Tree(tree.Parts)), tree.Score - logZ})
	}
	return r, nil
}
