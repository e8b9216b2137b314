package structure

import (
	"errors"
	"math"
	"math/bits"
	"slices"
)

// LogProb is log P(y) = score(y) - log Z for the structure with the given parts.
// It is -Inf if one of them is forbidden, and an error if they are not a whole structure.
func LogProb(space Space, scores []float64, parts []int) (float64, error) {
	if err := checkParts(space, scores, parts); err != nil {
		return 0, err
	}
	logZ, err := LogZ(space, scores)
	if err != nil {
		return 0, err
	}
	// They are a structure if they are the largest one that uses no other part.
	only := slices.Repeat([]float64{negInf}, len(scores))
	for _, part := range parts {
		only[part] = 1
	}
	largest, err := space.Best(only)
	if err != nil && !errors.Is(err, ErrNoStructure) {
		return 0, err
	}
	if err != nil || !slices.Equal(slices.Sorted(slices.Values(parts)), slices.Sorted(slices.Values(largest.Parts))) {
		return 0, errors.New("the parts do not form a structure")
	}
	return min(Score(scores, parts)-logZ, 0), nil
}

// PartProb is the probability that a structure has all the given parts, each at least once.
// For one part that cannot repeat it equals the marginal.
func PartProb(space Space, scores []float64, parts ...int) (float64, error) {
	const mostTerms = 12
	if err := checkParts(space, scores, parts); err != nil {
		return 0, err
	}
	logZ, err := LogZ(space, scores)
	if err != nil {
		return 0, err
	}
	masked := slices.Clone(scores)
	rest := imposeAll(space, masked, parts)
	if len(rest) > mostTerms {
		if err := forbidRivals(space, masked, rest); err != nil {
			return 0, err
		}
		rest = nil
	}
	// Parts that no mask imposes go by inclusion and exclusion:
	// P(all of them) = Σ_{subsets S} (-1)^|S| P(none of S).
	sum, work := 0.0, make([]float64, len(scores))
	for set := range uint(1) << len(rest) {
		copy(work, masked)
		for i, part := range rest {
			if set>>i&1 == 1 {
				work[part] = negInf
			}
		}
		term, err := LogZ(space, work)
		switch {
		case errors.Is(err, ErrNoStructure):
		case err != nil:
			return 0, err
		case bits.OnesCount(set)%2 == 0:
			sum += math.Exp(term - logZ)
		default:
			sum -= math.Exp(term - logZ)
		}
	}
	return min(max(sum, 0), 1), nil
}

// MBR is minimum-Bayes-risk decoding: it returns the legal structure with the highest
// expected number of correct parts. Its Score is its score under the model, as for Best.
//
// Where only some parts count (tags, but not transitions), the space has a method
//
//	Gains(marginals []float64)
//
// that turns each marginal into the expected gain of choosing that part.
func MBR(space Space, scores []float64) (Solution, error) {
	gains := make([]float64, len(scores))
	if _, err := space.Marginals(scores, gains); err != nil {
		return Solution{}, err
	}
	if s, ok := space.(interface{ Gains([]float64) }); ok {
		s.Gains(gains)
	}
	for part, score := range scores {
		if score == negInf {
			gains[part] = negInf
		}
	}
	best, err := space.Best(gains)
	if err != nil {
		return Solution{}, err
	}
	return Solution{Parts: best.Parts, Score: Score(scores, best.Parts)}, nil
}
