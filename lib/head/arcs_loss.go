package head

import (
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

// Learn trains locally before it trains under the hinge loss. While most heads are wrong, the quickest way to lower that
// loss is to give all arcs one score, and a ReLU scorer that has done so is dead for good.
func (o *arcsOutput) Learn(step model.Step) (float64, error) {
	b := step.Batch
	o.encoder.Feed(b)
	o.feedGold(b)
	if o.Loss == model.WLL || o.Loss == model.Hinge && step.Within(o.Pretrain) {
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
		var known []int
		for word, head := range heads {
			if head != task.UnknownHead {
				known = append(known, t.Arc(head, word+1))
			}
		}
		mask, err := structure.Require(t.treeSpace, make([]float64, t.Size()), known...)
		return model.Among(o.Loss, t.treeSpace, mask), err
	}
	gold, err := t.Parts(heads)
	if o.votes == nil {
		return ofWhole(o.Loss).Objective(t.treeSpace, gold), err
	}
	cost := loss.Hamming(t.treeSpace, gold)
	o.votes[t.place.Example].discount(cost, heads)
	return loss.Hinge(t.treeSpace, gold, cost), err
}
