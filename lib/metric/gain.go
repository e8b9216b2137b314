package metric

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// A Verdict says whether one system is better than another.
type Verdict string

// A gain holds if its whole interval is above 0, and is reversed if the whole interval is below.
const (
	Holds      Verdict = "holds"
	Reversed   Verdict = "reversed"
	CannotTell Verdict = "cannot tell"
	NoVerdict  Verdict = "" // a system has one seed, so the luck of its seeds is unknown
)

func (v Verdict) String() string { return cmp.Or(string(v), "none: one seed") }

// VerdictRule explains verdicts to the reader of a table.
const VerdictRule = "A gain holds if its whole interval is above 0. The interval allows for the luck of both the seeds and the test sentences, " +
	"so a verdict needs at least two seeds on each side."

// A Gain is one system's mean main score less another's, with its 95% confidence interval if there is a verdict.
type Gain struct {
	Mean    float64 `json:"gain"`
	Low     float64 `json:"low,omitzero"`
	High    float64 `json:"high,omitzero"`
	Verdict Verdict `json:"verdict,omitzero"`
}

// Interval is like "+0.12 to +0.82", or a dash if there is none.
func (g Gain) Interval() string {
	if g.Verdict == NoVerdict {
		return "–"
	}
	return fmt.Sprintf("%+.2f to %+.2f", g.Low, g.High)
}

const resamples = 1000

// GainOf compares system a with system b. Each has one tally a seed, all of the same sentences.
//
// The interval allows for the luck of both the seeds and the test set, as do Obuchowski and Rockette (1995), with the degrees
// of freedom of Hillis (2007). The seeds' share of the variance is that of Welch's test. The sentences' share is how much
// the gain varies when they are drawn with replacement, less the noise of single runs, which the seeds' share already has.
func GainOf(a, b []Tally) (Gain, error) {
	if err := checkPaired(a, b); err != nil {
		return Gain{}, err
	}
	times := slices.Repeat([]int{1}, len(a[0].Sentences)) // how often each sentence is drawn
	scoresA := scoresOn(a, times)
	scoresB := scoresOn(b, times)
	g := Gain{Mean: stat.Mean(scoresA, nil) - stat.Mean(scoresB, nil)}
	if len(a) < 2 || len(b) < 2 {
		return g, nil
	}
	seedsA := varianceOfMean(scoresA)
	seedsB := varianceOfMean(scoresB)
	variance := seedsA + seedsB + sentenceVariance(a, b, scoresA, scoresB)

	quantile := distuv.UnitNormal.Quantile(0.975)
	if uncertainty := seedsA*seedsA/float64(len(a)-1) + seedsB*seedsB/float64(len(b)-1); uncertainty > 0 {
		freedom := min(variance*variance/uncertainty, 1e4) // Beyond that, t is normal.
		quantile = distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(0.975)
	}
	margin := quantile*math.Sqrt(variance) + 1e-9 // Rounding must not turn a tie into a gain.
	g.Low = g.Mean - margin
	g.High = g.Mean + margin
	switch {
	case g.Low > 0:
		g.Verdict = Holds
	case g.High < 0:
		g.Verdict = Reversed
	default:
		g.Verdict = CannotTell
	}
	return g, nil
}

func checkPaired(a, b []Tally) error {
	if len(a) == 0 || len(b) == 0 || len(a[0].Sentences) == 0 {
		return errors.New("a comparison needs at least one tally of at least one sentence from each system")
	}
	first := a[0]
	for _, t := range slices.Concat(a, b) {
		sameGold := slices.EqualFunc(t.Sentences, first.Sentences, func(x, y Counts) bool { return x.Gold == y.Gold })
		if t.Measure != first.Measure || !sameGold {
			return fmt.Errorf("a comparison needs tallies of the same gold sentences, but these differ (%s of %d, %s of %d)",
				first.Measure, len(first.Sentences), t.Measure, len(t.Sentences))
		}
	}
	return nil
}

// sentenceVariance is the part of the gain's variance that more seeds would not lessen. It comes from a paired bootstrap
// (Koehn 2004): every tally is scored on the same draw of sentences.
func sentenceVariance(a, b []Tally, scoresA, scoresB []float64) float64 {
	rng := rand.New(rand.NewPCG(1, 0))
	times := make([]int, len(a[0].Sentences))
	shifts := func(tallies []Tally, scores []float64) []float64 {
		drawn := scoresOn(tallies, times)
		for seed := range drawn {
			drawn[seed] -= scores[seed]
		}
		return drawn
	}
	gains := make([]float64, resamples)
	noise := 0.0
	for draw := range gains {
		clear(times)
		for range times {
			times[rng.IntN(len(times))]++
		}
		shiftsA := shifts(a, scoresA)
		shiftsB := shifts(b, scoresB)
		gains[draw] = stat.Mean(shiftsA, nil) - stat.Mean(shiftsB, nil)
		noise += (varianceOfMean(shiftsA) + varianceOfMean(shiftsB)) / resamples
	}
	return max(stat.Variance(gains, nil)-noise, 0)
}

func varianceOfMean(scores []float64) float64 {
	return stat.Variance(scores, nil) / float64(len(scores))
}

// scoresOn gives each tally's main score, with each sentence counted that many times.
func scoresOn(tallies []Tally, times []int) []float64 {
	scores := make([]float64, len(tallies))
	for seed, t := range tallies {
		var total Counts
		for i, n := range times {
			total.Correct += n * t.Sentences[i].Correct
			total.Gold += n * t.Sentences[i].Gold
			total.Predicted += n * t.Sentences[i].Predicted
		}
		scores[seed] = total.Scores(t.Measure).Main()
	}
	return scores
}
