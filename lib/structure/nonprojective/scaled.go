package nonprojective

import (
	"math"

	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/internal/vec"
)

// Marginals applies the Matrix-Tree theorem by an elimination that never subtracts weights, so
// it is accurate however strongly words prefer each other as head. Where scores are so far
// apart that exponentials would underflow, it takes the same steps in log space.
func (s Space) Marginals(scores, marginals []float64) (logZ float64, err error) {
	if err := structure.CheckMarginals(s, scores, marginals); err != nil {
		return 0, err
	}
	if s.Length == 0 {
		clear(marginals)
		return 0, nil
	}
	guess := elimination{s, 1 + vec.ArgMax(scores[1:s.Length+1])}
	if logZ, ok := guess.scaledMarginals(scores, marginals); ok {
		return logZ, nil
	}
	e, err := s.plan(scores)
	if err != nil {
		return 0, err
	}
	if e != guess {
		if logZ, ok := e.scaledMarginals(scores, marginals); ok {
			return logZ, nil
		}
	}
	return e.logMarginals(scores, marginals), nil
}

// scaledMarginals is logMarginals on the weights themselves, with the weights into each word
// scaled to sum to 1. Then an underflow, which changes a weight by under 1e-300, changes Z by
// no more than n times that. So it reports false unless Z is far larger.
//
// Each row and column takes all its updates at once, when its turn comes (Crout's order),
// which makes every inner loop a product of a matrix and a vector.
func (e elimination) scaledMarginals(scores, marginals []float64) (logZ float64, ok bool) {
	n, side := e.Length, e.Length+1
	buffer := vec.Borrow(3*side*side + 3*side)
	defer buffer.Return()
	weights, w, g := buffer.Take(side*side), buffer.Take(side*side), buffer.Take(side*side)
	pivots, column, sums := buffer.Take(side), buffer.Take(side), buffer.Take(side)
	for d := range n {
		row := weights[d*side:][:side]
		e.incoming(row, scores, d)
		if logZ += vec.Softmax(row); math.IsInf(logZ, -1) {
			return 0, false
		}
	}
	copy(w, weights)

	z := 1.0
	for k := range n {
		heads := w[k*side+k+1 : (k+1)*side]
		vec.AddVecMat(heads, w[k*side:][:k], w[k+1:], side)
		pivots[k] = vec.Sum(heads[:e.pivotEnd(k)-k-1])
		if z *= pivots[k]; !vec.InRange(z) {
			return 0, false
		}
		vec.Scale(heads, 1/pivots[k])
		for j := range k {
			column[j] = w[j*side+k]
		}
		vec.MatVec(sums[k+1:n], w[(k+1)*side:], column[:k], side)
		for d := k + 1; d < n; d++ {
			w[d*side+k] += sums[d]
		}
	}

	for k := n - 1; k >= 0; k-- {
		heads, dHeads := w[k*side+k+1:(k+1)*side], g[k*side+k+1:(k+1)*side]
		rest := g[(k+1)*side+k+1:]
		vec.MatVec(sums[k+1:n], rest, heads, side)
		for d := k + 1; d < n; d++ {
			column[d], g[d*side+k] = w[d*side+k], sums[d]
		}
		g[k*side+k] = 0
		clear(dHeads)
		vec.AddVecMat(dHeads, column[k+1:n], rest, side)
		dPivot := 1 - vec.Dot(dHeads, heads)
		for h := range e.pivotEnd(k) - k - 1 {
			if dHeads[h] += dPivot; dHeads[h] < 0 {
				dHeads[h] = 0
			}
		}
		vec.Scale(dHeads, 1/pivots[k])
	}

	for d := range n {
		row := weights[d*side:][:side]
		vec.Mul(row, row, g[d*side:])
		e.store(marginals, row, d)
	}
	for head := range side {
		marginals[head*side] = 0
	}
	return logZ + math.Log(z), true
}
