package scorer

import (
	"slices"

	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/transition"
)

// This file is the stack LSTM's bookkeeping: which earlier vectors each step reads, in training and in a search.

// A link names the item that a step made, or one of the rows that stackStepper.read gives. The zero link is nothing.
type link struct {
	made bool
	row  int
}

// A frame is the items of a parser's state.
type frame struct {
	stack *pile
	front link // of the buffer
}

type pile struct {
	link
	below *pile
}

func (p *pile) top() link {
	if p == nil {
		return link{}
	}
	return p.link
}

// links say what the step into a state reads.
type links struct {
	head, dependent link // what its item is made of; without a dependent, it is the head itself
	below           link // what the item is pushed onto
	next            link // the bare word at the front of the buffer
}

// follow gives the frame of a state, from the frame before it. The state's own item is to be own.
func (s *stackStepper) follow(b *nn.Batch, f frame, state State, own link) (frame, links) {
	place := b.Places[state.Sentence]
	l := links{next: link{row: Step(place, state.State.Buffer(0).Word())*b.Lanes + place.Lane}}
	if state.Action == transition.None {
		return frame{front: l.next}, l
	}
	var rest *pile
	switch move, _ := s.system.Move(state.Action); {
	case move == transition.Shift:
		l.head, rest, f.front = f.front, f.stack, l.next
	case move == transition.LeftArc && s.hybrid:
		l.head, l.dependent = f.front, f.stack.link
		return frame{f.stack.below, own}, l
	case move == transition.LeftArc:
		l.head, l.dependent, rest = f.stack.link, f.stack.below.link, f.stack.below.below
	default:
		l.head, l.dependent, rest = f.stack.below.link, f.stack.link, f.stack.below.below
	}
	l.below = rest.top()
	return frame{&pile{own, rest}, f.front}, l
}

func flag(set bool) float32 {
	if set {
		return 1
	}
	return 0
}

func (s *stackStepper) LearnLocally(step model.Step, p Paths) (float64, error) {
	s.feedPaths(step.Batch, p)
	return step.Descend(s.local)
}

// feedPaths turns links into rows of the histories that stackStepper.replay builds. A step's item has its cell as its row.
func (s *stackStepper) feedPaths(b *nn.Batch, p Paths) {
	rowOf := func(l link, first int) int32 { return int32(l.row + int(flag(l.made))*first*b.Lanes) }
	cells := func() []int32 { return make([]int32, p.Cells()) }
	action, below, top, next, front := cells(), cells(), cells(), cells(), cells()
	parts, composes := make([]int32, 2*p.Cells()), make([]float32, p.Cells())
	for _, place := range p.Places {
		var f frame
		var l links
		for step := range place.Length {
			cell := p.Cell(place, step)
			f, l = s.follow(b, f, p.States[cell], link{true, cell})
			action[cell], composes[cell] = int32(p.States[cell].Action+1), flag(l.dependent.made)
			parts[2*cell], parts[2*cell+1], front[cell] = rowOf(l.head, 1+b.Steps), rowOf(l.dependent, 1+b.Steps), rowOf(f.front, 1+b.Steps)
			below[cell], top[cell], next[cell] = rowOf(l.below, 1), rowOf(f.stack.top(), 1), int32(l.next.row)
		}
	}
	s.layout.Feed(b, p.Grid)
	for i, values := range [][]int32{action, below, top, next, front} {
		b.Ints([]*nn.Input{&s.action, &s.below, &s.top, &s.next, &s.front}[i], values, p.Steps, p.Lanes)
	}
	b.Ints(&s.parts, parts, p.Steps, p.Lanes, 2)
	b.Floats(&s.composes, composes, p.Steps, p.Lanes, 1)
	b.Ints(&s.marks, p.Marks, p.Cells(), p.Actions)
}

// A stackSearch keeps the vectors that the steps of a search have made.
type stackSearch struct {
	*stackStepper
	batch          *nn.Batch
	tokens, buffer []float32
	made           [][]float32 // for each item so far, what stackStepper.advance kept
	frames         []frame     // of the last call's items, which are the last of made
}

func (s *stackStepper) Start(b *nn.Batch) (transition.Scorer[transition.Config], error) {
	read, err := s.tokens.Values(b)
	if err != nil {
		return nil, err
	}
	return (&stackSearch{stackStepper: s, batch: b, tokens: read[0], buffer: read[1]}).score, nil
}

// kept is the sizes of what a step keeps after its item: the states of the stack's layers, and of the history's.
func (s *stackStepper) kept() (stack, history int) {
	return 2 * s.Hidden * len(s.stack), 2 * actionSize * len(s.history)
}

// gather appends what the step into a state reads, given the state's frame and the item of the step before.
func (s *stackSearch) gather(vectors []float32, f frame, l links, own, before link) []float32 {
	stack, history := s.kept()
	add := func(from link, start, size int) {
		if from.made && from != own {
			vectors = append(vectors, s.made[from.row][start:start+size]...)
		} else {
			vectors = append(vectors, make([]float32, size)...)
		}
	}
	addItem := func(from link) {
		if from.made {
			add(from, 0, s.Hidden)
		} else {
			vectors = append(vectors, s.tokens[from.row*s.Hidden:][:s.Hidden]...)
		}
	}
	vectors = append(vectors, flag(l.dependent.made), flag(f.stack.top() == own))
	addItem(l.head)
	addItem(l.dependent)
	add(l.below, s.Hidden, stack)
	add(before, s.Hidden+stack, history)
	add(f.stack.top(), s.Hidden+stack-2*s.Hidden, s.Hidden) // h of the last layer
	vectors = append(vectors, s.buffer[l.next.row*s.Hidden:][:s.Hidden]...)
	addItem(f.front)
	return append(vectors, flag(f.front == own))
}

func (s *stackSearch) score(items []State, scores []float64) error {
	stack, history := s.kept()
	rows, width := nn.RoundUp(len(items), 16), 3+5*s.Hidden+stack+history
	vectors, actions, frames := make([]float32, 0, rows*width), make([]int32, rows), make([]frame, len(items))
	for i, state := range items {
		var l links
		own, before := link{true, len(s.made) + i}, link{}
		if state.Parent != transition.None {
			frames[i], before = s.frames[state.Parent], link{true, len(s.made) - len(s.frames) + state.Parent}
		}
		frames[i], l = s.follow(s.batch, frames[i], state, own)
		vectors, actions[i] = s.gather(vectors, frames[i], l, own, before), int32(state.Action+1)
	}
	call := nn.Gridless()
	call.Ints(&s.action, actions, rows)
	call.Floats(&s.vectors, vectors[:rows*width], rows, width)
	values, err := s.step.Values(call)
	if err != nil {
		return err
	}
	nn.Widen(scores, values[0])
	size := s.Hidden + stack + history
	s.made, s.frames = slices.AppendSeq(s.made, slices.Chunk(values[1][:len(items)*size], size)), frames
	return nil
}
