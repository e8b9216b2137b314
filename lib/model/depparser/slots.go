package depparser

import (
	"fmt"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/blas/blas32"

	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/xla"
)

// A slotStepper is a feed-forward network over the words at fixed addresses of a state, and the labels of those that
// are children. With x the encoder's vectors, its first layer is
//
//	f(Σ_slots x[word in the slot]·W[slot] + Σ_children E[slot, label]).
//
// Every word is multiplied by every W[slot] once, in advance, so a state costs only a sum of rows (Chen and Manning 2014).
type slotStepper struct {
	encoder                 nn.Encoder
	addresses               []address
	hidden, labels, actions int

	rows, sums, marks, signal nn.Input

	table, step, local, replayed *nn.Computation
}

func (b builder) slots(actions int) (*slotStepper, error) {
	addresses, err := parseAddresses(b.Slots)
	if err != nil {
		return nil, err
	}
	n, depth := b.network, 1
	s := &slotStepper{encoder: b.encoder(), addresses: addresses, hidden: b.Top, labels: 1 + len(b.relations.Arcs), actions: actions}
	if b.Encoder == NoEncoder {
		s.hidden, depth = b.Hidden, b.Layers
	}
	missing := n.Param("missing", nn.Uniform(0.1), 1, 1, s.encoder.Size())
	project := nn.NewAffine(n, "slots", s.encoder.Size(), len(addresses)*s.hidden)
	labels := n.Param("labels", nn.Uniform(0.05), len(addresses)*s.labels, s.hidden)
	var layers []nn.Affine
	for layer := 1; layer < depth; layer++ {
		layers = append(layers, nn.NewAffine(n, fmt.Sprint("hidden", layer+1), s.hidden, s.hidden))
	}
	layers = append(layers, nn.NewAffine(n, "actions", s.hidden, actions))

	// The table has a row for each slot and label, and then one for each word, or missing word, and slot.
	table := func(p *nn.Pass) *graph.Node {
		words := project.Apply(p, prepend(p.Weights(missing), s.encoder.Encode(p)))
		return graph.Concatenate([]*graph.Node{p.Weights(labels), graph.Reshape(words, -1, s.hidden)}, 0)
	}
	top := func(p *nn.Pass, x *graph.Node, dropout float64) *graph.Node {
		for _, layer := range layers {
			x = layer.Apply(p, p.Dropout(b.Activation.Apply(x), dropout))
		}
		return x
	}
	sums := func(p *nn.Pass) *graph.Node { return xla.SumRows(table(p), p.Input(&s.rows)) }

	s.table = n.Computation(func(p *nn.Pass) []*graph.Node { return []*graph.Node{table(p)} })
	s.step = n.Computation(func(p *nn.Pass) []*graph.Node { return []*graph.Node{top(p, p.Input(&s.sums), 0)} })
	s.local = n.Computation(func(p *nn.Pass) []*graph.Node {
		return []*graph.Node{localLoss(b.Loss, top(p, sums(p), b.Dropout), p.Input(&s.marks))}
	})
	// A replay must give the scores that the search saw, so it has the same dropout below the table and none above.
	s.replayed = n.Computation(func(p *nn.Pass) []*graph.Node {
		return []*graph.Node{graph.ReduceAllSum(graph.Mul(top(p, sums(p), 0), p.Input(&s.signal)))}
	})
	return s, nil
}

func (s *slotStepper) feed(b *nn.Batch) { s.encoder.Feed(b) }

// rowsOf appends the rows of the table that a state adds up.
func (s *slotStepper) rowsOf(rows []int, b *nn.Batch, state item) []int {
	place, slots := b.Places[state.Sentence], len(s.addresses)
	for i, a := range s.addresses {
		subtree := a.in(state.State)
		rows = append(rows, slots*s.labels+(slot(place, subtree.Word())*b.Lanes+place.Lane)*slots+i)
		if a.isChild() {
			rows = append(rows, i*s.labels+subtree.Label()+1)
		}
	}
	return rows
}

func (s *slotStepper) start(b *nn.Batch) (scorer, error) {
	table, err := s.table.Values(b)
	var rows []int
	return func(items []item, scores []float64) error {
		size := roundUp(len(items), 16)
		sums := make([]float32, size*s.hidden)
		for i, state := range items {
			rows = s.rowsOf(rows[:0], b, state)
			for _, row := range rows {
				blas32.Implementation().Saxpy(s.hidden, 1, table[0][row*s.hidden:], 1, sums[i*s.hidden:], 1)
			}
		}
		call := newCall()
		call.Floats(&s.sums, sums, size, s.hidden)
		values, err := s.step.Values(call)
		if err == nil {
			widen(scores, values[0])
		}
		return err
	}, err
}

// feedStates gives the graph the rows of each state, [rows of a state, states].
func (s *slotStepper) feedStates(b *nn.Batch, states []item) {
	rows := s.rowsOf(nil, b, item{})
	all := make([]int32, len(rows)*len(states))
	for i, state := range states {
		for j, row := range s.rowsOf(rows[:0], b, state) {
			all[j*len(states)+i] = int32(row)
		}
	}
	b.Ints(&s.rows, all, len(rows), len(states))
}

func (s *slotStepper) learnLocally(adam *nn.Adam, b *nn.Batch, p paths, rate float64) (float64, error) {
	s.feedStates(b, p.states)
	b.Ints(&s.marks, p.marks, p.Cells(), s.actions)
	return adam.Step(s.local, b, rate)
}

func (s *slotStepper) replay(adam *nn.Adam, b *nn.Batch, given signal, rate float64) error {
	size := roundUp(len(given.states), 2*b.Cells())
	s.feedStates(b, slices.Concat(given.states, make([]item, size-len(given.states))))
	weights := make([]float32, size*s.actions)
	for _, term := range given.terms {
		weights[term.Node*s.actions+term.Action] = float32(term.Weight)
	}
	b.Floats(&s.signal, weights, size, s.actions)
	_, err := adam.Step(s.replayed, b, rate)
	return err
}
