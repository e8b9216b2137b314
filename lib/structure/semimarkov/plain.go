package semimarkov

import (
	"math"

	"github.com/trellis/trellis/lib/structure"
)

// Plain is the semi-Markov recurrence. Both items stand for the segments before position t:
// in closed(t, y) the last has label y, and in open(t, y) the next will have it.
//
//	open(0, y)   = start[y]
//	open(t, y)   = ⊕_x closed(t, x) + transition[x][y]
//	closed(t, y) = ⊕_w open(t-w, y) + segment[t-w][w-1][y]
//	goal         = ⊕_y closed(n, y) + stop[y]
func (s Space) Plain() structure.Recurrence {
	closed := func(t, y int) int { return 2*t*s.Labels + y }
	open := func(t, y int) int { return (2*t+1)*s.Labels + y }
	goal := open(s.Length, 0)
	return structure.Recurrence{Parts: s.Size(), Items: goal + 1, Build: func(item int, ways *structure.Ways) {
		if item == goal {
			if s.Length == 0 {
				ways.Leaf()
			}
			for y := range s.Labels {
				ways.Unary(closed(s.Length, y), s.Stop(y))
			}
			return
		}
		switch t, y := item/s.Labels/2, item%s.Labels; {
		case item == closed(t, y):
			for start := t - 1; start >= max(t-s.MaxWidth, 0); start-- {
				ways.Unary(open(start, y), s.Segment(start, t, y))
			}
		case t == 0:
			ways.Leaf(s.Start(y))
		default:
			for x := range s.Labels {
				ways.Unary(closed(t, x), s.Transition(x, y))
			}
		}
	}}
}

// Marginals is the semi-Markov forward-backward algorithm, in log space.
func (s Space) Marginals(scores, marginals []float64) (logZ float64, err error) {
	return s.Plain().Marginals(scores, marginals)
}

// Best is the semi-Markov Viterbi algorithm.
func (s Space) Best(scores []float64) (structure.Solution, error) { return s.Plain().Best(scores) }

// Impose forbids the segments that overlap a segment, for [structure.Require].
// It reports false for any other part.
func (s Space) Impose(scores []float64, part int) bool {
	if part >= s.Transition(0, 0) {
		return false
	}
	kept := s.segment(part)
	first := max(kept.Start-s.MaxWidth+1, 0)
	last := min(kept.End, s.Length)
	for other := s.Segment(first, first+1, 0); other < s.Segment(last, last+1, 0); other++ {
		if other != part && s.segment(other).End > kept.Start {
			scores[other] = math.Inf(-1)
		}
	}
	return true
}

// Gains keeps the marginals of segments alone, so that [structure.MBR] maximises
// the expected number of correct labelled segments.
func (s Space) Gains(marginals []float64) { clear(marginals[s.Transition(0, 0):]) }
