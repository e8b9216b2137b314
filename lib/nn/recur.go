package nn

import (
	"fmt"

	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/trellis/trellis/lib/xla"
)

// Recur runs a recurrence over each sentence, in one direction, and gives the state at each word, [steps, lanes, size]:
//
//	state ← step(x[i], state),  from a state of zeros.
//
// x is [steps, lanes, inputs]. step sees one step of every lane, x as [lanes, inputs] and state as [lanes, size], and is
// differentiated for you. It may use weights and dropout through its own Pass, and no node from outside.
// A dropout mask is the same at every step.
func (p *Pass) Recur(direction xla.Direction, x *Node, size int, step func(p *Pass, x, state *Node) *Node) *Node {
	lanes := x.Shape().Dim(1)
	zeros := Zeros(x.Graph(), shapes.Make(x.DType(), lanes, size))

	// A loop reads only what it is handed. So a trial step outside the loop finds the weights and masks to hand it.
	trial := *p
	trial.step = &stepReads{trial: true}
	next := step(&trial, Squeeze(Slice(x, AxisElem(0)), 0), zeros)
	if !next.Shape().Equal(zeros.Shape()) {
		panic(fmt.Sprintf("the step gives a state of shape %v, and was given one of %v", next.Shape(), zeros.Shape()))
	}
	p.masks = trial.masks

	// goesOn is 0 where a sentence starts, which clears the state of the sentence before it in its lane.
	goesOn := InsertAxes(ConvertDType(p.Reaches(-int(direction)), x.DType()), -1)
	return xla.Scan(direction, zeros, []*Node{x, goesOn}, trial.step.nodes, func(state *Node, inputs, handed []*Node) *Node {
		inner := *p
		inner.step = &stepReads{nodes: handed}
		return step(&inner, inputs[0], Mul(state, inputs[1]))
	})
}

// stepReads are the nodes that a step function reads through its Pass, in the order in which it asks for them.
type stepReads struct {
	trial bool
	nodes []*Node
}

// read notes a node in the trial step, and gives the loop's copy of it in any other.
func (s *stepReads) read(outside func() *Node) *Node {
	if s.trial {
		s.nodes = append(s.nodes, outside())
		return s.nodes[len(s.nodes)-1]
	}
	node := s.nodes[0]
	s.nodes = s.nodes[1:]
	return node
}
