package xla

import (
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"
)

// GoMLX differentiates a matrix product as a broadcast, a product and a sum, which XLA carries out
// word for word, some 20 times slower. It has no gradient at all for Reverse and Pad.
func init() {
	VJPRegistration[NodeTypeDotGeneral] = func(node *Node, v []*Node, _ shapes.Shape) []*Node {
		left, right := factorOf(node, 0, "lhs"), factorOf(node, 1, "rhs")
		shared := len(left.batch)
		return []*Node{left.gradient(v[0], right, shared+len(left.free)), right.gradient(v[0], left, shared)}
	}
	VJPRegistration[NodeTypeReverse] = func(node *Node, v []*Node, _ shapes.Shape) []*Node {
		return []*Node{Reverse(v[0], axesOf(node, "axes")...)}
	}
	VJPRegistration[NodeTypePad] = padGradient
}

// A factor is one side of a DotGeneral. The product's axes are the batch axes, then each side's free ones.
type factor struct {
	x                       *Node
	batch, free, contracted []int
}

func factorOf(node *Node, input int, side string) factor {
	f := factor{x: node.Inputs()[input], batch: axesOf(node, side+"BatchAxes"), contracted: axesOf(node, side+"ContractingAxes")}
	for axis := range f.x.Rank() {
		if !slices.Contains(f.batch, axis) && !slices.Contains(f.contracted, axis) {
			f.free = append(f.free, axis)
		}
	}
	return f
}

// gradient contracts v, the product's gradient, with the other factor, whose free axes start at otherAt in v.
func (f factor) gradient(v *Node, other factor, otherAt int) *Node {
	d := DotGeneral(v, run(otherAt, len(other.free)), run(0, len(f.batch)), other.x, other.free, other.batch)
	order := slices.Concat(f.batch, f.free) // which of f's axes each axis of d is
	for _, axis := range slices.Sorted(slices.Values(other.contracted)) {
		order = append(order, f.contracted[slices.Index(other.contracted, axis)])
	}
	back := make([]int, len(order))
	for i, axis := range order {
		back[axis] = i
	}
	return TransposeAllAxes(d, back...)
}

// run is from, from+1, and so on: n numbers.
func run(from, n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = from + i
	}
	return numbers
}

// padGradient undoes the edges with the opposite padding, and the interior with a stride.
func padGradient(node *Node, v []*Node, _ shapes.Shape) []*Node {
	edges := make([]PadAxis, node.Rank())
	strides := slices.Repeat([]SliceAxisSpec{AxisRange()}, node.Rank())
	for axis, pad := range paddingOf(node) {
		edges[axis] = PadAxis{Start: -pad.Start, End: -pad.End}
		strides[axis] = AxisRange().Stride(pad.Interior + 1)
	}
	dx := Slice(Pad(v[0], ScalarZero(node.Graph(), node.DType()), edges...), strides...)
	return []*Node{dx, Sub(ReduceAllSum(v[0]), ReduceAllSum(dx))}
}

// WithGradient returns y, whose gradient with respect to inputs is what backward makes of y's own.
//
// GoMLX offers a custom gradient only for an identity of one input. So each input is tied to y through one
// element that is never selected; y's hook runs first and leaves the gradients for theirs.
func WithGradient(y *Node, inputs []*Node, backward func(dy *Node) []*Node) *Node {
	var gradients []*Node
	tied := StopGradient(y)
	for i, x := range inputs {
		tap := IdentityWithCustomGradient(x, func(_, _ *Node) *Node { return gradients[i] })
		element := ConvertDType(Reshape(Slice(Reshape(tap, -1), AxisElem(0))), y.DType())
		tied = Add(tied, Where(Const(x.Graph(), false), element, ZerosLike(element)))
	}
	return IdentityWithCustomGradient(tied, func(_, dy *Node) *Node {
		gradients = backward(dy)
		return dy
	})
}
