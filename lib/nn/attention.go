package nn

import (
	"math"
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/xla"
)

// Attend is softmax(Q·Kᵀ/√size)·V for each head (Vaswani et al. 2017), with dropout on the softmax.
// A word sees only those of its own sequence. Queries, keys, values and the result are [steps, lanes, heads, size].
func Attend(p *Pass, s Sequences, queries, keys, values *Node, dropout float64) *Node {
	steps := s.Before.Shape().Dim(0)
	lanes := s.Before.Shape().Dim(1)
	queries.AssertDims(steps, lanes, -1, -1)
	keys.AssertDims(queries.Shape().Dimensions...)
	values.AssertDims(queries.Shape().Dimensions...)
	if xla.HasKernels(queries, keys, values) {
		return attendByKernel(p, s, []*Node{queries, keys, values}, dropout)
	}
	heads := queries.Shape().Dim(2)
	size := queries.Shape().Dim(3)
	byHead := func(x *Node) *Node { return TransposeAllAxes(x, 1, 2, 0, 3) } // [lanes, heads, steps, size]
	scores := Einsum("lhie,lhje->lhij", DivScalar(byHead(queries), math.Sqrt(float64(size))), byHead(keys))
	visible := BroadcastToDims(InsertAxes(s.SameSentence(), 1), lanes, heads, steps, steps)
	weights := Softmax(Where(visible, scores, Scalar(scores.Graph(), scores.DType(), -1e9)), 3)
	mixed := Einsum("lhij,lhje->lhie", p.Dropout(weights, dropout), byHead(values))
	return TransposeAllAxes(mixed, 2, 0, 1, 3)
}

func attendByKernel(p *Pass, s Sequences, inputs []*Node, dropout float64) *Node {
	arrays := slices.Concat(inputs, []*Node{s.After}, p.kernelMask(dropout))
	mixed := xla.Kernel("attention", arrays, inputs[0].Shape())[0]
	return xla.WithGradient(mixed, inputs, func(gradient *Node) []*Node {
		return xla.Kernel("attention_gradient", slices.Concat(arrays, []*Node{gradient}), xla.ShapesOf(inputs...)...)
	})
}
