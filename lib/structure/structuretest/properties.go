package structuretest

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/trellis/trellis/lib/structure"
)

// checkGradient compares the marginals with central differences of log Z.
func (t *trial) checkGradient() error {
	const step = 1e-4
	scores, marginals := slices.Clone(t.scores), make([]float64, len(t.scores))
	if _, err := t.space.Marginals(scores, marginals); err != nil {
		return err
	}
	for part, score := range t.scores {
		scores[part] = score + step
		above, errAbove := structure.LogZ(t.space, scores)
		scores[part] = score - step
		below, errBelow := structure.LogZ(t.space, scores)
		scores[part] = score
		what := fmt.Sprint("the gradient of log Z at part ", part)
		if err := near(what, (above-below)/(2*step), marginals[part], errors.Join(errAbove, errBelow)); err != nil {
			return err
		}
	}
	return nil
}

// checkSamples wants each structure, and each part, to be drawn as often as enumeration
// says, to within five standard deviations and a little more for rare events.
func (t *trial) checkSamples() error {
	const draws = 1000
	if !t.searchable() {
		return nil
	}
	samples, err := structure.Sample(t.space, t.scores, draws, t.rng)
	if err != nil {
		return fmt.Errorf("sampling: %w", err)
	}
	if len(samples) != draws {
		return fmt.Errorf("sampling gives %d structures, want %d", len(samples), draws)
	}
	index := make(map[string]int, len(t.all))
	for i, parts := range t.all {
		index[key(parts)] = i
	}
	drawn, uses, squares := make([]float64, len(t.all)), make([]float64, len(t.scores)), make([]float64, len(t.scores))
	for _, sample := range samples {
		i, ok := index[key(sample.Parts)]
		if !ok || !(math.Abs(sample.Score-t.totals[i]) <= tolerance) {
			return fmt.Errorf("sampling gives %v, which is not legal or has another score", sample)
		}
		drawn[i]++
	}
	far := func(got, mean, variance float64) bool {
		return math.Abs(got-draws*mean) > 5*math.Sqrt(draws*max(variance, 0))+5
	}
	for i, parts := range t.all {
		p := math.Exp(t.logProbs[i])
		if far(drawn[i], p, p*(1-p)) {
			return fmt.Errorf("sampling gives %v %v times in %d, but its probability is %v", parts, drawn[i], draws, p)
		}
		for _, part := range parts {
			uses[part] += drawn[i]
			for _, other := range parts {
				if other == part {
					squares[part] += p
				}
			}
		}
	}
	for part, mean := range t.marginals {
		if far(uses[part], mean, squares[part]-mean*mean) {
			return fmt.Errorf("sampling gives part %d %v times in %d, but its marginal is %v", part, uses[part], draws, mean)
		}
	}
	return nil
}

// checkConcurrency runs the space on different scores at once.
func (t *trial) checkConcurrency() error {
	errs := make([]error, 3)
	var group sync.WaitGroup
	for i := range errs {
		other := newTrial(t.space, t.all, around(1, 0)(len(t.scores), t.all, t.rng), nil)
		group.Go(func() {
			for range 5 {
				if err := errors.Join(other.checkSums(), other.checkBest()); err != nil {
					errs[i] = fmt.Errorf("in concurrent calls, %w", err)
				}
			}
		})
	}
	group.Wait()
	return errors.Join(errs...)
}
