package nn

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/trellis/trellis/lib/xla"
)

// HighwayLSTM is one layer of He et al. (2017): an LSTM with a fifth gate, r, that mixes its output with its input,
//
//	h ← r·o·tanh(c) + (1-r)·xV.
//
// In training that share of h is dropped, with one mask for all the steps of a lane.
func HighwayLSTM(n *Network, name string, below Encoder, hidden int, direction xla.Direction, dropout float64) Encoder {
	const highwayGate, shortcut = lstmBlocks, lstmBlocks + 1
	cell := newRecurrent(n, name, below.Size(), hidden, shortcut+1, highwayGate+1, direction)
	return Map(below, hidden, func(p *Pass, x *Node) *Node {
		lanes := x.Shape().Dim(1)
		mask := p.Dropout(Ones(x.Graph(), shapes.Make(x.DType(), lanes, hidden)), dropout)
		start := Zeros(x.Graph(), shapes.Make(x.DType(), 2, lanes, hidden)) // h and c
		inputs := []*Node{cell.input.Apply(p, x), cell.carries(p.Sequences)}
		states := xla.Scan(direction, start, inputs, []*Node{p.Weights(cell.recurrent), mask}, func(state *Node, inputs, weights []*Node) *Node {
			before := func(i int) *Node { return Mul(inputs[1], Squeeze(Slice(state, AxisElem(i)), 0)) }
			fromX, fromH := Reshape(inputs[0], lanes, -1, hidden), Reshape(MatMul(before(0), weights[0]), lanes, -1, hidden)
			z := func(which int) *Node { return Add(block(fromX, which), block(fromH, which)) }
			c := Add(Mul(Sigmoid(z(forgetGate)), before(1)), Mul(Sigmoid(z(inputGate)), Tanh(z(candidate))))
			r := Sigmoid(z(highwayGate))
			h := Add(Mul(r, Mul(Sigmoid(z(outputGate)), Tanh(c))), Mul(OneMinus(r), block(fromX, shortcut)))
			return Stack([]*Node{Mul(h, weights[1]), c}, 0)
		})
		return Squeeze(Slice(states, AxisRange(), AxisElem(0)), 1)
	})
}
