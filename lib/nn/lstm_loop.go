package nn

import (
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/trellis/trellis/lib/xla"
)

// recur is Cell.Step for a whole grid. A CPU has a kernel for it. Elsewhere it is one XLA loop for the values, and one the other way for the gradient.
// That loop is written by hand, so that the gradients of W and U are each one large matrix product outside it.
// The result is h, [steps, lanes, hidden].
//
// For a highway LSTM, highway is xV, shaped like h, and the dropout mask, [lanes, hidden]. Otherwise it is nil.
func (l Cell) recur(p *Pass, s Sequences, x *Node, highway []*Node) *Node {
	if xla.HasKernels(x) {
		return runKernel(p, s, x, []Cell{l}, highway)
	}
	g, projected, u := x.Graph(), l.input.Apply(p, x), p.Weights(l.recurrent)
	steps, lanes, hidden := x.Shape().Dim(0), x.Shape().Dim(1), u.Shape().Dim(0)
	blocks := u.Shape().Dim(1) / hidden
	zeros := func(dims ...int) *Node { return Zeros(g, shapes.Make(u.DType(), dims...)) }
	state, states := zeros(lanes, hidden), zeros(steps, lanes, hidden)
	// carries is 1 in the cells that go on from the state of the step before, and 0 where a sequence starts.
	carries := InsertAxes(ConvertDType(s.Reaches(-int(l.direction)), u.DType()), -1)

	// σ(z) = ½·tanh(z/2) + ½, so every block is half·tanh(half·z) + 1-half, with half = 1 in the candidate: one fused operation.
	halves := slices.Repeat([]float32{0.5}, blocks)
	halves[candidate] = 1
	forward := xla.For(xla.Steps(x), l.direction, []*Node{state, state, states, states, zeros(steps, lanes, blocks, hidden)},
		append([]*Node{projected, u, carries}, highway...), func(t *Node, s, fixed []*Node) []*Node {
			carry := xla.At(fixed[2], t)
			z := Reshape(Add(xla.At(fixed[0], t), Mul(carry, MatMul(s[0], fixed[1]))), lanes, blocks, hidden)
			half := BroadcastToShape(Reshape(Const(g, halves), 1, blocks, 1), z.Shape())
			gates := Add(Mul(half, Tanh(Mul(half, z))), OneMinus(half))
			c := Add(Mul(block(gates, forgetGate), Mul(carry, s[1])), Mul(block(gates, inputGate), block(gates, candidate)))
			h := Mul(block(gates, outputGate), Tanh(c))
			if highway != nil {
				r := block(gates, highwayGate)
				h = Mul(fixed[4], Add(Mul(r, h), Mul(OneMinus(r), xla.At(fixed[3], t))))
			}
			return []*Node{h, c, xla.Put(s[2], t, h), xla.Put(s[3], t, c), xla.Put(s[4], t, gates)}
		})
	kept := p.keep(forward[2:])
	hs, cs, gates := kept[0], kept[1], kept[2]
	previous := func(x *Node) *Node { return Mul(carries, xla.Delay(x, int(l.direction))) }

	// The loop back carries what the later step asks of h and c. It leaves the gradient of each step's z, and of its xV.
	inputs, start := []*Node{projected, u}, []*Node{state, state, ZerosLike(projected)}
	if highway != nil {
		inputs, start = append(inputs, highway[0]), append(start, states)
	}
	return xla.WithGradient(hs, inputs, func(dy *Node) []*Node {
		fixed := append([]*Node{dy, gates, Tanh(cs), previous(cs), Transpose(u, 0, 1), carries}, highway...)
		backward := xla.For(xla.Steps(x), -l.direction, start, fixed, func(t *Node, s, fixed []*Node) []*Node {
			gates, tanhC, before, carry := xla.At(fixed[1], t), xla.At(fixed[2], t), xla.At(fixed[3], t), xla.At(fixed[5], t)
			i, f, o, n := block(gates, inputGate), block(gates, forgetGate), block(gates, outputGate), block(gates, candidate)
			dh := Add(s[0], xla.At(fixed[0], t))
			var dr, dShortcuts []*Node
			if highway != nil {
				r, mixed := block(gates, highwayGate), Mul(dh, fixed[7])
				dh, dr = Mul(mixed, r), []*Node{throughGate(Mul(mixed, Sub(Mul(o, tanhC), xla.At(fixed[6], t))), r)}
				dShortcuts = []*Node{xla.Put(s[3], t, Mul(mixed, OneMinus(r)))}
			}
			dc := Add(s[1], Mul(Mul(dh, o), OneMinus(Square(tanhC))))
			dz := Concatenate(append([]*Node{
				throughGate(Mul(dc, n), i), throughGate(Mul(dc, before), f), throughGate(Mul(dh, tanhC), o), Mul(Mul(dc, i), OneMinus(Square(n))),
			}, dr...), 1)
			return append([]*Node{Mul(carry, MatMul(dz, fixed[4])), Mul(carry, Mul(dc, f)), xla.Put(s[2], t, dz)}, dShortcuts...)
		})
		du := Einsum("nh,nz->hz", Reshape(previous(hs), -1, hidden), Reshape(backward[2], steps*lanes, -1))
		return append([]*Node{backward[2], du}, backward[3:]...)
	})
}

// throughGate carries a gradient back through the sigmoid whose value is gate.
func throughGate(d, gate *Node) *Node { return Mul(d, Mul(gate, OneMinus(gate))) }
