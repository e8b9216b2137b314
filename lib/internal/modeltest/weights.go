package modeltest

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/trellis/trellis/lib/train"
)

// Step takes one step on the first batch, and gives its loss.
func (m Trial) Step(rate float64) (float64, error) {
	return m.Learner.Step(m.Learner.Batches(m.Recipe.Batch, nil)[0], rate, rand.New(rand.NewPCG(1, 1)))
}

// Edit changes each array of the weights that learn.
func (m Trial) Edit(change func(array train.Array)) {
	weights := Must(m.Learner.Weights())
	for _, array := range weights {
		change(array)
	}
	Must(0, m.Learner.Restore(weights, nil))
}

// Randomise draws all the weights anew, with that standard deviation.
func (m Trial) Randomise(deviation float64) {
	rng := rand.New(rand.NewPCG(1, 1))
	m.Edit(func(array train.Array) {
		for i := range array.Values {
			array.Values[i] = float32(deviation * rng.NormFloat64())
		}
	})
}

// CheckSlopes compares the largest of a gradient's numbers, and some others, with finite differences of f at values.
func CheckSlopes(t *testing.T, name string, values, gradient []float32, f func() float64) {
	t.Helper()
	var order []int
	for i, g := range gradient {
		if g != 0 {
			order = append(order, i)
		}
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(gradient[b]*gradient[b], gradient[a]*gradient[a]) })
	if len(order) < 40 {
		t.Fatalf("%s: only %d numbers have a gradient", name, len(order))
	}
	for rank := 0; rank < len(order); rank += 1 + rank/4 {
		const h = 1e-3
		i := order[rank]
		old := values[i]
		values[i] = old + h
		above := f()
		values[i] = old - h
		below := f()
		values[i] = old
		if slope := (above - below) / (2 * h); !(math.Abs(slope-float64(gradient[i])) <= 5e-3) {
			t.Errorf("%s: number %d has the gradient %v, and finite differences give %v", name, i, gradient[i], slope)
		}
	}
}
