package xla

import (
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"
)

// A Matrix is weights that every step of a recurrence reads.
type Matrix struct {
	Weights    *Node
	transposed *Node // in the loop back, where XLA would otherwise transpose the weights again at every step
}

// Times is xW, for x of [lanes, inputs].
func (m Matrix) Times(x *Node) *Node {
	if m.transposed == nil {
		return Affine(x, m.Weights, nil)
	}
	return WithGradient(MatMul(x, m.Weights), []*Node{x}, func(dy *Node) []*Node { return []*Node{MatMul(dy, m.transposed)} })
}

// matrices pairs weights with their transposes, if there are any.
func matrices(weights, transposed []*Node) []Matrix {
	all := make([]Matrix, len(weights))
	for i := range all {
		all[i].Weights = weights[i]
	}
	for i := range transposed {
		all[i].transposed = transposed[i]
	}
	return all
}

// A LinkedStep maps the rows that a step reads, [lanes, reads, width], and its slices of the inputs to its own rows, [lanes, width].
// It takes any number of lanes, and treats each alone. As in For, it may use no other node.
type LinkedStep func(read *Node, inputs []*Node, weights []Matrix) *Node

// ScanLinked is a differentiable recurrence in which a step may read any earlier results, as a stack does after a pop.
//
// The history is [k+steps, lanes, width]: the k slices of initial, and then the result of each step, which ScanLinked
// returns whole. links is int32 [steps, lanes, reads], and each link is a row of the history, slice·lanes + lane, that is
// earlier than its step's own. The inputs are floats, [steps, lanes, …].
func ScanLinked(initial, links *Node, inputs, weights []*Node, step LinkedStep) *Node {
	s := linkedScan{
		first: initial.Shape().Dim(0), lanes: initial.Shape().Dim(1), width: initial.Shape().Dim(2),
		links: InsertAxes(StopGradient(links), -1), inputs: inputs, weights: weights, step: step,
	}
	history := s.forward(initial)
	return WithGradient(Reshape(history, -1, s.lanes, s.width), slices.Concat([]*Node{initial}, inputs, weights), func(dy *Node) []*Node {
		reads := StopGradient(Gather(history, s.links))
		dHistory := s.backward(reads, Reshape(dy, -1, s.width))
		dInitial := Slice(dHistory, AxisRange(0, s.first*s.lanes))
		dSteps := Slice(dHistory, AxisRange(s.first*s.lanes))
		return append([]*Node{ReshapeWithShape(dInitial, initial.Shape())}, s.otherGradients(reads, dSteps)...)
	})
}

// In a linkedScan the history is flat, [rows, width], so that XLA updates it in place.
type linkedScan struct {
	first, lanes, width int // first is the number of initial slices
	links               *Node
	inputs, weights     []*Node
	step                LinkedStep
}

// rowsOf gives the corner of the history at which step t writes.
func (s linkedScan) rowsOf(t *Node) []*Node {
	return corner(MulScalar(AddScalar(t, s.first), s.lanes), 2)
}

// forward gives the history.
func (s linkedScan) forward(initial *Node) *Node {
	unwritten := BroadcastPrefix(ZerosLike(At(initial, Const(initial.Graph(), int32(0)))), s.links.Shape().Dim(0))
	history := Reshape(Concatenate([]*Node{initial, unwritten}, 0), -1, s.width)
	fixed := slices.Concat([]*Node{s.links}, s.inputs, s.weights)
	return For(Steps(s.links), Forward, []*Node{history}, fixed, func(t *Node, state, fixed []*Node) []*Node {
		read := Gather(state[0], At(fixed[0], t))
		inputs := fixed[1:][:len(s.inputs)]
		weights := fixed[1+len(s.inputs):]
		return []*Node{DynamicUpdateSlice(state[0], s.step(read, row(inputs, t), matrices(weights, nil)), s.rowsOf(t))}
	})[0]
}

// backward completes the gradient of the history. A step's own is complete once all later steps have added theirs.
func (s linkedScan) backward(reads, dHistory *Node) *Node {
	fixed := slices.Concat([]*Node{s.links, reads}, s.inputs, s.weights)
	for _, w := range s.weights {
		fixed = append(fixed, Transpose(w, 0, 1))
	}
	return For(Steps(s.links), Backward, []*Node{dHistory}, fixed, func(t *Node, state, fixed []*Node) []*Node {
		read := At(fixed[1], t)
		inputs := fixed[2:][:len(s.inputs)]
		both := fixed[2+len(s.inputs):]
		written := s.step(read, row(inputs, t), matrices(both[:len(s.weights)], both[len(s.weights):]))
		upstream := StopGradient(DynamicSlice(state[0], s.rowsOf(t), []int{s.lanes, s.width}))
		dRead := Gradient(ReduceAllSum(Mul(written, upstream)), read)[0]
		return []*Node{AddRows(state[0], At(fixed[0], t), dRead)}
	})[0]
}

// otherGradients gives those of the inputs and the weights. They need no order, so all the steps are taken at once,
// as so many more lanes.
func (s linkedScan) otherGradients(reads, dSteps *Node) []*Node {
	var sources, inputs []*Node
	for _, x := range slices.Concat(s.inputs, s.weights) {
		sources = append(sources, Identity(StopGradient(x)))
	}
	for _, x := range sources[:len(s.inputs)] {
		inputs = append(inputs, asLanes(x))
	}
	written := s.step(asLanes(reads), inputs, matrices(sources[len(s.inputs):], nil))
	return Gradient(ReduceAllSum(Mul(written, StopGradient(dSteps))), sources...)
}

// asLanes turns [steps, lanes, …] into [steps·lanes, …].
func asLanes(x *Node) *Node {
	return Reshape(x, append([]int{-1}, x.Shape().Dimensions[2:]...)...)
}
