package vec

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
	for i, m := range marginals {
		if m <= 2*leak {
			marginals[i] = 0
		}
	}
}
