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

// A configuration is the items of a parser's state.
type configuration struct {
	stack *linkedStack
	front link // of the buffer
}

// A linkedStack shares what is below its top with the stacks that it grew from. The empty one is nil.
type linkedStack struct {
	link
	below *linkedStack
}

func (p *linkedStack) top() link {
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

// follow gives the configuration of a state, from the one before it. The state's own item is to be own.
func (s *stackStepper) follow(b *nn.Batch, c configuration, state State, own link) (configuration, links) {
	place := b.Places[state.Sentence]
	l := links{next: link{row: Step(place, state.State.Buffer(0).Word())*b.Lanes + place.Lane}}
	if state.Action == transition.None {
		return configuration{front: l.next}, l
	}
	var rest *linkedStack
	switch move, _ := s.system.Move(state.Action); {
	case move == transition.Shift:
		l.head = c.front
		rest = c.stack
		c.front = l.next
	case move == transition.LeftArc && s.hybrid:
		l.head = c.front
		l.dependent = c.stack.link
		return configuration{c.stack.below, own}, l
	case move == transition.LeftArc:
		l.head = c.stack.link
		l.dependent = c.stack.below.link
		rest = c.stack.below.below
	default:
		l.head = c.stack.below.link
		l.dependent = c.stack.link
		rest = c.stack.below.below
	}
	l.below = rest.top()
	return configuration{&linkedStack{own, rest}, c.front}, l
}

func indicator(set bool) float32 {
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
	rowOf := func(l link, first int) int32 { return int32(l.row + int(indicator(l.made))*first*b.Lanes) }
	cells := func() []int32 { return make([]int32, p.Cells()) }
	action := cells()
	below := cells()
	top := cells()
	next := cells()
	front := cells()
	parts := make([]int32, 2*p.Cells())
	composes := make([]float32, p.Cells())
	for _, place := range p.Places {
		var c configuration
		var l links
		for step := range place.Length {
			cell := p.Cell(place, step)
			c, l = s.follow(b, c, p.States[cell], link{made: true, row: cell})
			action[cell] = int32(p.States[cell].Action + 1)
			composes[cell] = indicator(l.dependent.made)
			parts[2*cell] = rowOf(l.head, 1+b.Steps)
			parts[2*cell+1] = rowOf(l.dependent, 1+b.Steps)
			front[cell] = rowOf(c.front, 1+b.Steps)
			below[cell] = rowOf(l.below, 1)
			top[cell] = rowOf(c.stack.top(), 1)
			next[cell] = int32(l.next.row)
		}
	}
	s.layout.Feed(b, p.Grid)
	b.Ints(&s.action, action, p.Steps, p.Lanes)
	b.Ints(&s.below, below, p.Steps, p.Lanes)
	b.Ints(&s.top, top, p.Steps, p.Lanes)
	b.Ints(&s.next, next, p.Steps, p.Lanes)
	b.Ints(&s.front, front, p.Steps, p.Lanes)
	b.Ints(&s.parts, parts, p.Steps, p.Lanes, 2)
	b.Floats(&s.composes, composes, p.Steps, p.Lanes, 1)
	b.Ints(&s.marks, p.Marks, p.Cells(), p.Actions)
}

// A stackSearch keeps the vectors that the steps of a search have made.
type stackSearch struct {
	*stackStepper
	batch          *nn.Batch
	tokens, buffer []float32
	made           [][]float32     // for each item so far, what stackStepper.advance kept
	configurations []configuration // of the last call's items, which are the last of made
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

// gather appends what the step into a state reads, given the state's configuration and the item of the step before.
func (s *stackSearch) gather(vectors []float32, c configuration, l links, own, before link) []float32 {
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
	vectors = append(vectors, indicator(l.dependent.made), indicator(c.stack.top() == own))
	addItem(l.head)
	addItem(l.dependent)
	add(l.below, s.Hidden, stack)
	add(before, s.Hidden+stack, history)
	add(c.stack.top(), s.Hidden+stack-2*s.Hidden, s.Hidden) // h of the last layer
	vectors = append(vectors, s.buffer[l.next.row*s.Hidden:][:s.Hidden]...)
	addItem(c.front)
	return append(vectors, indicator(c.front == own))
}

func (s *stackSearch) score(items []State, scores []float64) error {
	stack, history := s.kept()
	rows := nn.RoundUp(len(items), 16)
	width := 3 + 5*s.Hidden + stack + history
	vectors := make([]float32, 0, rows*width)
	actions := make([]int32, rows)
	configurations := make([]configuration, len(items))
	for i, state := range items {
		var l links
		own := link{made: true, row: len(s.made) + i}
		before := link{}
		if state.Parent != transition.None {
			configurations[i] = s.configurations[state.Parent]
			before = link{made: true, row: len(s.made) - len(s.configurations) + state.Parent}
		}
		configurations[i], l = s.follow(s.batch, configurations[i], state, own)
		vectors = s.gather(vectors, configurations[i], l, own, before)
		actions[i] = int32(state.Action + 1)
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
	s.made = slices.AppendSeq(s.made, slices.Chunk(values[1][:len(items)*size], size))
	s.configurations = configurations
	return nil
}
