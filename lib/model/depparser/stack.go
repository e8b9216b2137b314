package depparser

import (
	"fmt"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/transition"
	"github.com/trellis/trellis/lib/xla"
)

// A stackStepper is the network of Dyer et al. (2015). It reads a state as the last hidden vectors of three LSTMs: over
// the subtrees on the stack, over the buffer from its end, and over the actions so far.
//
// Every action makes one item. SHIFT's is the front of the buffer, and an arc's is the composition
//
//	tanh([head; dependent]·U + E[action]).
//
// The item is pushed, except that arc-hybrid's LEFT-ARC puts it at the front of the buffer. The buffer's LSTM has read
// only the bare words, so an arc-hybrid state also shows that front item.
type stackStepper struct {
	system transition.Parser
	hybrid bool
	size   int
	words  nn.Encoder

	buffer, stack, history []nn.Cell
	empty, u, arcs, moves  *nn.Param
	hidden, out            nn.Affine
	activation             nn.Activation
	dropout                float64

	layout                                           nn.Layout // of the paths
	action, composes, parts, below, top, next, front nn.Input
	marks, vectors                                   nn.Input

	tokens, step, local *nn.Computation
}

const actionSize = 32

func (b builder) stack(system transition.Parser) *stackStepper {
	n, d := b.network, b.Hidden
	s := &stackStepper{system: system, hybrid: b.System == ArcHybrid, size: d, activation: b.Activation, dropout: b.Dropout}
	s.words = nn.Linear(n, "token", b.encoder(), d, nn.ReLU)
	for layer := range b.Layers {
		s.buffer = append(s.buffer, nn.NewCell(n, fmt.Sprint("buffer", layer+1), d, d, xla.Backward))
		s.stack = append(s.stack, nn.NewCell(n, fmt.Sprint("stack", layer+1), d, d, xla.Forward))
		s.history = append(s.history, nn.NewCell(n, fmt.Sprint("history", layer+1), actionSize, actionSize, xla.Forward))
	}
	s.empty, s.u = n.Param("empty", nn.Uniform(0.1), 1, 1, d), n.Param("compose.u", nn.Glorot(2*d, d), 2*d, d)
	s.arcs, s.moves = n.Param("compose.e", nn.Uniform(0.1), 1+system.Actions(), d), n.Param("moves", nn.Uniform(0.5), 1+system.Actions(), actionSize)
	state := 2*d + actionSize
	if s.hybrid {
		state += d
	}
	s.hidden, s.out = nn.NewAffine(n, "state", state, b.Top), nn.NewAffine(n, "actions", b.Top, system.Actions())

	s.tokens, s.step = n.Computation(s.read), n.Computation(s.advance)
	s.local = n.Computation(func(p *nn.Pass) []*Node {
		return []*Node{localLoss(b.Loss, Reshape(s.replay(p), -1, system.Actions()), p.Input(&s.marks))}
	})
	return s
}

func (s *stackStepper) feed(b *nn.Batch) { s.words.Feed(b) }

// read gives each word's vector and the buffer's state at it, both [1+steps, lanes, size] with the empty buffer first.
func (s *stackStepper) read(p *nn.Pass) []*Node {
	tokens := s.words.Encode(p)
	h := tokens
	for _, cell := range s.buffer {
		h = cell.Run(p, p.Sequences, h)
	}
	return []*Node{prepend(p.Weights(s.empty), tokens), prepend(p.Weights(s.empty), h)}
}

// compose makes an item of a head and a dependent, [rows, 2, size]. Where composes is 0, the item is the head itself.
func compose(pair, arc, composes, u *Node) *Node {
	head := Squeeze(Slice(pair, AxisRange(), AxisElem(0)), 1)
	composed := Tanh(Add(MatMul(Reshape(pair, pair.Shape().Dim(0), -1), u), arc))
	return Add(Mul(composes, composed), Mul(OneMinus(composes), head))
}

func (s *stackStepper) score(p *nn.Pass, stack, buffer, history, front *Node) *Node {
	state := []*Node{stack, buffer, history}
	if s.hybrid {
		state = append(state, front)
	}
	hidden := s.activation.Apply(s.hidden.Apply(p, p.Dropout(Concatenate(state, -1), s.dropout)))
	return s.out.Apply(p, p.Dropout(hidden, s.dropout))
}

// replay scores every state of a batch's paths, [2·steps, lanes, actions], in one graph.
func (s *stackStepper) replay(p *nn.Pass) *Node {
	read, action := s.read(p), p.Input(&s.action)
	items := xla.ScanLinked(read[0], p.Input(&s.parts), []*Node{nn.Pick(p.Weights(s.arcs), action), p.Input(&s.composes)}, []*Node{p.Weights(s.u)},
		func(pair *Node, inputs, weights []*Node) *Node {
			return compose(pair, inputs[0], inputs[1], weights[0])
		})
	stack, history := items, nn.Pick(p.Weights(s.moves), action)
	for layer := range s.stack {
		stack = s.stack[layer].RunStack(p, Slice(stack, AxisRange(stack.Shape().Dim(0)-action.Shape().Dim(0))), p.Input(&s.below))
		history = s.history[layer].Run(p, s.layout.Sequences(p), history)
	}
	return s.score(p, nn.Pick(stack, p.Input(&s.top)), nn.Pick(read[1], p.Input(&s.next)), history, nn.Pick(items, p.Input(&s.front)))
}

// advance is one step of replay for the items of a search, whose vectors the host has gathered in the order of
// stackSearch.gather. It gives the scores, and then the new item with each layer's h and c of the stack and of the history.
func (s *stackStepper) advance(p *nn.Pass) []*Node {
	vectors, used := p.Input(&s.vectors), 0
	take := func(size int) *Node {
		used += size
		return Slice(vectors, AxisRange(), AxisRange(used-size, used))
	}
	action, composes, pushes := p.Input(&s.action), take(1), take(1)
	made := compose(Reshape(take(2*s.size), -1, 2, s.size), nn.Pick(p.Weights(s.arcs), action), composes, p.Weights(s.u))
	kept := []*Node{made}
	run := func(cells []nn.Cell, h *Node, size int) *Node {
		for _, cell := range cells {
			var c *Node
			h, c = cell.Step(p, h, take(size), take(size))
			kept = append(kept, h, c)
		}
		return h
	}
	pushed, history := run(s.stack, made, s.size), run(s.history, nn.Pick(p.Weights(s.moves), action), actionSize)
	top, next, front, replaces := take(s.size), take(s.size), take(s.size), take(1)
	top, front = Add(top, Mul(pushes, pushed)), Add(front, Mul(replaces, made))
	return []*Node{s.score(p, top, next, history, front), Concatenate(kept, 1)}
}
