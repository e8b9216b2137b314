package chunks

import (
	"errors"
	"slices"
	"sync"

	"github.com/trellis/trellis/lib/loss"
	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/chain"
	"github.com/trellis/trellis/lib/xla"
)

// forbidden stands for the -Inf of a move that breaks the tag scheme, since a mask of 0 times -Inf is NaN.
const forbidden = -100

// A Compiled is a [Loss] that gives a model.Loss its Objective, so that head.Chain can train under it.
// It runs the graph on one sentence at a time, in a grid of one lane.
type Compiled struct {
	loss     Loss
	mutex    sync.Mutex
	programs map[size]*xla.Program
}

type size struct{ steps, tags int }

// Compile prepares a loss for training. The graph is built when it is first needed.
func Compile(l Loss) *Compiled { return &Compiled{loss: l, programs: map[size]*xla.Program{}} }

// Objective is the loss of a sentence whose space is a chain, and gold the parts of its right tags.
// A Grid has no scores for the first and the last tag, so those get no gradient.
func (c *Compiled) Objective(space structure.Space, gold []int) loss.Func {
	return func(scores, gradient []float64) (float64, error) {
		sentence, ok := space.(chain.Space)
		if !ok {
			return 0, errors.New("this loss is for chains of tags: use head.Chain")
		}
		results, err := c.run(oneLane(sentence, scores, sentence.Sequence(gold)))
		if err != nil {
			return 0, err
		}
		clear(gradient)
		byEmission, byMove, _, _ := sentence.Split(gradient)
		copy(byEmission, widen(results[1]))
		copy(byMove, widen(results[2]))
		return float64(results[0][0]), nil
	}
}

// oneLane lays a sentence in a grid. Its height is a multiple of longest, so that few shapes are compiled.
func oneLane(space chain.Space, scores []float64, tags []int) batch {
	steps := (space.Length + longest - 1) / longest * longest
	emissions, moves, _, _ := space.Split(slices.Clone(scores))
	for i, score := range moves {
		moves[i] = max(score, forbidden)
	}
	b := batch{
		Moves:   slices.Collect(slices.Chunk(moves, space.Tags)),
		Filled:  zeros(steps, 1),
		Follows: zeros(steps, 1),
		Last:    zeros(steps, 1),
	}
	for range steps {
		b.Scores = append(b.Scores, zeros(1, space.Tags))
		b.Gold = append(b.Gold, zeros(1, space.Tags))
	}
	for word, tag := range tags {
		copy(b.Scores[word][0], emissions[word*space.Tags:])
		b.Gold[word][0][tag] = 1
		b.Filled[word][0] = 1
		if word > 0 {
			b.Follows[word][0] = 1
		}
	}
	b.Last[space.Length-1][0] = 1
	return b
}

// run gives the loss of a batch, and its gradients by the scores and by the moves.
func (c *Compiled) run(b batch) ([][]float32, error) {
	device, err := xla.Open()
	if err != nil {
		return nil, err
	}
	arguments := b.upload(device)
	defer xla.Free(arguments...)
	program, err := c.program(device, size{len(b.Scores), len(b.Moves)}, arguments)
	if err != nil {
		return nil, err
	}
	results, err := program.Run(arguments)
	if err != nil {
		return nil, err
	}
	defer xla.Free(results...)
	return xla.Download(results)
}

func (c *Compiled) program(device *xla.Device, s size, arguments []xla.Array) (program *xla.Program, err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.programs[s] == nil {
		c.programs[s], err = compile(device, c.loss, arguments)
	}
	return c.programs[s], err
}

func widen(values []float32) []float64 {
	wide := make([]float64, len(values))
	for i, v := range values {
		wide[i] = float64(v)
	}
	return wide
}
