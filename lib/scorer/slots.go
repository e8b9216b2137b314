package scorer

import (
	"fmt"
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/transition"
	"github.com/trellis/trellis/lib/xla"
)

// Slots is a feed-forward network over the words at fixed addresses of a parser's state, and the labels of those that
// are children. With x the encoder's vectors, its first layer is
//
//	f(Σ_slots x[word in the slot]·W[slot] + Σ_children E[slot, label]).
//
// Every word is multiplied by every W[slot] once, in advance, so a state costs only a sum of rows (Chen and Manning 2014).
type Slots struct {
	Slots      model.List    `required:"" help:"the words that it reads, such as s0, b1 or s0.l0.r0; or the groups chen and chapter"`
	Hidden     int           `set:"top" also:"hidden" min:"1" max:"8192" help:"units in each of the scorer's hidden layers"`
	Depth      int           `also:"layers" min:"1" max:"32" help:"the number of those layers"`
	Activation nn.Activation `of:"relu tanh hardtanh cube" help:"of hidden layers that are not recurrent"`
	Dropout    float64       `min:"0" max:"0.99" help:"on the output of each hidden layer"`
}

// FourSlots reads the top three words of the stack and the front of the buffer.
func FourSlots() Slots {
	return Slots{Slots: model.List{"s0", "s1", "s2", "b0"}, Hidden: 100, Depth: 1, Activation: nn.TanhActivation, Dropout: 0.25}
}

func init() { model.Register("feedforward", FourSlots()) }

type slotStepper struct {
	nn.Encoder
	addresses               []address
	hidden, labels, actions int
	explores                bool

	rows, sums, marks, signal nn.Input
	masks                     sentenceMasks

	table, step, maskedStep, local, replayed *nn.Computation
}

// Build declares the layers.
func (c Slots) Build(b *model.Builder, encoder model.Encoder, parser Parser) Stepper {
	addresses, err := parseAddresses(c.Slots)
	b.Check(err)
	s := &slotStepper{Encoder: b.Encoder(encoder), addresses: addresses, hidden: c.Hidden, labels: 1 + parser.Relations, actions: parser.Actions()}
	s.explores = parser.Explores
	missing := b.Param("missing", nn.Uniform(0.1), 1, 1, s.Size())
	project := nn.NewAffine(b.Network, "slots", s.Size(), len(addresses)*s.hidden)
	b.RepeatedAxis(len(addresses), s.labels)
	labels := b.Param("labels", nn.Uniform(0.05), len(addresses)*s.labels, s.hidden)
	var layers []nn.Affine
	for layer := 1; layer < c.Depth; layer++ {
		layers = append(layers, nn.NewAffine(b.Network, fmt.Sprint("hidden", layer+1), s.hidden, s.hidden))
	}
	layers = append(layers, nn.NewAffine(b.Network, "actions", s.hidden, s.actions))

	// The table has a row for each slot and label, and then one for each word, or missing word, and slot.
	table := func(p *nn.Pass) *Node {
		words := project.Apply(p, Prepend(p.Weights(missing), s.Encode(p)))
		return Concatenate([]*Node{p.Weights(labels), Reshape(words, -1, s.hidden)}, 0)
	}
	top := func(p *nn.Pass, x *Node, drop func(p *nn.Pass, x *Node, layer int) *Node) *Node {
		for i, layer := range layers {
			x = layer.Apply(p, drop(p, c.Activation.Apply(x), i))
		}
		return x
	}
	keepAll := func(_ *nn.Pass, x *Node, _ int) *Node { return x }
	dropout := func(p *nn.Pass, x *Node, _ int) *Node { return p.Dropout(x, c.Dropout) }
	sums := func(p *nn.Pass) *Node { return xla.SumRows(table(p), p.Input(&s.rows)) }

	s.table = b.Compute(table)
	s.step = b.Compute(func(p *nn.Pass) *Node { return top(p, p.Input(&s.sums), keepAll) })
	s.local = b.Compute(func(p *nn.Pass) *Node { return parser.LocalLoss(top(p, sums(p), dropout), p.Input(&s.marks)) })
	s.masks = sentenceMasks{layers: c.Depth, units: c.Hidden, rate: c.Dropout}
	s.maskedStep = b.Compute(func(p *nn.Pass) *Node { return top(p, p.Input(&s.sums), s.masks.apply) })
	s.replayed = b.Compute(func(p *nn.Pass) *Node { return ReduceAllSum(Mul(top(p, sums(p), s.masks.apply), p.Input(&s.signal))) })
	return s
}

// rowsOf appends the rows of the table that a state adds up.
func (s *slotStepper) rowsOf(rows []int, b *nn.Batch, state State) []int {
	place := b.Places[state.Sentence]
	slots := len(s.addresses)
	for i, a := range s.addresses {
		subtree := a.in(state.State)
		rows = append(rows, slots*s.labels+(Step(place, subtree.Word())*b.Lanes+place.Lane)*slots+i)
		if a.isChild() {
			rows = append(rows, i*s.labels+subtree.Label()+1)
		}
	}
	return rows
}

func (s *slotStepper) Start(b *nn.Batch) (transition.Scorer[transition.Config], error) {
	table, err := s.table.Values(b)
	masked := b.Random != nil && !s.explores
	if masked {
		s.masks.draw(len(b.Places), b.Random)
	}
	var rows []int
	return func(states []State, scores []float64) error {
		size := nn.RoundUp(len(states), 16)
		sums := make([]float32, size*s.hidden)
		for i, state := range states {
			rows = s.rowsOf(rows[:0], b, state)
			for _, row := range rows {
				blas.Saxpy(s.hidden, 1, table[0][row*s.hidden:], 1, sums[i*s.hidden:], 1)
			}
		}
		call := nn.Gridless()
		call.Floats(&s.sums, sums, size, s.hidden)
		step := s.step
		if masked {
			step = s.maskedStep
			s.masks.feed(call, states, size)
		}
		values, err := step.Values(call)
		if err == nil {
			nn.Widen(scores, values[0])
		}
		return err
	}, err
}

// feedStates gives the graph the rows of each state, [rows of a state, states].
func (s *slotStepper) feedStates(b *nn.Batch, states []State) {
	rows := s.rowsOf(nil, b, State{})
	all := make([]int32, len(rows)*len(states))
	for i, state := range states {
		for j, row := range s.rowsOf(rows[:0], b, state) {
			all[j*len(states)+i] = int32(row)
		}
	}
	b.Ints(&s.rows, all, len(rows), len(states))
}

func (s *slotStepper) LearnLocally(step model.Step, paths Paths) (float64, error) {
	s.feedStates(step.Batch, paths.States)
	step.Batch.Ints(&s.marks, paths.Marks, paths.Cells(), s.actions)
	return step.Descend(s.local)
}

func (s *slotStepper) Replay(step model.Step, signal Signal) error {
	s.feedSignal(step.Batch, signal)
	_, err := step.Descend(s.replayed)
	return err
}

func (s *slotStepper) feedSignal(b *nn.Batch, signal Signal) {
	size := nn.RoundUp(len(signal.States), 2*b.Cells())
	s.feedStates(b, slices.Concat(signal.States, make([]State, size-len(signal.States))))
	s.masks.feed(b, signal.States, size)
	weights := make([]float32, size*s.actions)
	for _, term := range signal.Terms {
		weights[term.Node*s.actions+term.Action] = float32(term.Weight)
	}
	b.Floats(&s.signal, weights, size, s.actions)
}
