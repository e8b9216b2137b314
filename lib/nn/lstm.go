package nn

import (
	"math"
	"math/rand/v2"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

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
		return Concatenate([]*Node{forward.Run(p, p.Sequences, x), backward.Run(p, p.Sequences, x)}, 2)
	})
}

// The four blocks of an LSTM's weights.
const (
	inputGate = iota
	forgetGate
	outputGate
	candidate
	lstmBlocks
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
	return newRecurrent(n, name, inputs, hidden, lstmBlocks, lstmBlocks, direction)
}

// newRecurrent declares W and b with that many blocks, and U with the first recurrentBlocks of them.
// The forget gate starts open.
func newRecurrent(n *Network, name string, inputs, hidden, blocks, recurrentBlocks int, direction xla.Direction) Cell {
	open := func(values []float32, _ *rand.Rand) {
		for i := range hidden {
			values[forgetGate*hidden+i] = 1
		}
	}
	return Cell{
		input:     Affine{n.Param(name+".w", Uniform(math.Sqrt(3/float64(inputs))), inputs, blocks*hidden), n.Param(name+".b", open, blocks*hidden)},
		recurrent: n.Param(name+".u", Uniform(1/math.Sqrt(float64(hidden))), hidden, recurrentBlocks*hidden),
		direction: direction,
	}
}

// Run gives h at each cell of x, [steps, lanes, inputs].
func (l Cell) Run(p *Pass, s Sequences, x *Node) *Node {
	return recur(l.input.Apply(p, x), p.Weights(l.recurrent), l.carries(s), l.direction)
}

// Step is one step of the recurrence, as a decoder takes it. x is [rows, inputs]; h and c are [rows, hidden].
func (l Cell) Step(p *Pass, x, h, c *Node) (nextH, nextC *Node) {
	z := Reshape(Add(l.input.Apply(p, x), MatMul(h, p.Weights(l.recurrent))), h.Shape().Dim(0), lstmBlocks, -1)
	c = Add(Mul(Sigmoid(block(z, forgetGate)), c), Mul(Sigmoid(block(z, inputGate)), Tanh(block(z, candidate))))
	return Mul(Sigmoid(block(z, outputGate)), Tanh(c)), c
}

// carries is 1 in the cells that go on from the state of the step before, and 0 where a sequence starts. [steps, lanes, 1].
func (l Cell) carries(s Sequences) *Node {
	return InsertAxes(ConvertDType(s.Reaches(-int(l.direction)), dtypes.Float32), -1)
}

// block is one of the blocks of [lanes, blocks, hidden].
func block(x *Node, which int) *Node {
	return Squeeze(Slice(x, AxisRange(), AxisElem(which)), 1)
}

// recur is Step for a whole grid, as one loop for the values and one the other way for the gradient.
// projected, [steps, lanes, 4·hidden], is xW + b. The result is h, [steps, lanes, hidden].
func recur(projected, u, carries *Node, direction xla.Direction) *Node {
	g := u.Graph()
	steps, lanes, hidden := projected.Shape().Dim(0), projected.Shape().Dim(1), u.Shape().Dim(0)
	zeros := func(dims ...int) *Node { return Zeros(g, shapes.Make(u.DType(), dims...)) }
	blocks := shapes.Make(u.DType(), lanes, lstmBlocks, hidden)
	state, states, allGates := zeros(lanes, hidden), zeros(steps, lanes, hidden), zeros(steps, lanes, lstmBlocks, hidden)
	// σ(z) = ½·tanh(z/2) + ½, so all four blocks are half·tanh(half·z) + 1-half, with half = 1 in the candidate.
	halves := func() *Node { return Const(g, [][][]float32{{{0.5}, {0.5}, {0.5}, {1}}}) }

	forward := xla.For(xla.Steps(projected), direction, []*Node{state, state, states, states, allGates}, []*Node{projected, u, carries},
		func(t *Node, s, fixed []*Node) []*Node {
			carry := xla.At(fixed[2], t)
			z := ReshapeWithShape(Add(xla.At(fixed[0], t), Mul(carry, MatMul(s[0], fixed[1]))), blocks)
			half := BroadcastToShape(halves(), blocks)
			gates := Add(Mul(half, Tanh(Mul(half, z))), OneMinus(half))
			c := Add(Mul(block(gates, forgetGate), Mul(carry, s[1])), Mul(block(gates, inputGate), block(gates, candidate)))
			h := Mul(block(gates, outputGate), Tanh(c))
			return []*Node{h, c, xla.Put(s[2], t, h), xla.Put(s[3], t, c), xla.Put(s[4], t, gates)}
		})
	hs, cs, gates := forward[2], forward[3], forward[4]
	previous := func(x *Node) *Node { return Mul(carries, xla.Delay(x, int(direction))) }

	return xla.WithGradient(hs, []*Node{projected, u}, func(dy *Node) []*Node {
		// The loop carries what the later step asks of h and c, and leaves the gradient of each step's z.
		backward := xla.For(xla.Steps(projected), -direction, []*Node{state, state, ZerosLike(projected)},
			[]*Node{dy, gates, Tanh(cs), previous(cs), Transpose(u, 0, 1), carries},
			func(t *Node, s, fixed []*Node) []*Node {
				gates, tanhC, before, carry := xla.At(fixed[1], t), xla.At(fixed[2], t), xla.At(fixed[3], t), xla.At(fixed[5], t)
				dh := Add(s[0], xla.At(fixed[0], t))
				dc := Add(s[1], Mul(Mul(dh, block(gates, outputGate)), OneMinus(Square(tanhC))))
				i, f, o, g := block(gates, inputGate), block(gates, forgetGate), block(gates, outputGate), block(gates, candidate)
				throughGate := func(d, gate *Node) *Node { return Mul(d, Mul(gate, OneMinus(gate))) }
				dz := Concatenate([]*Node{
					throughGate(Mul(dc, g), i), throughGate(Mul(dc, before), f), throughGate(Mul(dh, tanhC), o), Mul(Mul(dc, i), OneMinus(Square(g))),
				}, 1)
				return []*Node{
					Mul(carry, MatMul(dz, fixed[4])),
					Mul(carry, Mul(dc, block(gates, forgetGate))),
					xla.Put(s[2], t, dz),
				}
			})
		dz := Reshape(backward[2], steps*lanes, -1)
		return []*Node{ReshapeWithShape(dz, projected.Shape()), Einsum("nh,nz->hz", Reshape(previous(hs), -1, hidden), dz)}
	})
}
