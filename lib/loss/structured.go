package loss

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/trellis/trellis/lib/structure"
)

// A Func is the loss of one sentence, given a score for each part of its space.
// It overwrites gradient with the loss's derivative by each score.
type Func func(scores, gradient []float64) (float64, error)

// ErrForbiddenGold says that the scores forbid the gold structure, or all that agree with a partial one.
var ErrForbiddenGold = errors.New("the gold structure is forbidden")

// CRF is the negative log-likelihood of the structure whose parts are gold: log Z - score(gold).
// The gradient is the marginals minus the gold counts.
func CRF(space structure.Space, gold []int) Func {
	return againstGold(space, gold, space.Marginals)
}

// Perceptron is score(best) - score(gold). The gradient is the best structure's counts minus the gold's.
func Perceptron(space structure.Space, gold []int) Func {
	return Hinge(space, gold, make([]float64, space.Size()))
}

// Hinge is the structured hinge loss (Taskar et al. 2004): max_y (score(y) + cost(y)) - score(gold), where the cost of
// a structure is the sum of its parts' costs. Gold's own parts must cost nothing; see Hamming.
func Hinge(space structure.Space, gold []int, cost []float64) Func {
	return againstGold(space, gold, func(scores, counts []float64) (float64, error) {
		if len(cost) != len(scores) {
			return 0, fmt.Errorf("%d costs for %d parts", len(cost), len(scores))
		}
		if slices.ContainsFunc(gold, func(part int) bool { return cost[part] != 0 }) {
			return 0, errors.New("a part of the gold structure has a cost")
		}
		augmented := slices.Clone(scores)
		for part, c := range cost {
			augmented[part] += c
		}
		best, err := space.Best(augmented)
		clear(counts)
		for _, part := range best.Parts {
			counts[part]++
		}
		return best.Score, err
	})
}

// Hamming is the cost of 1 for each part that gold lacks. Where a space says that only some of its parts count,
// as a chain's tags do and its transitions do not (see structure.MBR), the others cost nothing.
func Hamming(space structure.Space, gold []int) []float64 {
	cost := slices.Repeat([]float64{1}, space.Size())
	if counted, ok := space.(interface{ Gains(marginals []float64) }); ok {
		counted.Gains(cost)
	}
	for _, part := range gold {
		if part >= 0 && part < len(cost) { // Hinge reports any other.
			cost[part] = 0
		}
	}
	return cost
}

// againstGold is rival - score(gold), where rival also gives the counts that it expects.
func againstGold(space structure.Space, gold []int, rival Func) Func {
	return func(scores, gradient []float64) (float64, error) {
		if err := structure.CheckMarginals(space, scores, gradient); err != nil {
			return 0, err
		}
		for _, part := range gold {
			if part < 0 || part >= len(scores) {
				return 0, fmt.Errorf("the gold structure has part %d, and the space has only %d", part, len(scores))
			}
		}
		top, err := rival(scores, gradient)
		if err != nil {
			return 0, err
		}
		score := structure.Score(scores, gold)
		if math.IsInf(score, -1) {
			return 0, ErrForbiddenGold
		}
		for _, part := range gold {
			gradient[part]--
		}
		return top - score, nil
	}
}

// Partial is the negative log-likelihood of a partial annotation: log Z - log Z′, where Z′ sums over the structures
// that the mask allows. The mask is -Inf at the parts that the annotation rules out, and 0 elsewhere:
// structure.Require and structure.Forbid make one from scores of zero. The gradient is the difference of the two marginals.
func Partial(space structure.Space, mask []float64) Func {
	return func(scores, gradient []float64) (float64, error) {
		logZ, err := space.Marginals(scores, gradient)
		if err != nil {
			return 0, err
		}
		if len(mask) != len(scores) {
			return 0, fmt.Errorf("a mask of %d for %d parts", len(mask), len(scores))
		}
		masked, agreeing := slices.Clone(scores), make([]float64, len(scores))
		for part, m := range mask {
			masked[part] += m
		}
		logAgreeing, err := space.Marginals(masked, agreeing)
		if errors.Is(err, structure.ErrNoStructure) {
			return 0, ErrForbiddenGold
		}
		for part, count := range agreeing {
			gradient[part] -= count
		}
		return logZ - logAgreeing, err
	}
}
