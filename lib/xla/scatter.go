package xla

import (
	"slices"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"
)

// A GPU adds up the updates of a scatter in any order, so the sums differ from run to run. Told to be deterministic,
// XLA takes one update at a time, with a kernel for each. So on a GPU, the updates of one row are summed by matrix products.

const (
	largestOneHot = 1 << 24 // numbers
	scatterLot    = 1024    // updates
)

// AddRows is ScatterSum: it adds updates[i] to table[indices[i]], for int32 indices of shape [n..., axes].
// An index outside the table adds nothing. The updates must be finite.
func AddRows(table, indices, updates *Node) *Node {
	if gpu.Load() == nil {
		return ScatterSum(table, indices, updates, false, false)
	}
	dims := table.Shape().Dimensions
	rows := rowNumbers(StopGradient(indices), dims)
	flat := Reshape(updates, rows.Shape().Size(), -1)
	sums := Reshape(table, -1, flat.Shape().Dim(1))
	if sums.Shape().Dim(0)*rows.Shape().Size() <= largestOneHot {
		all := Iota(table.Graph(), shapes.Make(dtypes.Int32, sums.Shape().Dim(0)), 0)
		return Reshape(Add(sums, MatMul(ConvertDType(matches(all, rows), flat.DType()), flat)), dims...)
	}
	return Reshape(WithGradient(addInLots(sums, rows, flat), []*Node{sums, flat}, func(dy *Node) []*Node {
		return []*Node{dy, Where(GreaterOrEqual(rows, ZerosLike(rows)), Gather(dy, InsertAxes(rows, -1)), ZerosLike(flat))}
	}), dims...)
}

// rowNumbers turns indices into the first axes of an array into one row-major number each, [n], or -1 if it is outside.
func rowNumbers(indices *Node, dims []int) *Node {
	g := indices.Graph()
	axes := indices.Shape().Dim(-1)
	indices = Reshape(ConvertDType(indices, dtypes.Int32), -1, axes)
	rows := Zeros(g, shapes.Make(dtypes.Int32, indices.Shape().Dim(0)))
	inside := Equal(rows, rows)
	for axis := range axes {
		index := Reshape(Slice(indices, AxisRange(), AxisElem(axis)), -1)
		length := Const(g, int32(dims[axis]))
		rows = Add(Mul(rows, length), index)
		inside = And(inside, And(GreaterOrEqual(index, ZerosLike(index)), LessThan(index, length)))
	}
	return Where(inside, rows, Const(g, int32(-1)))
}

// matches is true, [len(a), len(b)], where a[i] = b[j].
func matches(a, b *Node) *Node { return Equal(InsertAxes(a, 1), InsertAxes(b, 0)) }

// addInLots takes time in proportion to the updates, however many rows the table has.
func addInLots(table, rows, updates *Node) *Node {
	g := table.Graph()
	lots := (rows.Shape().Size() + scatterLot - 1) / scatterLot
	padding := PadAxis{End: lots*scatterLot - rows.Shape().Size()}
	rows = Reshape(Pad(rows, Const(g, int32(-1)), padding), lots, scatterLot)
	updates = Reshape(Pad(updates, ScalarZero(g, updates.DType()), padding, PadAxis{}), lots, scatterLot, -1)
	if g.IsMainFunc() {
		return For(Steps(rows), Forward, []*Node{table}, []*Node{rows, updates}, func(t *Node, s, fixed []*Node) []*Node {
			return []*Node{addLot(s[0], At(fixed[0], t), At(fixed[1], t))}
		})[0]
	}
	for lot := range lots { // GoMLX cannot put a loop inside another.
		t := Const(g, int32(lot))
		table = addLot(table, At(rows, t), At(updates, t))
	}
	return table
}

// addLot gives the first update of each row the sum of them all, and sends the others to distinct places outside the table.
func addLot(table, rows, updates *Node) *Node {
	g := table.Graph()
	same := matches(rows, rows)
	places := Iota(g, rows.Shape(), 0)
	first := ReduceMin(Where(same, BroadcastPrefix(places, scatterLot), Const(g, int32(scatterLot))), 1)
	counts := And(Equal(first, places), GreaterOrEqual(rows, ZerosLike(rows)))
	targets := Where(counts, rows, AddScalar(places, table.Shape().Dim(0)))
	sums := MatMul(ConvertDType(same, table.DType()), updates)
	return ScatterSum(table, InsertAxes(targets, -1), sums, false, true)
}

// The gradient of Gather is such a scatter too.
func init() {
	usual := VJPRegistration[NodeTypeGather]
	VJPRegistration[NodeTypeGather] = func(node *Node, v []*Node, shape shapes.Shape) []*Node {
		if gpu.Load() == nil || !takesWholeRows(node) {
			return usual(node, v, shape)
		}
		return []*Node{AddRows(ZerosLike(node.Inputs()[0]), node.Inputs()[1], v[0]), nil}
	}
}

// takesWholeRows tells a Gather from a GatherSlices.
func takesWholeRows(node *Node) bool {
	indexed := axesOf(node, "collapsedSliceAxes")
	n := len(indexed)
	return n > 0 && slices.Equal(indexed, run(0, n)) && slices.Equal(axesOf(node, "startIndexMap"), indexed) &&
		slices.Equal(axesOf(node, "sliceSizes")[n:], node.Inputs()[0].Shape().Dimensions[n:])
}
