package nn

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/xla"
)

// unrolled is Recur over the grid crowded, with a node for each step and no loop.
func unrolled(direction xla.Direction, x, mask, u *graph.Node) *graph.Node {
	states := make([]*graph.Node, crowded.Steps)
	h := graph.ZerosLike(mask)
	for i := range states {
		step := i
		if direction == xla.Backward {
			step = crowded.Steps - 1 - i
		}
		goesOn := [][]float32{{0}, {0}}
		for _, place := range crowded.Places {
			before := step - int(direction)
			if min(step, before) >= place.Start && max(step, before) < place.Start+place.Length {
				goesOn[place.Lane][0] = 1
			}
		}
		h = graph.Mul(graph.Mul(h, graph.Const(x.Graph(), goesOn)), mask)
		h = graph.Tanh(graph.Add(graph.Squeeze(graph.Slice(x, graph.AxisElem(step)), 0), graph.MatMul(h, u)))
		states[step] = h
	}
	return graph.Stack(states, 0)
}

func TestRecurEqualsTheUnrolledRecurrenceWithItsGradientsAndDropout(t *testing.T) {
	const size = 4
	for direction, dropout := range map[xla.Direction]float64{xla.Forward: 0, xla.Backward: 0.5} {
		n := New(1)
		x := n.Param("x", Uniform(1), crowded.Steps, crowded.Lanes, size)
		u := n.Param("u", Uniform(1), size, size)
		// results gives the words' states, and the gradients of a loss over them.
		results := func(recur func(p *Pass) *graph.Node) [][]float32 {
			c := n.Computation(func(p *Pass) []*graph.Node {
				h := recur(p)
				h = graph.Mul(h, graph.InsertAxes(graph.ConvertDType(p.Filled(), h.DType()), -1))
				return append(graph.Gradient(graph.ReduceAllSum(graph.Square(h)), p.Weights(x), p.Weights(u)), h)
			})
			return must(c.Values(NewBatch(crowded, examples, rand.New(rand.NewPCG(1, 1)))))
		}
		got := results(func(p *Pass) *graph.Node {
			return p.Recur(direction, p.Weights(x), size, func(p *Pass, x, h *graph.Node) *graph.Node {
				return graph.Tanh(graph.Add(x, graph.MatMul(p.Dropout(h, dropout), p.Weights(u))))
			})
		})
		reference := func(dropout float64) [][]float32 {
			return results(func(p *Pass) *graph.Node {
				ones := graph.OnesLike(graph.Squeeze(graph.Slice(p.Weights(x), graph.AxisElem(0)), 0))
				return unrolled(direction, p.Weights(x), p.Dropout(ones, dropout), p.Weights(u))
			})
		}
		want := reference(dropout)
		for i, name := range []string{"the gradient of x", "the gradient of U", "the states"} {
			if !within(got[i], want[i], 1e-4) || slices.Max(want[i]) == 0 {
				t.Errorf("direction %d, %s: got %v, want %v", direction, name, got[i], want[i])
			}
		}
		if dropout > 0 && within(got[2], reference(0)[2], 1e-4) {
			t.Error("dropout changes nothing")
		}
	}
}
