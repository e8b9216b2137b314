package head

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/trellis/trellis/lib/loss"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/scorer"
	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/task"
	"github.com/trellis/trellis/lib/train"
)

// feedGold gives each word its head and its relation, or a negative number where it has none.
func (o *arcsOutput) feedGold(b *nn.Batch) {
	headOf := func(place train.Place, word int) int { return b.Examples[place.Example].Heads[word] }
	b.PerWord(&o.goldHeads, func(place train.Place, word int) int {
		if headOf(place, word) == task.UnknownHead {
			return unannotated
		}
		return scorer.Step(place, headOf(place, word))
	})
	b.PerWord(&o.headRows, func(place train.Place, word int) int {
		return scorer.Step(place, max(headOf(place, word), 0))*b.Lanes + place.Lane
	})
	b.PerWord(&o.goldRelations, func(place train.Place, word int) int {
		first, last := o.relationsFor(headOf(place, word))
		relation := slices.Index(o.relations[first:last], b.Examples[place.Example].Relations[word])
		if relation < 0 || headOf(place, word) == task.UnknownHead {
			return unannotated
		}
		return first + relation
	})
}

// feedChoices reports whether a batch has a sentence with choices. If so, it feeds -Inf at each head that is ruled out.
func (o *arcsOutput) feedChoices(b *nn.Batch) bool {
	if !slices.ContainsFunc(b.Places, func(place train.Place) bool { return b.Examples[place.Example].Choices != nil }) {
		return false
	}
	mask := make([]float32, b.Cells()*(1+b.Steps))
	for _, place := range b.Places {
		for word := range place.Length {
			for head := range place.Length + 1 {
				if !b.Examples[place.Example].AllowsHead(word, head) {
					mask[b.Cell(place, word)*(1+b.Steps)+scorer.Step(place, head)] = float32(math.Inf(-1))
				}
			}
		}
	}
	b.Floats(&o.headMask, mask, b.Steps, b.Lanes, 1+b.Steps)
	return true
}

// Learn trains locally before it trains under the hinge loss. While most heads are wrong, the quickest way to lower that
// loss is to give all arcs one score, and a ReLU scorer that has done so is dead for good.
func (o *arcsOutput) Learn(step model.Step) (float64, error) {
	b := step.Batch
	o.encoder.Feed(b)
	o.feedGold(b)
	if o.Loss == model.WLL || o.Loss == model.Hinge && step.Within(o.Pretrain) {
		if o.feedChoices(b) {
			return step.Descend(o.localAmong)
		}
		return step.Descend(o.local)
	}
	return step.DescendThrough(o.scores, func(values, gradient []float32) (float64, error) {
		losses := make([]float64, len(b.Places))
		err := structure.Batch(len(b.Places), func(i int) error { // No two sentences share a score.
			t := o.trees(b, i)
			objective, err := o.objective(t)
			if err != nil {
				return err
			}
			signal := make([]float64, t.Size())
			losses[i], err = objective(t.scores(values), signal)
			t.backward(values, signal, gradient)
			return err
		})
		return floats.Sum(losses), err
	})
}

// objective is the loss of one sentence's heads.
func (o *arcsOutput) objective(t trees) (loss.Func, error) {
	heads := t.batch.Examples[t.place.Example].Heads
	if slices.Contains(heads, task.UnknownHead) {
		mask := make([]float64, t.Size())
		task.ForbidHeads(t.batch.Examples[t.place.Example].Sentence, mask, t.Arc)
		return model.Among(o.Loss, t.treeSpace, mask), nil
	}
	gold, err := t.Parts(heads)
	if o.votes == nil {
		return ofWhole(o.Loss).Objective(t.treeSpace, gold), err
	}
	cost := loss.Hamming(t.treeSpace, gold)
	o.votes[t.place.Example].discount(cost, heads)
	return loss.Hinge(t.treeSpace, gold, cost), err
}
