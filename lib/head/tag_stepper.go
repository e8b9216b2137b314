package head

import (
	"slices"

	"fmt"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/loss"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/train"
	"github.com/trellis/trellis/lib/transition"
	"github.com/trellis/trellis/lib/xla"
)

// A tagStepper scores the next tag of many prefixes in one call of the device, for [History] and [Decoder].
type tagStepper struct {
	tagging
	encoder   nn.Encoder
	hidden    int
	recurrent bool
	histories []*nn.Param // E₁, and E₂ if it is not recurrent

	before      [2]nn.Input // the last tag and the one before it; the number of tags stands for none
	first, last nn.Input    // the cells of each sentence's ends
	target      nn.Input
	rows, h, c  nn.Input // a step's c[i] and LSTM states
	cells       nn.Input // a replay's cells
	signal      nn.Input

	contexts, step, local, replayed *nn.Computation
}

func newTagStepper(b *model.Builder, t tagging, encoder nn.Encoder, hidden int) *tagStepper {
	s := &tagStepper{tagging: t, encoder: encoder, hidden: hidden}
	s.declareHistory(b)
	return s
}

func (s *tagStepper) declareHistory(b *model.Builder) {
	name := fmt.Sprint("history", len(s.histories)+1)
	b.Axis(append(slices.Clone(s.inherited), ""), append(slices.Clone(s.tags), ""))
	s.histories = append(s.histories, b.Param(name, nn.Uniform(0.1), len(s.tags)+1, s.hidden))
}

func (s *tagStepper) withHistory(p *nn.Pass, x *Node) *Node {
	for i, table := range s.histories {
		x = Add(x, Gather(p.Weights(table), InsertAxes(p.Input(&s.before[i]), -1)))
	}
	return x
}

// feedForward declares the network of History.
func (s *tagStepper) feedForward(b *model.Builder, activation nn.Activation) {
	s.declareHistory(b)
	project := nn.NewAffine(b.Network, "context", s.encoder.Size(), s.hidden)
	out := nn.NewAffine(b.Network, "emissions", s.hidden, len(s.tags))
	context := func(p *nn.Pass) *Node { return project.Apply(p, s.encoder.Encode(p)) }
	score := func(p *nn.Pass, x *Node) *Node { return out.Apply(p, activation.Apply(s.withHistory(p, x))) }

	s.contexts = b.Compute(context)
	s.step = b.Compute(func(p *nn.Pass) *Node { return score(p, p.Input(&s.rows)) })
	s.local = b.Compute(func(p *nn.Pass) *Node { return loss.WLL(p.Sequences, score(p, context(p)), p.Input(&s.target)) })
	s.replayed = b.Compute(func(p *nn.Pass) *Node {
		return ReduceAllSum(Mul(score(p, nn.Pick(context(p), p.Input(&s.cells))), p.Input(&s.signal)))
	})
}

// lstm declares the network of Decoder.
func (s *tagStepper) lstm(b *model.Builder, aligned bool) {
	s.recurrent = true
	states := 2
	if aligned {
		states = 3
	}
	cell := nn.NewCell(b.Network, "decoder", s.hidden, s.hidden, xla.Forward)
	project := nn.NewAffine(b.Network, "context", states*s.encoder.Size(), s.hidden)
	out := nn.NewAffine(b.Network, "emissions", s.hidden, len(s.tags))
	context := func(p *nn.Pass) *Node {
		h := s.encoder.Encode(p)
		summary := []*Node{nn.Pick(h, p.Input(&s.first)), nn.Pick(h, p.Input(&s.last)), h}
		return project.Apply(p, Concatenate(summary[:states], 2))
	}

	s.contexts = b.Compute(context)
	s.step = b.Computation(func(p *nn.Pass) []*Node {
		h, c := cell.Step(p, s.withHistory(p, p.Input(&s.rows)), p.Input(&s.h), p.Input(&s.c))
		return []*Node{out.Apply(p, h), h, c}
	})
	s.local = b.Compute(func(p *nn.Pass) *Node {
		h := cell.Run(p, p.Sequences, s.withHistory(p, context(p)))
		return loss.WLL(p.Sequences, out.Apply(p, h), p.Input(&s.target))
	})
}

func (s *tagStepper) feed(b *nn.Batch) {
	s.encoder.Feed(b)
	if s.recurrent {
		b.PerWord(&s.first, func(place train.Place, _ int) int { return b.Cell(place, 0) })
		b.PerWord(&s.last, func(place train.Place, _ int) int { return b.Cell(place, place.Length-1) })
	}
}

// learnLocally takes a softmax at each word that has a tag, given the gold tags before it.
func (s *tagStepper) learnLocally(step model.Step) (float64, error) {
	s.feedGold(step.Batch, &s.target)
	for i := range s.before {
		step.Batch.PerWord(&s.before[i], func(place train.Place, word int) int {
			if word <= i || s.numbers[place.Example][word-i-1] == unannotated {
				return len(s.tags)
			}
			return s.numbers[place.Example][word-i-1]
		})
	}
	return step.Descend(s.local)
}

// feedHistories gives the batch the prefixes' last tags, in a number of rows that leaves few shapes to compile. It returns that number.
func (s *tagStepper) feedHistories(b *nn.Batch, items []prefix, fewest int) int {
	rows := nn.RoundUp(len(items), fewest)
	for i := range s.before {
		tags := make([]int32, rows)
		for row, item := range items {
			tags[row] = int32(item.State.Previous(i))
			if tags[row] == transition.None {
				tags[row] = int32(len(s.tags))
			}
		}
		b.Ints(&s.before[i], tags, rows)
	}
	return rows
}

// start runs the encoder, and gives the scorer of a search over the batch's places.
func (s *tagStepper) start(b *nn.Batch) (transition.Scorer[transition.Prefix], error) {
	contexts, err := s.contexts.Values(b)
	var previous [][]float32
	return func(items []prefix, scores []float64) error {
		call := nn.Gridless()
		rows := s.feedHistories(call, items, 32)
		gather := func(input *nn.Input, from [][]float32, which int, source func(prefix) int) {
			values := make([]float32, rows*s.hidden)
			for row, item := range items {
				if at := source(item); at != transition.None {
					copy(values[row*s.hidden:][:s.hidden], from[which][at*s.hidden:])
				}
			}
			call.Floats(input, values, rows, s.hidden)
		}
		gather(&s.rows, contexts, 0, func(item prefix) int { return b.Cell(b.Places[item.Sentence], item.Step) })
		if s.recurrent {
			gather(&s.h, previous, 1, func(item prefix) int { return item.Parent })
			gather(&s.c, previous, 2, func(item prefix) int { return item.Parent })
		}
		var err error
		if previous, err = s.step.Values(call); err == nil {
			nn.Widen(scores, previous[0])
		}
		return err
	}, err
}

// replay scores the states of the searches again, in one graph with the encoder, and back-propagates their error signal.
func (s *tagStepper) replay(step model.Step, updates []transition.Update[transition.Prefix]) (total float64, err error) {
	b := step.Batch
	var nodes []prefix
	for _, u := range updates {
		nodes = append(nodes, u.Nodes...)
	}
	rows := s.feedHistories(b, nodes, 4*b.Cells())
	cells := make([]int32, rows)
	signal := make([]float32, rows*len(s.tags))
	row := 0
	for i, u := range updates {
		for _, term := range u.Signal {
			signal[(row+term.Node)*len(s.tags)+term.Action] = float32(term.Weight)
		}
		for _, node := range u.Nodes {
			cells[row] = int32(b.Cell(b.Places[i], node.Step))
			row++
		}
		total += u.Loss
	}
	b.Ints(&s.cells, cells, rows)
	b.Floats(&s.signal, signal, rows, len(s.tags))
	weighted, err := step.Descend(s.replayed)
	return total + 0*weighted, err // That sum is no loss, but it is NaN if training has diverged.
}
