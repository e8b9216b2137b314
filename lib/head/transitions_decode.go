package head

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/transition"
)

type hypothesis = transition.Hypothesis[transition.Config]

// wideBeam is the least width of the second search, from which probabilities and alternatives come.
const wideBeam = 64

func (o *treeSearch) Decode(b *nn.Batch, k int) ([]result.Analysis, error) {
	o.stepper.Feed(b)
	score, err := o.stepper.Start(b)
	if err != nil {
		return nil, err
	}
	results, err := o.beam(score, o.Beam).Decode(b.Lengths())
	if err != nil {
		return nil, err
	}
	analyses := make([]result.Analysis, len(results))
	for i, r := range results {
		analyses[i].Heads, analyses[i].Relations = o.system.Tree(r.Best[0].State)
	}
	if k == 0 {
		return analyses, nil
	}
	wide, err := o.beam(score, max(wideBeam, 4*k, o.Beam)).Decode(b.Lengths())
	for i, r := range wide {
		answer := results[i].Best[0]
		if !slices.ContainsFunc(r.Best, func(h hypothesis) bool { return slices.Equal(h.Actions, answer.Actions) }) {
			r.Best = append(r.Best, answer)
		}
		o.addProbabilities(&analyses[i], r.Best, k)
	}
	return analyses, err
}

// addProbabilities completes an analysis. A tree's is the sum over the sequences that build it. A local model's
// sequences have true probabilities; a global model's, and all marginals, are shares of the sequences found.
func (o *treeSearch) addProbabilities(a *result.Analysis, found []hypothesis, k int) {
	scores := make([]float64, len(found))
	for i, h := range found {
		scores[i] = h.Score
	}
	logMass := floats.LogSumExp(scores)
	mass := 1.0
	if o.Loss != model.SLL {
		mass = min(math.Exp(logMass), 1)
		a.BeamMass = mass
	}
	a.Method = beamMethod
	a.HeadMarginals = make([][]float64, len(a.Heads))
	for word := range a.HeadMarginals {
		a.HeadMarginals[word] = make([]float64, len(a.Heads)+1)
	}
	var trees []result.ProbableTree
	find := func(heads []int, relations []string) *result.ProbableTree {
		i := slices.IndexFunc(trees, func(t result.ProbableTree) bool {
			return slices.Equal(t.Heads, heads) && slices.Equal(t.Relations, relations)
		})
		if i < 0 {
			i = len(trees)
			trees = append(trees, result.ProbableTree{Heads: heads, Relations: relations})
		}
		return &trees[i]
	}
	for _, h := range found {
		tree := find(o.system.Tree(h.State))
		share := math.Exp(h.Score - logMass)
		tree.Probability = min(tree.Probability+share*mass, 1)
		for word, head := range tree.Heads {
			a.HeadMarginals[word][head] += share
		}
	}
	a.Probability = find(a.Heads, a.Relations).Probability
	for word, head := range a.Heads {
		a.ArcProbabilities = append(a.ArcProbabilities, min(a.HeadMarginals[word][head], 1))
	}
	if k > 1 {
		slices.SortStableFunc(trees, func(x, y result.ProbableTree) int { return cmp.Compare(y.Probability, x.Probability) })
		a.Trees = trees[:min(k, len(trees))]
	}
}

// Trace searches a batch of one sentence, and gives its best derivation and every step's beam.
func (o *treeSearch) Trace(b *nn.Batch) (result.Derivation, result.Beam, error) {
	o.stepper.Feed(b)
	score, err := o.stepper.Start(b)
	if err != nil {
		return nil, nil, err
	}
	beam := o.beam(score, o.Beam)
	beam.Trace = true
	results, err := beam.Decode(b.Lengths())
	if err != nil {
		return nil, nil, err
	}
	steps, err := result.DerivationOf(o.system, b.Examples[0].Words, results[0].Best[0].Actions)
	return steps, result.BeamOf(o.system, results[0].Trace), err
}
