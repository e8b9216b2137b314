package xla

import (
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"
)

// ScanLinked is a differentiable recurrence in which a step may read any earlier results, as a stack does after a pop.
//
// The history is [k+steps, lanes, width]: the k slices of initial, and then the result of each step, which ScanLinked
// returns whole. links is int32 [steps, lanes, reads], and each link is a row of the history, slice·lanes + lane, that is
// earlier than its step's own. step maps those rows, [lanes, reads, width], to its slice. The rest is as in Scan.
func ScanLinked(initial, links *Node, inputs, weights []*Node, step func(read *Node, inputs, weights []*Node) *Node) *Node {
	n, k, first := Steps(links), len(inputs), initial.Shape().Dim(0)
	lanes, width := initial.Shape().Dim(1), initial.Shape().Dim(2)
	// Inside the loops the history is flat, [rows, width], so that XLA updates it in place.
	slice := func(t *Node) []*Node { return corner(MulScalar(AddScalar(t, first), lanes), 2) }
	links = InsertAxes(StopGradient(links), -1)
	rest := BroadcastPrefix(ZerosLike(At(initial, Const(n.Graph(), int32(0)))), links.Shape().Dim(0))
	given := slices.Concat(inputs, weights)
	history := For(n, Forward, []*Node{Reshape(Concatenate([]*Node{initial, rest}, 0), -1, width)}, append([]*Node{links}, given...),
		func(t *Node, s, fixed []*Node) []*Node {
			next := step(Gather(s[0], At(fixed[0], t)), row(fixed[1:1+k], t), fixed[1+k:])
			return []*Node{DynamicUpdateSlice(s[0], next, slice(t))}
		})[0]

	// The loop back holds the gradient of the whole history. A step's own is complete once all later steps have added theirs.
	return WithGradient(Reshape(history, -1, lanes, width), append([]*Node{initial}, given...), func(dy *Node) []*Node {
		sums := []*Node{Reshape(dy, -1, width)}
		for _, x := range given {
			sums = append(sums, ZerosLike(x))
		}
		sums = For(n, Backward, sums, append([]*Node{links, Gather(history, links)}, given...), func(t *Node, sums, fixed []*Node) []*Node {
			read, xs, ws := At(fixed[1], t), row(fixed[2:2+k], t), fixed[2+k:]
			upstream := StopGradient(DynamicSlice(sums[0], slice(t), []int{lanes, width}))
			d := Gradient(ReduceAllSum(Mul(step(read, xs, ws), upstream)), slices.Concat([]*Node{read}, xs, ws)...)
			d[0] = AddRows(sums[0], At(fixed[0], t), d[0])
			return accumulate(sums, d, t, k)
		})
		sums[0] = Reshape(Slice(sums[0], AxisRange(0, first*lanes)), first, lanes, width)
		return sums
	})
}
