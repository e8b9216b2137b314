package nn

import (
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/trellis/trellis/lib/xla"
)

// runKernel is recur for one cell, or for two side by side, as one call of a kernel and one more for the gradient.
func runKernel(p *Pass, s Sequences, x *Node, cells []Cell, highway []*Node) *Node {
	var directions []int32
	var weights []*Node
	for _, l := range cells {
		directions = append(directions, int32(l.direction))
		weights = append(weights, p.Weights(l.input.w), p.Weights(l.input.b), p.Weights(l.recurrent))
	}
	x.AssertDims(s.Before.Shape().Dim(0), s.Before.Shape().Dim(1), cells[0].input.w.dims[0]) // The kernel trusts its shapes.
	steps := x.Shape().Dim(0)
	lanes := x.Shape().Dim(1)
	states := shapes.Make(x.DType(), steps, lanes, len(cells)*cells[0].recurrent.dims[0])
	gates := shapes.Make(x.DType(), len(cells), steps, lanes, cells[0].recurrent.dims[1])
	layer := slices.Concat([]*Node{x, s.Before, s.After, Const(x.Graph(), directions)}, weights, highway)
	var kept []*Node // h, the gates and c
	var h *Node
	if p.Training() {
		kept = p.keep(xla.Kernel("lstm", layer, states, gates, states))
		h = kept[0]
	} else {
		h = xla.Kernel("lstm", layer, states, gates)[0]
	}
	learned := slices.Concat([]*Node{x}, weights, highway[:min(len(highway), 1)])
	return xla.WithGradient(h, learned, func(dh *Node) []*Node {
		if kept == nil { // Prediction keeps nothing, since a gradient is seldom asked of it.
			kept = xla.Kernel("lstm", layer, states, gates, states)
		}
		results := append(xla.ShapesOf(learned...), states, gates)
		return xla.Kernel("lstm_gradient", slices.Concat(layer, kept, []*Node{dh}), results...)[:len(learned)]
	})
}
