package nonprojective

import (
	"errors"
	"math"

	"github.com/trellis/trellis/lib/structure"
)

// pair is a weight under two sets of scores, in log space, with the cross-entropy of the choices
// summed into it. That is the expectation semiring (Li and Eisner 2009) in a normalised form,
// which never takes the difference of log Z and an expected score, as both may be huge.
type pair struct{ p, q, cross float64 }

func (a pair) times(b pair) pair { return pair{a.p + b.p, a.q + b.q, a.cross + b.cross} }

func (a pair) over(b pair) pair { return pair{a.p - b.p, a.q - b.q, a.cross - b.cross} }

func (a pair) plus(b pair) pair {
	if math.IsInf(b.q, -1) {
		return a
	}
	if math.IsInf(a.q, -1) {
		return b
	}
	topQ, topP := max(a.q, b.q), max(a.p, b.p)
	logQ := math.Log(1 + math.Exp(-math.Abs(a.q-b.q)))
	if math.IsInf(topP, -1) {
		return pair{topP, topQ + logQ, 0}
	}
	if a.p < b.p {
		a, b = b, a
	}
	odds := math.Exp(b.p - a.p)
	cross := (a.cross + (topQ - a.q) + odds*(b.cross+(topQ-b.q))) / (1 + odds)
	return pair{topP + math.Log(1+odds), topQ + logQ, cross + logQ}
}

// CrossEntropy is -Σ_y P(y) log Q(y), for [structure.Entropy] and [structure.KL].
// It is an error if q forbids an arc that p allows; KL takes care of that case.
func (s Space) CrossEntropy(p, q []float64) (float64, error) {
	e, err := s.plan(p)
	if err != nil {
		return 0, err
	}
	if err := structure.Check(s, q); err != nil {
		return 0, err
	}
	n, zero := s.Length, pair{math.Inf(-1), math.Inf(-1), 0}
	w, rowP, rowQ := make([][]pair, n), make([]float64, n+1), make([]float64, n+1)
	for d := range w {
		e.shifted(rowP, p, d)
		e.shifted(rowQ, q, d)
		w[d] = make([]pair, n+1)
		for h := range w[d] {
			if !math.IsInf(rowP[h], -1) && !(rowQ[h] > math.Inf(-1)) {
				return 0, errors.New("q forbids an arc that p allows")
			}
			w[d][h] = pair{rowP[h], rowQ[h], 0}
		}
	}
	cross := 0.0
	for k := range n {
		pivot := zero
		for _, weight := range w[k][k+1 : e.pivotEnd(k)] {
			pivot = pivot.plus(weight)
		}
		cross += pivot.cross
		for d := k + 1; d < n; d++ {
			through := w[d][k].over(pivot)
			for h := k + 1; h <= n; h++ {
				w[d][h] = w[d][h].plus(through.times(w[k][h]))
			}
		}
	}
	return cross, nil
}
