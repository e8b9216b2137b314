package nonprojective

import (
	"math"
	"slices"

	"github.com/trellis/trellis/lib/structure/internal/vec"
)

// elimination computes Z, which the Matrix-Tree theorem gives as the determinant of the
// graph's Laplacian. Gaussian elimination would subtract nearly equal numbers wherever words
// prefer each other as head. This does the same steps without a subtraction (Grassmann, Taksar
// and Heyman 1985). Take out word k, and let each arc from it skip to one of k's own heads:
//
//	pivot_k   = Σ_h w[k][h]                      over the root and the words that remain
//	w[d][h]  += w[d][k] · w[k][h] / pivot_k      for each d and h ≠ d that remain
//	Z         = Π_k pivot_k
//
// For one root, multiply the root's arcs by ε and keep the term of Z that is linear in ε:
// the root then drops out of every pivot but the last.
//
// Matrices are w[dependent][head]. They number the words 0..n-1 in the order in which they
// are taken out, and the root n.
type elimination struct {
	Space
	// last is the word that is taken out last. For one root it must be able to head a tree,
	// or some pivot is 0.
	last int
}

// word is the position in the sentence of index i.
func (e elimination) word(i int) int {
	switch i + 1 {
	case e.Length + 1:
		return 0
	case e.Length:
		return e.last
	case e.last:
		return e.Length
	}
	return i + 1
}

// pivotEnd bounds the heads that count in pivot k: they are k+1..pivotEnd-1.
func (e elimination) pivotEnd(k int) int {
	if e.ManyRoots || k == e.Length-1 {
		return e.Length + 1
	}
	return e.Length
}

// plan checks that there is a tree, and takes out last the word at the top of the best one.
func (s Space) plan(scores []float64) (elimination, error) {
	best, err := s.Best(scores)
	if err != nil {
		return elimination{}, err
	}
	return elimination{s, 1 + slices.Index(s.Heads(best.Parts), 0)}, nil
}

// incoming fills row with the scores of the arcs into index d.
func (e elimination) incoming(row, scores []float64, d int) {
	side, word := e.Length+1, e.word(d)
	for h := range e.Length {
		row[h] = scores[(h+1)*side+word]
	}
	row[e.last-1], row[e.Length-1] = row[e.Length-1], row[e.last-1]
	row[e.Length], row[d] = scores[word], math.Inf(-1)
}

// store writes the marginals of the arcs into index d. They sum to 1 but for rounding, which it removes.
func (e elimination) store(marginals, row []float64, d int) {
	side, word, scale := e.Length+1, e.word(d), 1/vec.Sum(row)
	row[e.last-1], row[e.Length-1] = row[e.Length-1], row[e.last-1]
	for h, m := range row[:e.Length] {
		marginals[(h+1)*side+word] = m * scale
	}
	marginals[word] = row[e.Length] * scale
}

// logWeights returns the scores as a matrix, less each word's best, and what that takes from each tree.
func (e elimination) logWeights(scores []float64) (w [][]float64, shift float64) {
	w = make([][]float64, e.Length)
	for d := range w {
		w[d] = make([]float64, e.Length+1)
		shift += e.shifted(w[d], scores, d)
	}
	return w, shift
}

func (e elimination) shifted(row, scores []float64, d int) (top float64) {
	e.incoming(row, scores, d)
	top = vec.Max(row)
	for h := range row {
		row[h] -= top
	}
	return top
}

// logMarginals runs the elimination in log space, where nothing underflows, and then
// differentiates it backwards: the marginal of an arc is w · ∂ log Z / ∂ w.
func (e elimination) logMarginals(scores, marginals []float64) (logZ float64) {
	n := e.Length
	w, logZ := e.logWeights(scores)
	pivots, terms := make([]float64, n), make([]float64, n+1)
	for k := range n {
		pivots[k] = vec.Softmax(append(terms[:0], w[k][k+1:e.pivotEnd(k)]...))
		logZ += pivots[k]
		for h := k + 1; h <= n; h++ {
			w[k][h] -= pivots[k]
		}
		for d := k + 1; d < n; d++ {
			for h := k + 1; h <= n; h++ {
				w[d][h] = vec.LogAdd(w[d][h], w[d][k]+w[k][h]) // w[d][d] is never read
			}
		}
	}

	// g[d][h] is log ∂ log Z / ∂ w[d][h]. Steps only add to w, so it is the same at every step.
	g := make([][]float64, n)
	logSum := func(from, to int, term func(i int) float64) float64 {
		for i := from; i < to; i++ {
			terms[i] = term(i)
		}
		return vec.Softmax(terms[from:to])
	}
	for k := n - 1; k >= 0; k-- {
		g[k] = slices.Repeat([]float64{math.Inf(-1)}, n+1)
		dPivot := 1.0 // ∂ log Z / ∂ log pivot: 1, less the expected number of arcs that skip k
		for h := k + 1; h <= n; h++ {
			g[k][h] = logSum(k+1, n, func(d int) float64 { return g[d][h] + w[d][k] })
			dPivot -= math.Exp(g[k][h] + w[k][h])
		}
		for h := k + 1; h <= n; h++ {
			if h < e.pivotEnd(k) {
				top := max(g[k][h], 0)
				g[k][h] = top + math.Log(max(math.Exp(g[k][h]-top)+dPivot*math.Exp(-top), 0))
			}
			g[k][h] -= pivots[k]
		}
		for d := k + 1; d < n; d++ {
			g[d][k] = logSum(k+1, n+1, func(h int) float64 { return g[d][h] + w[k][h] })
		}
	}

	clear(marginals)
	for d := range n {
		e.shifted(terms, scores, d)
		for h := range terms {
			terms[h] += g[d][h]
		}
		vec.Softmax(terms)
		e.store(marginals, terms, d)
	}
	return logZ
}
