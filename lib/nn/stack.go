package nn

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/trellis/trellis/lib/xla"
)

// RunStack runs the cell as a stack LSTM (Dyer et al. 2015). Each step pushes its row of x, [steps, lanes, inputs], onto
// the earlier push that below names, so popping is just naming one that lies deeper.
//
// The result is h, [1+steps, lanes, hidden], whose first slice is the empty stack. below is int32 [steps, lanes], and
// holds rows of that result, slice·lanes + lane.
func (l Cell) RunStack(p *Pass, x, below *Node) *Node {
	u := p.Weights(l.recurrent)
	lanes, hidden := x.Shape().Dim(1), u.Shape().Dim(0)
	empty := Zeros(x.Graph(), shapes.Make(x.DType(), 1, lanes, 2*hidden))
	states := xla.ScanLinked(empty, InsertAxes(below, -1), []*Node{l.input.Apply(p, x)}, []*Node{u}, func(read *Node, inputs []*Node, weights []xla.Matrix) *Node {
		before := Reshape(read, -1, 2, hidden)
		h, c := advance(Add(inputs[0], weights[0].Times(block(before, 0))), block(before, 1))
		return Concatenate([]*Node{h, c}, 1)
	})
	return Slice(states, AxisRange(), AxisRange(), AxisRange(0, hidden))
}
