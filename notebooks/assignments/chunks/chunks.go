// Package chunks checks the exercises of assignment 2, WLL and SLL as graphs, and has the recipe of its chunkers. It links XLA.
//
// A loss is checked by listing every sequence of tags, both for its value and for its gradient.
package chunks

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/trellis/trellis/lib/classroom/trial"
	"github.com/trellis/trellis/lib/xla"
)

// A Grid is a batch inside a graph. Sentences run down its lanes back to back, and padding fills the rest. All is float32.
type Grid struct {
	Scores *graph.Node // [steps, lanes, tags]; arbitrary in padding
	Moves  *graph.Node // [from, to]
	Gold   *graph.Node // [steps, lanes, tags]: 1 at each word's gold tag, and otherwise 0

	// These are [steps, lanes], and 1 or 0.
	Filled  *graph.Node // the cell holds a word
	Follows *graph.Node // it holds a word that is not the first of its sentence
	Last    *graph.Node // it holds the last word of a sentence
}

// A Loss gives a scalar that sums over the sentences of a grid.
type Loss = func(g Grid) *graph.Node

// WLL checks the word-level loss.
func WLL(wll Loss, seed uint64) trial.Suite {
	return judge(wll, func(b batch, total *tally) {
		for _, sentence := range b.sentences() {
			for _, word := range sentence {
				b.addLogZ([]cell{word}, total)
				b.addPath([]cell{word}, b.goldTags([]cell{word}), -1, total)
			}
		}
	}).On(seed, batches...)
}

// GoldScore checks the summed score of the gold sequences.
func GoldScore(goldScore Loss, seed uint64) trial.Suite {
	return judge(goldScore, func(b batch, total *tally) {
		for _, sentence := range b.sentences() {
			b.addPath(sentence, b.goldTags(sentence), 1, total)
		}
	}).On(seed, batches...)
}

// LogZ checks the sum of the sentences' log Z.
func LogZ(logZ Loss, seed uint64) trial.Suite {
	return judge(logZ, func(b batch, total *tally) {
		for _, sentence := range b.sentences() {
			b.addLogZ(sentence, total)
		}
	}).On(seed, batches...)
}

// judge compiles the loss once for each size of batch.
func judge(loss Loss, bruteForce func(batch, *tally)) trial.Judge[batch] {
	type compiled struct {
		program *xla.Program
		err     error
	}
	programs := map[int]compiled{}
	return func(b batch) error {
		device, err := xla.Open()
		if err != nil {
			return errors.Join(trial.ErrMachine, err)
		}
		arguments := b.upload(device)
		defer xla.Free(arguments...)
		c, found := programs[len(b.Scores)]
		if !found {
			c.program, c.err = compile(device, loss, arguments)
			programs[len(b.Scores)] = c
		}
		if c.err != nil {
			return c.err
		}
		results := must(c.program.Run(arguments))
		defer xla.Free(results...)
		got, expected := must(xla.Download(results)), b.newTally()
		bruteForce(b, &expected)
		tags := len(b.Moves)
		byCell := slices.Collect(slices.Chunk(widen(got[1]), tags))
		const tolerance = 1e-3
		return cmp.Or(
			trial.Near("the value", expected.value, float64(got[0][0]), tolerance),
			trial.Near("the gradient by Scores", expected.scores, slices.Collect(slices.Chunk(byCell, len(b.Scores[0]))), tolerance),
			trial.Near("the gradient by Moves", expected.moves, slices.Collect(slices.Chunk(widen(got[2]), tags)), tolerance))
	}
}

func compile(device *xla.Device, loss Loss, arguments []xla.Array) (*xla.Program, error) {
	var like []shapes.Shape
	for _, argument := range arguments {
		like = append(like, argument.Shape())
	}
	var fault error // Compile would hide where the answer panicked.
	program, err := device.Compile(like, func(in []*graph.Node) []*graph.Node {
		var value *graph.Node
		if fault = trial.Guard(func() error {
			if value = loss(Grid{in[0], in[1], in[2], in[3], in[4], in[5]}); !value.IsScalar() || value.DType() != dtypes.Float32 {
				return fmt.Errorf("the result must be a float32 scalar, and has the shape %v", value.Shape())
			}
			return nil
		}); fault != nil {
			panic(fault)
		}
		return append([]*graph.Node{value}, graph.Gradient(value, in[0], in[1])...)
	})
	return program, cmp.Or(fault, err)
}
