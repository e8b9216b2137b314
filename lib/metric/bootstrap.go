package metric

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
)

const resamples = 2000

// Bootstrap tests whether system a is better than system b. Each has one tally a seed, all of the same sentences.
//
// gain is a's mean main score less b's. The sentences are then drawn with replacement 2,000 times, the same draw for
// every tally (Koehn 2004), and p is the share of draws in which a does not gain, counting one extra such draw so that
// p is never 0. It measures the luck of the test set, not that of the seeds.
func Bootstrap(a, b []Tally, rng *rand.Rand) (gain, p float64, err error) {
	if len(a) == 0 || len(b) == 0 || len(a[0].Sentences) == 0 {
		return 0, 0, errors.New("a bootstrap needs at least one tally of at least one sentence from each system")
	}
	first := a[0]
	for _, t := range slices.Concat(a, b) {
		sameGold := slices.EqualFunc(t.Sentences, first.Sentences, func(x, y Counts) bool { return x.Gold == y.Gold })
		if t.Measure != first.Measure || !sameGold {
			return 0, 0, fmt.Errorf("a paired bootstrap needs tallies of the same gold sentences, but these differ (%s of %d, %s of %d)",
				first.Measure, len(first.Sentences), t.Measure, len(t.Sentences))
		}
	}
	times := make([]int, len(first.Sentences)) // how often each sentence is drawn
	for i := range times {
		times[i] = 1
	}
	gain = meanScore(a, times) - meanScore(b, times)
	failures := 1
	for range resamples {
		clear(times)
		for range times {
			times[rng.IntN(len(times))]++
		}
		if meanScore(a, times)-meanScore(b, times) < 1e-9 { // Rounding must not turn a tie into a gain.
			failures++
		}
	}
	return gain, float64(failures) / (resamples + 1), nil
}

func meanScore(tallies []Tally, times []int) float64 {
	sum := 0.0
	for _, t := range tallies {
		var correct, gold, predicted int
		for i, n := range times {
			c := &t.Sentences[i]
			correct += n * c.Correct
			gold += n * c.Gold
			predicted += n * c.Predicted
		}
		sum += Counts{Correct: correct, Gold: gold, Predicted: predicted}.Scores(t.Measure).Main()
	}
	return sum / float64(len(tallies))
}
