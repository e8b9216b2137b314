package xla

import (
	"fmt"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"
)

// A Direction is the order in which a loop visits its steps.
type Direction int

// The two directions. Each is what it adds to the step's index.
const (
	Forward  Direction = 1
	Backward Direction = -1
)

// For runs body for each t from 0 to n-1, or from n-1 down to 0, as one XLA loop, and returns the last state.
// n is an int32 scalar, which may be computed. body returns the next state. It may use no node from outside:
// what it only reads goes in fixed. The loop has no gradient; see Scan and WithGradient.
func For(n *Node, direction Direction, state, fixed []*Node, body func(t *Node, state, fixed []*Node) []*Node) []*Node {
	g := n.Graph()
	// The counter always rises from 0 while it is less than n. Only then can XLA count the trips beforehand,
	// and so spare a GPU's host from waiting at each one.
	carried := slices.Concat([]*Node{Const(g, int32(0))}, state, fixed, []*Node{n})
	parameters := func(g *Graph) []*Node {
		nodes := make([]*Node, len(carried))
		for i, x := range carried {
			nodes[i] = Parameter(g, fmt.Sprint("carried", i), x.Shape())
		}
		return nodes
	}
	more := closure(g, func(g *Graph) []*Node {
		p := parameters(g)
		return []*Node{LessThan(p[0], p[len(p)-1])}
	})
	step := closure(g, func(g *Graph) []*Node {
		p := parameters(g)
		rest := p[1+len(state):]
		t := p[0]
		if direction == Backward {
			t = Sub(AddScalar(p[len(p)-1], -1), t)
		}
		next := body(t, p[1:1+len(state)], rest[:len(fixed)])
		return slices.Concat([]*Node{AddScalar(p[0], 1)}, next, rest)
	})
	return While(more, step, carried...)[1 : 1+len(state)]
}

// Steps is the length of x's first axis, as For takes it.
func Steps(x *Node) *Node { return Const(x.Graph(), int32(x.Shape().Dim(0))) }

// At is x[t].
func At(x, t *Node) *Node {
	rest := x.Shape().Dimensions[1:]
	return Reshape(DynamicSlice(x, corner(t, x.Rank()), append([]int{1}, rest...)), rest...)
}

// Put is x with x[t] replaced by value.
func Put(x, t, value *Node) *Node {
	return DynamicUpdateSlice(x, InsertAxes(value, 0), corner(t, x.Rank()))
}

func corner(t *Node, rank int) []*Node {
	return append([]*Node{t}, slices.Repeat([]*Node{ScalarZero(t.Graph(), dtypes.Int32)}, rank-1)...)
}

// Delay moves x by some steps along its first axis, towards the end if positive, and fills the gap with zeros.
func Delay(x *Node, steps int) *Node {
	n := x.Shape().Dim(0)
	if steps == 0 {
		return x
	}
	if max(steps, -steps) >= n {
		return ZerosLike(x)
	}
	gap := Zeros(x.Graph(), shapes.Make(x.DType(), append([]int{max(steps, -steps)}, x.Shape().Dimensions[1:]...)...))
	if steps > 0 {
		return Concatenate([]*Node{gap, Slice(x, AxisRange(0, n-steps))}, 0)
	}
	return Concatenate([]*Node{Slice(x, AxisRange(-steps, n)), gap}, 0)
}

// Scan is a differentiable recurrence: carry = step(carry, inputs[t], weights) for each t in turn. It returns the carry
// after every step, stacked like the inputs. Inputs and weights are floats, and as in For, step may use no other node.
// The gradient is a second loop the other way, in which GoMLX differentiates step.
func Scan(direction Direction, initial *Node, inputs, weights []*Node, step func(carry *Node, inputs, weights []*Node) *Node) *Node {
	n, k := Steps(inputs[0]), len(inputs)
	stack := BroadcastPrefix(ZerosLike(initial), inputs[0].Shape().Dim(0))
	read := slices.Concat(inputs, weights)
	forward := For(n, direction, []*Node{initial, stack, stack}, read, func(t *Node, s, read []*Node) []*Node {
		next := step(s[0], row(read[:k], t), read[k:])
		return []*Node{next, Put(s[1], t, s[0]), Put(s[2], t, next)}
	})
	before, after := forward[1], forward[2]

	sources := append([]*Node{initial}, read...)
	return WithGradient(after, sources, func(dy *Node) []*Node {
		zeros := make([]*Node, len(sources))
		for i, x := range sources {
			zeros[i] = ZerosLike(x)
		}
		return For(n, -direction, zeros, append([]*Node{dy, before}, read...), func(t *Node, sums, read []*Node) []*Node {
			carry, xs, ws := At(read[1], t), row(read[2:2+k], t), read[2+k:]
			upstream := StopGradient(Add(sums[0], At(read[0], t)))
			d := Gradient(ReduceAllSum(Mul(step(carry, xs, ws), upstream)), slices.Concat([]*Node{carry}, xs, ws)...)
			return accumulate(sums, d, t, k)
		})
	})
}

// row is each x at step t.
func row(xs []*Node, t *Node) []*Node {
	values := make([]*Node, len(xs))
	for i, x := range xs {
		values[i] = At(x, t)
	}
	return values
}

// accumulate joins step t's gradients, d, to those so far. After the first, which stays, come k inputs and then the weights.
func accumulate(sums, d []*Node, t *Node, k int) []*Node {
	for i := 1; i < len(d); i++ {
		if i <= k {
			d[i] = Put(sums[i], t, d[i])
		} else {
			d[i] = Add(sums[i], d[i])
		}
	}
	return d
}
