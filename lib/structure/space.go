package structure

import (
	"errors"
	"fmt"
	"math"

	"github.com/trellis/trellis/lib/structure/internal/vec"
)

// Space is the set of legal structures for one sentence. Two structures never have
// the same set of parts. All methods are safe for concurrent use.
type Space interface {
	// Size is the number of parts, and so the length of scores and of marginals.
	Size() int
	// Marginals returns log Z and overwrites marginals with the expected count of
	// each part, which is the gradient of log Z. The two slices must not overlap.
	Marginals(scores, marginals []float64) (logZ float64, err error)
	// Best returns a structure with the highest score.
	Best(scores []float64) (Solution, error)
}

// Solution is one structure and its score.
type Solution struct {
	// Parts are in no particular order. A shared part, such as a transition, is
	// listed each time that it is used.
	Parts []int
	Score float64
}

// ErrNoStructure says that every structure has a forbidden part.
var ErrNoStructure = errors.New("no legal structure")

var (
	negInf = math.Inf(-1)

	errDimension = errors.New("the structure has a negative dimension")
)

// maxScore is low enough that no sum of scores overflows.
const maxScore = 1e290

// Check returns an error unless scores has one entry for each part of the space,
// each either -Inf or a number within ±1e290. A Space calls it on its input.
func Check(space Space, scores []float64) error {
	switch size := space.Size(); {
	case size < 0:
		return errDimension
	case len(scores) != size:
		return fmt.Errorf("%d scores for %d parts", len(scores), size)
	}
	if part := vec.FirstBeyond(scores, maxScore); part >= 0 {
		return fmt.Errorf("part %d has score %v; want -Inf or a number within ±%v", part, scores[part], maxScore)
	}
	return nil
}

// CheckMarginals is [Check] for the two arguments of Space.Marginals.
func CheckMarginals(space Space, scores, marginals []float64) error {
	if err := Check(space, scores); err != nil {
		return err
	}
	if len(marginals) != len(scores) {
		return fmt.Errorf("room for %d marginals, but there are %d parts", len(marginals), len(scores))
	}
	if len(scores) > 0 && &scores[0] == &marginals[0] {
		return errors.New("scores and marginals are the same slice")
	}
	return nil
}

// Score is the sum of the scores of the parts, which must be indices into scores.
func Score(scores []float64, parts []int) float64 {
	sum := 0.0
	for _, part := range parts {
		sum += scores[part]
	}
	return sum
}

// LogZ is the log partition function, log Σ_y exp score(y).
func LogZ(space Space, scores []float64) (float64, error) {
	buffer := vec.Borrow(len(scores))
	defer buffer.Return()
	return space.Marginals(scores, buffer.Take(len(scores)))
}

// checkParts is [Check] for scores that come with a list of parts.
func checkParts(space Space, scores []float64, parts []int) error {
	if err := Check(space, scores); err != nil {
		return err
	}
	for _, part := range parts {
		if part < 0 || part >= len(scores) {
			return fmt.Errorf("no part %d among %d parts", part, len(scores))
		}
	}
	return nil
}

// support returns scores of 0 for the parts that are allowed, and -Inf for the rest.
func support(scores []float64) []float64 {
	flat := make([]float64, len(scores))
	for part, score := range scores {
		if score == negInf {
			flat[part] = negInf
		}
	}
	return flat
}
