package scorer

import (
	"fmt"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/transition"
	"github.com/trellis/trellis/lib/xla"
)

// StackLSTM is the network of Dyer et al. (2015). It reads a parser's state as the last hidden vectors of three LSTMs:
// over the subtrees on the stack, over the buffer from its end, and over the actions so far.
//
// Every action makes one item. SHIFT's is the front of the buffer, and an arc's is the composition
//
//	tanh([head; dependent]·U + E[action]).
//
// The item is pushed, except that arc-hybrid's LEFT-ARC puts it at the front of the buffer. The buffer's LSTM has read
// only the bare words, so an arc-hybrid state also shows that front item.
type StackLSTM struct {
	Hidden     int           `min:"1" max:"8192" help:"units in the LSTMs of the stack and of the buffer"`
	Layers     int           `min:"1" max:"32" help:"layers of each LSTM"`
	Top        int           `min:"1" max:"8192" help:"units in the scorer's hidden layer"`
	Activation nn.Activation `of:"relu tanh hardtanh cube" help:"of hidden layers that are not recurrent"`
	Dropout    float64       `min:"0" max:"0.99" help:"on the output of each hidden layer"`
}

// UsualStackLSTM is the network at the sizes of a profile.
func UsualStackLSTM(p model.Profile) StackLSTM {
	return StackLSTM{Hidden: model.Pick(p, 64, 128, 100), Layers: model.Pick(p, 1, 1, 2), Top: 200, Activation: nn.ReLUActivation, Dropout: 0.15}
}

func init() { model.Register("stack", UsualStackLSTM(model.Standard)) }

type stackStepper struct {
	StackLSTM
	system transition.Parser
	hybrid bool
	words  nn.Encoder

	buffer, stack, history []nn.Cell
	empty, u, arcs, moves  *nn.Param
	hidden, out            nn.Affine

	layout                                           nn.Layout // of the paths
	action, composes, parts, below, top, next, front nn.Input
	marks, vectors                                   nn.Input

	tokens, step, local *nn.Computation
}

const actionSize = 32

// Build declares the LSTMs and the composition.
func (c StackLSTM) Build(b *model.Builder, encoder model.Encoder, parser Parser) Stepper {
	d := c.Hidden
	s := &stackStepper{StackLSTM: c, system: parser.Parser}
	_, s.hybrid = parser.Parser.(*transition.ArcHybrid)
	s.words = nn.Linear(b.Network, "token", b.Encoder(encoder), d, nn.ReLU)
	for layer := range c.Layers {
		s.buffer = append(s.buffer, nn.NewCell(b.Network, fmt.Sprint("buffer", layer+1), d, d, xla.Backward))
		s.stack = append(s.stack, nn.NewCell(b.Network, fmt.Sprint("stack", layer+1), d, d, xla.Forward))
		s.history = append(s.history, nn.NewCell(b.Network, fmt.Sprint("history", layer+1), actionSize, actionSize, xla.Forward))
	}
	s.empty = b.Param("empty", nn.Uniform(0.1), 1, 1, d)
	s.u = b.Param("compose.u", nn.Glorot(2*d, d), 2*d, d)
	s.arcs = b.Param("compose.e", nn.Uniform(0.1), 1+parser.Actions(), d)
	s.moves = b.Param("moves", nn.Uniform(0.5), 1+parser.Actions(), actionSize)
	state := 2*d + actionSize
	if s.hybrid {
		state += d
	}
	s.hidden = nn.NewAffine(b.Network, "state", state, c.Top)
	s.out = nn.NewAffine(b.Network, "actions", c.Top, parser.Actions())

	s.tokens = b.Computation(s.read)
	s.step = b.Computation(s.advance)
	s.local = b.Compute(func(p *nn.Pass) *Node {
		return parser.LocalLoss(Reshape(s.replay(p), -1, parser.Actions()), p.Input(&s.marks))
	})
	return s
}

func (s *stackStepper) Feed(b *nn.Batch) { s.words.Feed(b) }

// read gives each word's vector and the buffer's state at it, both [1+steps, lanes, size] with the empty buffer first.
func (s *stackStepper) read(p *nn.Pass) []*Node {
	tokens := s.words.Encode(p)
	h := tokens
	for _, cell := range s.buffer {
		h = cell.Run(p, p.Sequences, h)
	}
	return []*Node{Prepend(p.Weights(s.empty), tokens), Prepend(p.Weights(s.empty), h)}
}

// compose makes an item of a head and a dependent, [rows, 2, size]. Where composes is 0, the item is the head itself.
func compose(pair, arc, composes *Node, u xla.Matrix) *Node {
	head := Squeeze(Slice(pair, AxisRange(), AxisElem(0)), 1)
	composed := Tanh(Add(u.Times(Reshape(pair, pair.Shape().Dim(0), -1)), arc))
	return Add(Mul(composes, composed), Mul(OneMinus(composes), head))
}

func (s *stackStepper) score(p *nn.Pass, stack, buffer, history, front *Node) *Node {
	state := []*Node{stack, buffer, history}
	if s.hybrid {
		state = append(state, front)
	}
	hidden := s.Activation.Apply(s.hidden.Apply(p, p.Dropout(Concatenate(state, -1), s.Dropout)))
	return s.out.Apply(p, p.Dropout(hidden, s.Dropout))
}

// replay scores every state of a batch's paths, [2·steps, lanes, actions], in one graph.
func (s *stackStepper) replay(p *nn.Pass) *Node {
	read := s.read(p)
	action := p.Input(&s.action)
	inputs := []*Node{nn.Pick(p.Weights(s.arcs), action), p.Input(&s.composes)}
	items := xla.ScanLinked(read[0], p.Input(&s.parts), inputs, []*Node{p.Weights(s.u)}, func(pair *Node, inputs []*Node, weights []xla.Matrix) *Node {
		return compose(pair, inputs[0], inputs[1], weights[0])
	})
	stack := items
	history := nn.Pick(p.Weights(s.moves), action)
	for layer := range s.stack {
		pushed := Slice(stack, AxisRange(stack.Shape().Dim(0)-action.Shape().Dim(0)))
		stack = s.stack[layer].RunStack(p, pushed, p.Input(&s.below))
		history = s.history[layer].Run(p, s.layout.Sequences(p), history)
	}
	return s.score(p, nn.Pick(stack, p.Input(&s.top)), nn.Pick(read[1], p.Input(&s.next)), history, nn.Pick(items, p.Input(&s.front)))
}

// advance is one step of replay for the states of a search, whose vectors the host has gathered in the order of
// stackSearch.gather. It gives the scores, and then the new item with each layer's h and c of the stack and of the history.
func (s *stackStepper) advance(p *nn.Pass) []*Node {
	vectors := p.Input(&s.vectors)
	used := 0
	take := func(size int) *Node {
		used += size
		return nn.Columns(vectors, used-size, used)
	}
	action := p.Input(&s.action)
	composes := take(1)
	pushes := take(1)
	made := compose(Reshape(take(2*s.Hidden), -1, 2, s.Hidden), nn.Pick(p.Weights(s.arcs), action), composes, xla.Matrix{Weights: p.Weights(s.u)})
	kept := []*Node{made}
	run := func(cells []nn.Cell, h *Node, size int) *Node {
		for _, cell := range cells {
			var c *Node
			h, c = cell.Step(p, h, take(size), take(size))
			kept = append(kept, h, c)
		}
		return h
	}
	pushed := run(s.stack, made, s.Hidden)
	history := run(s.history, nn.Pick(p.Weights(s.moves), action), actionSize)
	top := Add(take(s.Hidden), Mul(pushes, pushed))
	next := take(s.Hidden)
	front := take(s.Hidden)
	replaces := take(1)
	return []*Node{s.score(p, top, next, history, Add(front, Mul(replaces, made))), Concatenate(kept, 1)}
}
