package vec

import "math"

// Floor is what a tuned algorithm adds to every value in its chart of products of
// exponentials. It is far more than underflow can take from that value, so the
// result is an upper bound: it is the exact answer for a larger set of structures,
// in which any item may be replaced by a phantom of weight Floor.
//
// The outside pass gives the expected number of phantoms in a structure for nothing:
//
//	leak = Floor · Σ_items ∂ log Z / ∂ item
//
// The leak bounds the relative error of Z and the absolute error of each probability.
const Floor = 1e-290

// Trusted reports whether a leak is too small to matter. It is false for NaN,
// which is what overflow leaves behind.
func Trusted(leak float64) bool { return leak < 1e-17 }

// Flush zeroes the marginals that may be due to phantoms alone, so that a part that
// occurs in no legal structure gets exactly 0.
func Flush(marginals []float64, leak float64) {
	if Vectorised(len(marginals)) {
		zeroUpToAVX2(marginals, 2*leak)
		return
	}
	for i, m := range marginals {
		if m <= 2*leak {
			marginals[i] = 0
		}
	}
}

// Attempts is how often a chart is filled, with a new tilt each time, before log space takes over.
const Attempts = 4

// InRange reports whether a chart value is far from both Floor and overflow.
func InRange(value float64) bool { return value > 1e-260 && value < 1e260 }

// Drift estimates the log of the factor by which a chart grows with each word, from
// totals[w], the sum of its values of width w. Every structure has the same number of
// parts, so taking the drift from each score changes no probability, and levels the chart.
func Drift(totals []float64) float64 {
	drift := 0.0
	for width := 1; width < len(totals) && totals[width] < 1e260; width++ {
		if InRange(totals[width]) {
			drift = math.Log(totals[width]) / float64(width)
		}
	}
	return drift
}
