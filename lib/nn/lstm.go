package nn

import (
	"math"
	"math/rand/v2"
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/xla"
)

// LSTM reads each sentence in one direction, and gives each word the hidden state after it.
func LSTM(n *Network, name string, below Encoder, hidden int, direction xla.Direction) Encoder {
	cell := NewCell(n, name, below.Size(), hidden, direction)
	return Map(below, hidden, func(p *Pass, x *Node) *Node { return cell.Run(p, p.Sequences, x) })
}

// BiLSTM joins a forward and a backward LSTM, each with that many hidden units.
func BiLSTM(n *Network, name string, below Encoder, hidden int) Encoder {
	forward := NewCell(n, name+".forward", below.Size(), hidden, xla.Forward)
	backward := NewCell(n, name+".backward", below.Size(), hidden, xla.Backward)
	return Map(below, 2*hidden, func(p *Pass, x *Node) *Node {
		return RunBoth(p, p.Sequences, x, forward, backward)
	})
}

// HighwayLSTM is one layer of He et al. (2017): an LSTM with a fifth gate, r, that mixes its output with its input,
//
//	h ← r·o·tanh(c) + (1-r)·xV.
//
// In training that share of h is dropped, with one mask for all the steps of a lane.
func HighwayLSTM(n *Network, name string, below Encoder, hidden int, direction xla.Direction, dropout float64) Encoder {
	cell := newCell(n, name, below.Size(), hidden, highwayGate+1, direction)
	// The gate r starts at ½, so the shortcut starts twice as large as keeps the size of its input.
	v := Affine{n.Param(name+".shortcut.w", Uniform(2*math.Sqrt(3/float64(below.Size()))), below.Size(), hidden), n.Param(name+".shortcut.b", Zero, hidden)}
	return Map(below, hidden, func(p *Pass, x *Node) *Node {
		shortcut := v.Apply(p, x)
		mask := p.Dropout(OnesLike(Squeeze(Slice(shortcut, AxisElem(0)), 0)), dropout)
		return cell.recur(p, p.Sequences, x, []*Node{shortcut, mask})
	})
}

// The four blocks of an LSTM's weights.
const (
	inputGate = iota
	forgetGate
	outputGate
	candidate
	lstmBlocks

	highwayGate = lstmBlocks // a fifth, in HighwayLSTM
)

// A Cell is the weights of an LSTM. It computes, from h = c = 0 at each sequence's start,
//
//	i, f, o = σ(xW + hU + b),  g = tanh(xW + hU + b),  c ← f·c + i·g,  h ← o·tanh(c),
//
// each with its own block of W, U and b.
type Cell struct {
	input     Affine
	recurrent *Param
	direction xla.Direction
}

// NewCell declares the weights name.w, name.b and name.u.
func NewCell(n *Network, name string, inputs, hidden int, direction xla.Direction) Cell {
	return newCell(n, name, inputs, hidden, lstmBlocks, direction)
}

// newCell declares weights with that many blocks. The forget gate starts open.
func newCell(n *Network, name string, inputs, hidden, blocks int, direction xla.Direction) Cell {
	open := func(values []float32, _ *rand.Rand) {
		for i := range hidden {
			values[forgetGate*hidden+i] = 1
		}
	}
	return Cell{
		input:     Affine{n.Param(name+".w", Uniform(math.Sqrt(3/float64(inputs))), inputs, blocks*hidden), n.Param(name+".b", open, blocks*hidden)},
		recurrent: n.Param(name+".u", Uniform(1/math.Sqrt(float64(hidden))), hidden, blocks*hidden),
		direction: direction,
	}
}

// Run gives h at each cell of x, [steps, lanes, inputs].
func (l Cell) Run(p *Pass, s Sequences, x *Node) *Node {
	return l.recur(p, s, x, nil)
}

// RunBoth gives the h of two cells of one size, end to end.
func RunBoth(p *Pass, s Sequences, x *Node, first, second Cell) *Node {
	if xla.HasKernels(x) && slices.Equal(first.input.w.dims, second.input.w.dims) {
		return runKernel(p, s, x, []Cell{first, second}, nil)
	}
	return Concatenate([]*Node{first.Run(p, s, x), second.Run(p, s, x)}, 2)
}

// RunWithDropout is Run over the batch's words, with that share of h dropped where the next step reads it.
// All the steps of a lane have one mask (Gal and Ghahramani 2016).
func (l Cell) RunWithDropout(p *Pass, x *Node, rate float64) *Node {
	if rate == 0 || !p.Training() {
		return l.Run(p, p.Sequences, x)
	}
	hidden := l.recurrent.dims[0]
	states := p.Recur(l.direction, l.input.Apply(p, x), 2*hidden, func(p *Pass, projected, state *Node) *Node {
		h := p.Dropout(Columns(state, 0, hidden), rate)
		z := Add(projected, MatMul(h, p.Weights(l.recurrent)))
		h, c := advance(z, Columns(state, hidden, 2*hidden))
		return Concatenate([]*Node{h, c}, 1)
	})
	return Columns(states, 0, hidden)
}

// Step is one step of the recurrence, as a decoder takes it. x is [rows, inputs]; h and c are [rows, hidden].
func (l Cell) Step(p *Pass, x, h, c *Node) (nextH, nextC *Node) {
	return advance(Add(l.input.Apply(p, x), MatMul(h, p.Weights(l.recurrent))), c)
}

// advance is the recurrence from z = xW + hU + b on.
func advance(z, c *Node) (nextH, nextC *Node) {
	z = Reshape(z, c.Shape().Dim(0), lstmBlocks, -1)
	c = Add(Mul(Sigmoid(block(z, forgetGate)), c), Mul(Sigmoid(block(z, inputGate)), Tanh(block(z, candidate))))
	return Mul(Sigmoid(block(z, outputGate)), Tanh(c)), c
}

// block is one of the blocks of [lanes, blocks, hidden].
func block(x *Node, which int) *Node {
	return Squeeze(Slice(x, AxisRange(), AxisElem(which)), 1)
}
