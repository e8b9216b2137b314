package loss

import (
	"math"

	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/trellis/trellis/lib/xla"
)

// smallest bounds the factors of inProducts from below. No product has more than five of them, so none underflows.
const smallest = 1e-60

// inProducts is forward-backward on exponentials, where each step is one matrix product. Each α and β is scaled to sum
// to 1. The result is NaN unless every factor was either forbidden or at least smallest, which proves it right.
//
// XLA takes some 30 ms to compile each fused operation, so the two directions share one loop and every operation
// around it: axis 1 of the arrays is the direction, and the backward half runs on the reversed grid.
func (c Chain) inProducts(emissions, transitions *Node) (e expectations) {
	g, tags := emissions.Graph(), emissions.Shape().Dim(2)
	top, topMove := ReduceAndKeep(emissions, ReduceMax, 2), ReduceAllMax(transitions)
	emit, move := Exp(Sub(emissions, top)), Exp(Sub(transitions, topMove))
	follows := c.Reaches(-1)
	both := func(forward, backward *Node) *Node { return Stack([]*Node{forward, Reverse(backward, 0)}, 1) }
	half := func(x *Node, direction int) *Node { return Squeeze(Slice(x, AxisRange(), AxisElem(direction)), 1) }
	total := func(x *Node) *Node { return ReduceAndKeep(x, ReduceSum, x.Rank()-1) }
	where := func(condition, x *Node) *Node { return Where(condition, x, ZerosLike(x)) }

	// reach is the weight that comes to each tag from the words on one side: 1 where there are none.
	emits := both(emit, emit)
	first := Ones(g, shapes.Make(emits.DType(), emits.Shape().Dimensions[1:]...))
	fixed := []*Node{emits, Stack([]*Node{move, Transpose(move, 0, 1)}, 0), both(follows, c.Reaches(1))}
	reach := xla.For(xla.Steps(emit), xla.Forward, []*Node{first, ZerosLike(emits)}, fixed, func(t *Node, s, fixed []*Node) []*Node {
		reach := Where(xla.At(fixed[2], t), Einsum("dlf,dft->dlt", s[0], fixed[1]), OnesLike(s[0]))
		weight := Mul(reach, xla.At(fixed[0], t))
		return []*Node{Div(weight, total(weight)), xla.Put(s[1], t, reach)}
	})[1]
	weights := Mul(reach, emits)
	scales := total(weights)
	weights = Div(weights, scales)
	alpha, beta := half(weights, 0), Reverse(half(weights, 1), 0)
	joint := Mul(half(reach, 0), beta)
	z := total(joint)

	// Each tiny factor counts as a fault.
	tiny := func(factor, allowed *Node) *Node {
		return ReduceAllMax(ConvertDType(And(allowed, LessThan(factor, Scalar(g, factor.DType(), smallest))), factor.DType()))
	}
	faults := Add(Add(tiny(emit, IsFinite(emissions)), tiny(move, IsFinite(transitions))), tiny(weights, GreaterThan(weights, ZerosLike(weights))))
	spoil := Where(GreaterThan(faults, ZerosLike(faults)), Scalar(g, faults.DType(), math.NaN()), ZerosLike(faults))

	perWord := Add(Add(Log(half(scales, 0)), top), where(follows, BroadcastToShape(topMove, top.Shape())))
	e.logZ = Add(spoil, ReduceAllSum(where(c.Filled(), perWord)))
	e.tags = Add(spoil, where(c.Filled(), Div(joint, z)))
	e.moves = Mul(move, Einsum("nf,nt->ft", Reshape(xla.Delay(alpha, 1), -1, tags), Reshape(where(follows, Div(beta, z)), -1, tags)))
	return e
}
