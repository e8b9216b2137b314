package head

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/scorer"
	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/transition"
)

func (o *arcsOutput) Decode(b *nn.Batch, k int) ([]result.Analysis, error) {
	o.encoder.Feed(b)
	values, err := o.scores.Values(b)
	if err != nil {
		return nil, err
	}
	all := slices.Concat(values[:2]...)
	analyses := make([]result.Analysis, len(b.Places))
	err = structure.Batch(len(b.Places), func(i int) (err error) {
		t := o.trees(b, i)
		scores := t.scores(all)
		if err := t.constrain(scores); err != nil {
			return err
		}
		analyses[i], err = o.explain(t, scores, k)
		return err
	})
	if err != nil {
		return nil, err
	}

	// Relations are scored only for the chosen arcs: one call for the answers, and one for each rank of alternatives.
	for rank := -1; ; rank++ {
		heads := make([][]int, len(analyses))
		relations := make([]*[]string, len(analyses))
		for i := range analyses {
			a := &analyses[i]
			if rank < 0 {
				heads[i] = a.Heads
				relations[i] = &a.Relations
			} else if rank < len(a.Trees) {
				heads[i] = a.Trees[rank].Heads
				relations[i] = &a.Trees[rank].Relations
			}
		}
		if !slices.ContainsFunc(heads, func(h []int) bool { return h != nil }) {
			return analyses, nil
		}
		if err := o.label(b, values[2], values[3], heads, relations); err != nil {
			return nil, err
		}
	}
}

// label appends the best relation of each arc of each place's heads, given the labeller's vectors.
func (o *arcsOutput) label(b *nn.Batch, ofDependents, ofHeads []float32, heads [][]int, relations []*[]string) error {
	size := o.LabelSize
	chosen := make([]float32, len(ofDependents))
	for i, place := range b.Places {
		for word, head := range heads[i] {
			copy(chosen[b.Cell(place, word)*size:][:size], ofHeads[(scorer.Step(place, head)*b.Lanes+place.Lane)*size:])
		}
	}
	call := nn.Gridless()
	call.Floats(&o.dependents, ofDependents, b.Steps, b.Lanes, size)
	call.Floats(&o.heads, chosen, b.Steps, b.Lanes, size)
	scores, err := o.labels.Values(call)
	if err != nil {
		return err
	}
	for i, place := range b.Places {
		if heads[i] == nil { // The sentence has fewer trees than others of its batch.
			continue
		}
		for word, head := range heads[i] {
			first, last := o.relationsFor(head)
			allowed := scores[0][b.Cell(place, word)*len(o.relations):][first:last]
			*relations[i] = append(*relations[i], o.relations[first+max(slices.Index(allowed, slices.Max(allowed)), 0)])
		}
		keepRelations(b.Examples[place.Example], *relations[i])
	}
	return nil
}

// explain finds one sentence's heads and, for k > 0, their probabilities. A local model's scores differ from its
// log-probabilities by one constant for each word, so the CRF over them is that model, given that its heads are a tree.
func (o *arcsOutput) explain(t trees, scores []float64, k int) (a result.Analysis, err error) {
	if o.Decoder == Greedy {
		a = greedy(t, scores)
		o.parsed.Add(1)
		if _, _, err := transition.Lift(a.Heads); err != nil {
			o.broken.Add(1)
		}
	} else {
		best, err := o.choose(t, scores)
		if err != nil {
			return a, err
		}
		a.Heads = t.Heads(best.Parts)
		a.Probability = best.Score
	}
	if k == 0 {
		return a, nil
	}
	marginals := make([]float64, len(scores))
	logZ, err := t.Marginals(scores, marginals)
	if err != nil {
		return a, err
	}
	a.Method = exactMethod
	if o.Decoder != Greedy {
		a.Probability = min(math.Exp(a.Probability-logZ), 1)
		a.HeadMarginals = byDependent(t, marginals)
	}
	for word, head := range a.Heads {
		a.ArcProbabilities = append(a.ArcProbabilities, min(a.HeadMarginals[word][head], 1))
	}
	if k == 1 {
		return a, nil
	}
	solutions, err := structure.KBest(t.treeSpace, scores, k)
	for _, s := range solutions {
		a.Trees = append(a.Trees, result.ProbableTree{Heads: t.Heads(s.Parts), Probability: min(math.Exp(s.Score-logZ), 1)})
	}
	return a, err
}

// choose finds the most probable tree, or that of the least risk.
func (o *arcsOutput) choose(t trees, scores []float64) (structure.Solution, error) {
	if o.MinRisk {
		return structure.MBR(t.treeSpace, scores)
	}
	return t.Best(scores)
}

func (o *arcsOutput) Notes() []string {
	if parsed := o.parsed.Load(); parsed > 0 {
		return []string{fmt.Sprintf("sentences whose greedy heads are no tree with one root: %d of %d", o.broken.Load(), parsed)}
	}
	return nil
}

// byDependent copies a value of each arc into rows, [dependent-1][head].
func byDependent(t trees, values []float64) [][]float64 {
	rows := make([][]float64, t.place.Length)
	for word := range rows {
		for head := range len(rows) + 1 {
			rows[word] = append(rows[word], values[t.Arc(head, word+1)])
		}
	}
	return rows
}

// greedy gives each word its best head by a softmax of its own, whatever the others choose.
func greedy(t trees, scores []float64) (a result.Analysis) {
	a.HeadMarginals = byDependent(t, scores)
	a.Probability = 1
	for word, row := range a.HeadMarginals {
		row[word+1] = math.Inf(-1)
		logZ := floats.LogSumExp(row)
		for head := range row {
			row[head] = math.Exp(row[head] - logZ)
		}
		a.Heads = append(a.Heads, floats.MaxIdx(row))
		a.Probability *= floats.Max(row)
	}
	return a
}
