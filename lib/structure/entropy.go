package structure

import (
	"fmt"
	"math"
	"slices"

	"github.com/trellis/trellis/lib/structure/internal/vec"
)

// Entropy is -Σ_y P(y) log P(y), in nats.
func Entropy(space Space, scores []float64) (float64, error) {
	entropy, err := crossEntropy(space, scores, scores)
	return max(entropy, 0), err
}

// KL is the divergence Σ_y P(y) log(P(y)/Q(y)), in nats, between the distributions that two
// sets of scores give. It is +Inf if q forbids a structure that p allows.
//
// A space may compute -Σ_y P(y) log Q(y) itself, with a method
//
//	CrossEntropy(p, q []float64) (float64, error)
//
// which is only called where q allows every part that p allows.
func KL(space Space, p, q []float64) (float64, error) {
	if err := Check(space, p); err != nil {
		return 0, fmt.Errorf("p: %w", err)
	}
	if _, err := space.Best(q); err != nil {
		return 0, fmt.Errorf("q: %w", err)
	}
	// Look for a structure of p with a part that q forbids. If there is none, p can forbid them too.
	probe, p := support(p), slices.Clone(p)
	for part := range p {
		if q[part] == negInf {
			probe[part]++
			p[part] = negInf
		}
	}
	if clash, err := space.Best(probe); err != nil {
		return 0, fmt.Errorf("p: %w", err)
	} else if clash.Score > 0 {
		return math.Inf(1), nil
	}
	cross, err := crossEntropy(space, p, q)
	if err != nil {
		return 0, err
	}
	entropy, err := crossEntropy(space, p, p)
	return max(cross-entropy, 0), err
}

// crossEntropy is -Σ_y P(y) log Q(y) = log Z_q - Σ_parts marginal_p · q. That difference
// loses digits when scores are large, so it is the last resort.
func crossEntropy(space Space, p, q []float64) (float64, error) {
	switch s := space.(type) {
	case interface {
		CrossEntropy(p, q []float64) (float64, error)
	}:
		return s.CrossEntropy(p, q)
	case planner:
		return s.Plain().crossEntropy(p, q)
	}
	marginals := make([]float64, len(p))
	if _, err := space.Marginals(p, marginals); err != nil {
		return 0, err
	}
	cross, err := LogZ(space, q)
	for part, marginal := range marginals {
		if marginal > 0 && p[part] > negInf {
			cross -= marginal * q[part]
		}
	}
	return cross, err
}

// crossEntropy follows the chain rule, which adds only terms that are not negative, and so
// stays accurate however large the scores:
//
//	H(item) = Σ_ways P(way | item) · (H(left) + H(right) - log Q(way | item))
func (r Recurrence) crossEntropy(p, q []float64) (float64, error) {
	wp, err := r.open(p)
	if err != nil {
		return 0, err
	}
	defer wp.close()
	wq, err := r.open(q)
	if err != nil {
		return 0, err
	}
	defer wq.close()
	cross := make([]float64, r.Items+1) // shifted by one, so that none has 0
	var scratch []float64
	for item := range r.Items {
		shares, totals := wp.visit(item), wq.visit(item)
		wp.chart[item] = vec.Softmax(shares)
		top := vec.Max(totals)
		scratch = append(scratch[:0], totals...)
		logSum := math.Log(vec.Exp(scratch, scratch, top))
		wq.chart[item] = top + logSum
		for i, way := range wp.list {
			if shares[i] > 0 {
				cross[item+1] += shares[i] * (cross[way.left+1] + cross[way.right+1] + (top - totals[i]) + logSum)
			}
		}
	}
	if _, err := wp.goal(); err != nil {
		return 0, err
	}
	return cross[r.Items], nil
}
