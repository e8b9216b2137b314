// Package chains checks the exercises of assignment 1: Viterbi, forward-backward and the CRF's gradient.
//
// emit[i][t] scores the tag t at word i, and move[t][u] the tag u after the tag t. Short sentences are checked by listing
// every sequence. Long ones, which no answer can get right that way, are checked against package chain.
package chains

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/trellis/trellis/lib/classroom/trial"
)

const tolerance = 1e-6

// Viterbi checks a function that gives a best sequence of tags. Any of several that tie will do.
func Viterbi(viterbi func(emit, move [][]float64) []int, seed uint64) trial.Suite {
	return trial.Judge[sentence](func(s sentence) error {
		best, got := s.best(), viterbi(s.Emit, s.Move)
		if len(got) != len(best) || slices.Min(got) < 0 || slices.Max(got) >= len(s.Move) {
			return trial.Mismatch("That is not one tag for each word.", best, got)
		}
		return trial.AsGood(best, got, s.score)
	}).On(seed, inputs(alone)...)
}

// Forward checks alpha[i][t], the log of the summed weight of the ways to tag words 0 to i that end in t.
func Forward(forward func(emit, move [][]float64) [][]float64, seed uint64) trial.Suite {
	return trial.Judge[sentence](func(s sentence) error {
		return trial.Near("alpha", s.alpha(), forward(s.Emit, s.Move), tolerance)
	}).On(seed, inputs(alone)...)
}

// Backward checks beta[i][t], the log of the summed weight of the ways to go on from the tag t at word i.
func Backward(backward func(emit, move [][]float64) [][]float64, seed uint64) trial.Suite {
	return trial.Judge[sentence](func(s sentence) error {
		return trial.Near("beta", s.beta(), backward(s.Emit, s.Move), tolerance)
	}).On(seed, inputs(alone)...)
}

// Marginals checks the expected count of each emission and each move. The function is given correct tables.
func Marginals(marginals func(emit, move, alpha, beta [][]float64) (emits, moves [][]float64), seed uint64) trial.Suite {
	type input struct{ Emit, Move, Alpha, Beta [][]float64 }
	return trial.Judge[input](func(in input) error {
		emits, moves := sentence{in.Emit, in.Move}.counts()
		gotEmits, gotMoves := marginals(in.Emit, in.Move, in.Alpha, in.Beta)
		return cmp.Or(trial.Near("emits", emits, gotEmits, tolerance), trial.Near("moves", moves, gotMoves, tolerance))
	}).On(seed, inputs(func(s sentence, _ *rand.Rand) input { return input{s.Emit, s.Move, s.alpha(), s.beta()} })...)
}

// Gradient checks the derivatives of log Z - score(gold) against finite differences. The function is given correct counts.
func Gradient(gradient func(gold []int, emits, moves [][]float64) (dEmit, dMove [][]float64), seed uint64) trial.Suite {
	type input struct {
		Emit, Move   [][]float64
		Gold         []int
		Emits, Moves [][]float64
	}
	return trial.Judge[input](func(in input) error {
		s := sentence{clone(in.Emit), clone(in.Move)}
		loss := func() float64 { return s.logZ() - s.score(in.Gold) }
		dEmit, dMove := gradient(in.Gold, in.Emits, in.Moves)
		return cmp.Or(trial.Near("dEmit", slopes(loss, s.Emit), dEmit, 1e-4), trial.Near("dMove", slopes(loss, s.Move), dMove, 1e-4))
	}).On(seed, inputs(func(s sentence, rng *rand.Rand) input {
		emits, moves := s.counts()
		return input{s.Emit, s.Move, s.anyTags(rng), emits, moves}
	})[0])
}

// slopes nudges each entry of a table that f reads.
func slopes(f func() float64, table [][]float64) [][]float64 {
	const h = 1e-5
	return fill(len(table), len(table[0]), func(i, j int) float64 {
		old := table[i][j]
		table[i][j] = old + h
		above := f()
		table[i][j] = old - h
		below := f()
		table[i][j] = old
		return (above - below) / (2 * h)
	})
}
