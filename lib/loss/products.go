package loss

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/xla"
)

// smallest bounds the factors of inProducts from below. No product has more than five of them, so none underflows.
const smallest = 1e-60

// inProducts is forward-backward on exponentials, where each step is one matrix product: some ten times faster than
// inLogSpace. Each α and β is scaled to sum to 1. safe says that every factor was either forbidden or
// at least smallest, and so that the result is right.
func (c Chain) inProducts(emissions, transitions *Node) (e expectations, safe *Node) {
	tags := emissions.Shape().Dim(2)
	top, topMove := ReduceAndKeep(emissions, ReduceMax, 2), ReduceAllMax(transitions)
	emit, move := Exp(Sub(emissions, top)), Exp(Sub(transitions, topMove))
	follows := c.Reaches(-1)
	arriving := sweep(xla.Forward, emit, move, follows)
	leaving := sweep(xla.Backward, emit, Transpose(move, 0, 1), c.Reaches(1))

	total := func(x *Node) *Node { return ReduceAndKeep(x, ReduceSum, 2) }
	where := func(condition, x *Node) *Node { return Where(condition, x, ZerosLike(x)) }
	alpha, beta := Mul(arriving, emit), Mul(leaving, emit)
	scale, both := total(alpha), Mul(arriving, beta)
	z := total(both)
	alpha = Div(alpha, scale)

	e.logZ = ReduceAllSum(Add(where(c.Filled(), Add(Log(scale), top)), where(follows, BroadcastToShape(topMove, top.Shape()))))
	e.tags = where(c.Filled(), Div(both, z))
	e.moves = Mul(move, Einsum("nf,nt->ft", Reshape(xla.Delay(alpha, 1), -1, tags), Reshape(where(follows, Div(beta, z)), -1, tags)))

	least := func(factor, allowed *Node) *Node { return ReduceAllMin(Where(allowed, factor, OnesLike(factor))) }
	positive := func(x *Node) *Node { return GreaterThan(x, ZerosLike(x)) }
	lowest := Min(least(emit, IsFinite(emissions)), least(move, IsFinite(transitions)))
	lowest = Min(lowest, Min(least(alpha, positive(alpha)), least(Div(beta, total(beta)), positive(beta))))
	return e, And(IsFinite(e.logZ), GreaterThan(lowest, Scalar(lowest.Graph(), lowest.DType(), smallest)))
}

// sweep gives each cell the weight that reaches each of its tags from the words on one side: 1 where there are none.
func sweep(direction xla.Direction, emit, move, continues *Node) *Node {
	first := OnesLike(Squeeze(Slice(emit, AxisElem(0)), 0))
	return xla.For(xla.Steps(emit), direction, []*Node{first, ZerosLike(emit)}, []*Node{emit, move, continues},
		func(t *Node, s, fixed []*Node) []*Node {
			reach := Where(xla.At(fixed[2], t), MatMul(s[0], fixed[1]), OnesLike(s[0]))
			weight := Mul(reach, xla.At(fixed[0], t))
			return []*Node{Div(weight, ReduceAndKeep(weight, ReduceSum, 1)), xla.Put(s[1], t, reach)}
		})[1]
}
