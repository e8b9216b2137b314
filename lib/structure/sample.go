package structure

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/trellis/trellis/lib/structure/internal/vec"
)

// Sample draws count independent structures, each with probability P(y). On a recurrence it
// costs one inside pass and a walk down the chart for each sample. A space with neither a
// recurrence nor a Sample method pays up to one call to Marginals for each part of each sample.
func Sample(space Space, scores []float64, count int, rng *rand.Rand) ([]Solution, error) {
	if count < 1 {
		return nil, fmt.Errorf("asked for %d samples; want 1 or more", count)
	}
	if rng == nil {
		return nil, errors.New("sampling needs a random source")
	}
	switch s := space.(type) {
	case interface {
		Sample([]float64, int, *rand.Rand) ([]Solution, error)
	}:
		return s.Sample(scores, count, rng)
	case planner:
		return s.Plain().sample(scores, count, rng)
	}
	samples := make([]Solution, count)
	for i := range samples {
		parts, err := sampleByParts(space, scores, rng)
		if err != nil {
			return nil, err
		}
		samples[i] = Solution{Parts: parts, Score: Score(scores, parts)}
	}
	return samples, nil
}

// sample walks down from the goal and draws each way by P(way | item).
func (r Recurrence) sample(scores []float64, count int, rng *rand.Rand) ([]Solution, error) {
	w, err := r.open(scores)
	if err != nil {
		return nil, err
	}
	defer w.close()
	if _, err := w.fill(vec.Softmax); err != nil {
		return nil, err
	}
	samples := make([]Solution, count)
	for i := range samples {
		parts := w.derive(func(totals []float64) int {
			vec.Softmax(totals)
			return vec.Draw(totals, rng)
		})
		samples[i] = Solution{Parts: parts, Score: Score(scores, parts)}
	}
	return samples, nil
}

// sampleByParts decides on each part in turn by its marginal, given the decisions so far.
// It keeps a part by a bonus that leaves exp(-40) for the structures without it.
func sampleByParts(space Space, scores []float64, rng *rand.Rand) ([]int, error) {
	const negligible = 1e-12
	work, marginals, probe := slices.Clone(scores), make([]float64, len(scores)), support(scores)
	if _, err := space.Marginals(work, marginals); err != nil {
		return nil, err
	}
	for part := range work {
		marginal := marginals[part]
		if marginal < negligible {
			continue
		}
		probe[part] = 1
		most, err := space.Best(probe)
		if err != nil {
			return nil, err
		} else if most.Score > 1.5 {
			return nil, errRepeats(part)
		}
		probe[part] = 0
		switch {
		case marginal > 1-negligible:
			continue
		case rng.Float64() < marginal:
			work[part] += 40 - math.Log(marginal)
		default:
			work[part] = negInf
		}
		if _, err := space.Marginals(work, marginals); err != nil {
			return nil, err
		}
	}
	best, err := space.Best(work)
	return best.Parts, err
}
