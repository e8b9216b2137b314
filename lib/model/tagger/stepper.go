package tagger

import (
	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/loss"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/train"
	"github.com/trellis/trellis/lib/transition"
	"github.com/trellis/trellis/lib/xla"
)

// A stepper scores the next tag of many prefixes in one call of the device. With c[i] from the encoder, word i has
//
//	history: scores = W·f(c[i] + E₁[tag i-1] + E₂[tag i-2])
//	decoder: scores = W·LSTM(c[i] + E₁[tag i-1])
//
// A decoder's c[i] sums up the sentence by the encoder's first and last states, and reads state i only if it is aligned.
type stepper struct {
	tags, hidden int
	encoder      nn.Encoder
	recurrent    bool

	before      [2]nn.Input // the last tag and the one before it; the number of tags stands for none
	first, last nn.Input    // the cells of each sentence's ends
	gold        nn.Input
	rows, h, c  nn.Input // a step's c[i] and LSTM states
	cells       nn.Input // a replay's cells
	signal      nn.Input

	contexts, step, local, replayed *nn.Computation
}

func (b builder) stepper() *stepper {
	n := b.network
	s := &stepper{tags: len(b.tags), hidden: b.Hidden, encoder: b.encoder(), recurrent: b.Output == DecoderOutput}
	read, size := s.encoder.Encode, s.encoder.Size()
	var cell nn.Cell
	histories := []*nn.Param{n.Param("history1", nn.Uniform(0.1), s.tags+1, s.hidden)}
	if s.recurrent {
		read, size = s.summary(b.Aligned)
		cell = nn.NewCell(n, "decoder", s.hidden, s.hidden, xla.Forward)
	} else {
		histories = append(histories, n.Param("history2", nn.Uniform(0.1), s.tags+1, s.hidden))
	}
	project, out := nn.NewAffine(n, "context", size, s.hidden), nn.NewAffine(n, "emissions", s.hidden, s.tags)

	context := func(p *nn.Pass) *graph.Node { return project.Apply(p, read(p)) }
	withHistory := func(p *nn.Pass, x *graph.Node) *graph.Node {
		for i, table := range histories {
			x = graph.Add(x, graph.Gather(p.Weights(table), graph.InsertAxes(p.Input(&s.before[i]), -1)))
		}
		return x
	}
	feedForward := func(p *nn.Pass, x *graph.Node) *graph.Node {
		return out.Apply(p, b.Activation.Apply(withHistory(p, x)))
	}

	s.contexts = n.Computation(func(p *nn.Pass) []*graph.Node { return []*graph.Node{context(p)} })
	s.step = n.Computation(func(p *nn.Pass) []*graph.Node {
		if !s.recurrent {
			return []*graph.Node{feedForward(p, p.Input(&s.rows))}
		}
		h, c := cell.Step(p, withHistory(p, p.Input(&s.rows)), p.Input(&s.h), p.Input(&s.c))
		return []*graph.Node{out.Apply(p, h), h, c}
	})
	s.local = n.Computation(func(p *nn.Pass) []*graph.Node {
		if !s.recurrent {
			return []*graph.Node{loss.WLL(p.Sequences, feedForward(p, context(p)), p.Input(&s.gold))}
		}
		return []*graph.Node{loss.WLL(p.Sequences, out.Apply(p, cell.Run(p, p.Sequences, withHistory(p, context(p)))), p.Input(&s.gold))}
	})
	s.replayed = n.Computation(func(p *nn.Pass) []*graph.Node {
		scores := feedForward(p, nn.Pick(context(p), p.Input(&s.cells)))
		return []*graph.Node{graph.ReduceAllSum(graph.Mul(scores, p.Input(&s.signal)))}
	})
	return s
}

// summary is what a decoder reads of the encoder, and its size.
func (s *stepper) summary(aligned bool) (func(p *nn.Pass) *graph.Node, int) {
	parts := 2
	if aligned {
		parts = 3
	}
	return func(p *nn.Pass) *graph.Node {
		h := s.encoder.Encode(p)
		return graph.Concatenate([]*graph.Node{nn.Pick(h, p.Input(&s.first)), nn.Pick(h, p.Input(&s.last)), h}[:parts], 2)
	}, parts * s.encoder.Size()
}

func (s *stepper) feed(b *nn.Batch) {
	s.encoder.Feed(b)
	if !s.recurrent {
		return
	}
	first, last := make([]int32, b.Cells()), make([]int32, b.Cells())
	for _, place := range b.Places {
		for i := range place.Length {
			first[b.Cell(place, i)], last[b.Cell(place, i)] = int32(b.Cell(place, 0)), int32(b.Cell(place, place.Length-1))
		}
	}
	b.Ints(&s.first, first, b.Steps, b.Lanes)
	b.Ints(&s.last, last, b.Steps, b.Lanes)
}

// learnLocally takes a softmax at each word, given the gold tags before it.
func (s *stepper) learnLocally(adam *nn.Adam, b *nn.Batch, gold [][]int, rate float64) (float64, error) {
	feedTags(b, &s.gold, gold, 0, 0)
	for i := range s.before {
		feedTags(b, &s.before[i], gold, i+1, s.tags)
	}
	return adam.Step(s.local, b, rate)
}

type item = transition.Item[transition.Prefix]

// feedHistories gives the batch the items' last tags, in a number of rows that leaves few shapes to compile. It returns that number.
func (s *stepper) feedHistories(b *nn.Batch, items []item, fewest int) int {
	rows := fewest
	for rows < len(items) {
		rows *= 2
	}
	for i := range s.before {
		tags := make([]int32, rows)
		for row, item := range items {
			if tags[row] = int32(item.State.Previous(i)); tags[row] == transition.None {
				tags[row] = int32(s.tags)
			}
		}
		b.Ints(&s.before[i], tags, rows)
	}
	return rows
}

// start runs the encoder, and gives the scorer of a search over the batch's places.
func (s *stepper) start(b *nn.Batch) (transition.Scorer[transition.Prefix], error) {
	contexts, err := s.contexts.Values(b)
	var previous [][]float32
	return func(items []item, scores []float64) error {
		call := nn.NewBatch(train.Grid{Steps: 1, Lanes: 1}, nil, nil)
		rows := s.feedHistories(call, items, 32)
		gather := func(input *nn.Input, from [][]float32, which int, source func(item) int) {
			values := make([]float32, rows*s.hidden)
			for row, item := range items {
				if at := source(item); at != transition.None {
					copy(values[row*s.hidden:][:s.hidden], from[which][at*s.hidden:])
				}
			}
			call.Floats(input, values, rows, s.hidden)
		}
		gather(&s.rows, contexts, 0, func(i item) int { return b.Cell(b.Places[i.Sentence], i.Step) })
		if s.recurrent {
			gather(&s.h, previous, 1, func(i item) int { return i.Parent })
			gather(&s.c, previous, 2, func(i item) int { return i.Parent })
		}
		var err error
		if previous, err = s.step.Values(call); err == nil {
			widen(scores, previous[0])
		}
		return err
	}, err
}

// replay scores the states of the searches again, in one graph with the encoder, and back-propagates their error signal.
func (s *stepper) replay(adam *nn.Adam, b *nn.Batch, updates []transition.Update[transition.Prefix], rate float64) (float64, error) {
	var nodes []item
	for _, u := range updates {
		nodes = append(nodes, u.Nodes...)
	}
	rows := s.feedHistories(b, nodes, 4*b.Cells())
	cells, signal := make([]int32, rows), make([]float32, rows*s.tags)
	total, row := 0.0, 0
	for i, u := range updates {
		for _, term := range u.Signal {
			signal[(row+term.Node)*s.tags+term.Action] = float32(term.Weight)
		}
		for _, node := range u.Nodes {
			cells[row] = int32(b.Cell(b.Places[i], node.Step))
			row++
		}
		total += u.Loss
	}
	b.Ints(&s.cells, cells, rows)
	b.Floats(&s.signal, signal, rows, s.tags)
	weighted, err := adam.Step(s.replayed, b, rate)
	return total + 0*weighted, err // That sum is no loss, but it is NaN if training has diverged.
}
