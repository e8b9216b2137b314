// Package charts checks the exercises of assignment 5, CKY and inside-outside, and turns treebank trees into spans and back.
//
// score[i][j][l] scores the label l over the words i to j-1. A sentence of n words has n rows of n+1 entries, and those
// with j ≤ i are empty. A tree is binary, with one label on each of its 2n-1 spans. Short sentences are checked by
// listing every tree, and long ones against package spans.
package charts

import (
	"math/rand/v2"

	"github.com/trellis/trellis/lib/classroom/trial"
	"github.com/trellis/trellis/lib/structure/spans"
)

const tolerance = 1e-6

// A Span gives the label Label to the words from Start up to, but not including, End.
type Span = spans.Span

// CKY checks a function that gives the spans of a best tree, in any order.
func CKY(cky func(score [][][]float64) []Span, seed uint64) trial.Suite {
	return trial.Judge[sentence](func(s sentence) error {
		best, got := s.best(), cky(s.Score)
		space, _ := s.space()
		if _, err := space.Parts(got); err != nil {
			return trial.Mismatch("That is not a binary tree: "+err.Error()+".", best, got)
		}
		return trial.AsGood(best, got, s.total)
	}).On(seed, inputs(func(s sentence) sentence { return s })...)
}

// Inside checks inside[i][j], the log of the summed weight of the trees over the words i to j-1, their top label
// included. Entries with j ≤ i may hold anything.
func Inside(inside func(score [][][]float64) [][]float64, seed uint64) trial.Suite {
	return trial.Judge[sentence](func(s sentence) error {
		return trial.Near("inside", s.inside(), upper(inside(s.Score), 0), tolerance)
	}).On(seed, inputs(func(s sentence) sentence { return s })...)
}

// Outside checks outside[i][j], the log of the summed weight of all that can surround that span in a tree, its own
// label left out. The function is given the correct inside table.
func Outside(outside func(score [][][]float64, inside [][]float64) [][]float64, seed uint64) trial.Suite {
	type input struct {
		Score  [][][]float64
		Inside [][]float64
	}
	return trial.Judge[input](func(in input) error {
		return trial.Near("outside", sentence{in.Score}.outside(), upper(outside(in.Score, in.Inside), 0), tolerance)
	}).On(seed, inputs(func(s sentence) input { return input{s.Score, s.inside()} })...)
}

// Marginals checks the probability of each labelled span. The function is given correct tables.
func Marginals(marginals func(score [][][]float64, inside, outside [][]float64) [][][]float64, seed uint64) trial.Suite {
	type input struct {
		Score           [][][]float64
		Inside, Outside [][]float64
	}
	return trial.Judge[input](func(in input) error {
		return trial.Near("marginals", sentence{in.Score}.marginals(), upper(marginals(in.Score, in.Inside, in.Outside), nil), tolerance)
	}).On(seed, inputs(func(s sentence) input { return input{s.Score, s.inside(), s.outside()} })...)
}

// upper overwrites the entries of a table that stand for no span.
func upper[T any](table [][]T, nothing T) [][]T {
	for i, row := range table {
		for j := range min(i+1, len(row)) {
			row[j] = nothing
		}
	}
	return table
}

func inputs[In any](arguments func(sentence) In) []trial.Inputs[In] {
	kind := func(name string, sizes []int, tries, mostLabels int, scale float64) trial.Inputs[In] {
		return trial.Inputs[In]{Name: name, Sizes: sizes, Tries: tries, Draw: func(words int, rng *rand.Rand) In {
			labels := 1 + rng.IntN(mostLabels)
			return arguments(sentence{fill(words, func(_, _ int) (scores []float64) {
				for range labels {
					scores = append(scores, scale*float64(rng.IntN(9)-5))
				}
				return scores
			})})
		}}
	}
	return []trial.Inputs[In]{
		kind("short sentences", []int{1, 2, 3}, 20, 3, 1),
		kind("sentences of four words", []int{longestListed}, 10, 2, 1),
		kind("long sentences with large scores", []int{7, 24}, 2, 3, 20),
	}
}
