package chain

import (
	"math"

	"github.com/trellis/trellis/lib/structure"
)

// Plain is the chain as a recurrence. Item (t, y) stands for the tags of positions
// 0..t that end in y. With ⊕ = max this is Viterbi, and with log-sum-exp the forward algorithm.
//
//	α(0, y) = start[y] + emission[0][y]
//	α(t, y) = ⊕_x α(t-1, x) + transition[x][y] + emission[t][y]
//	goal    = ⊕_y α(n-1, y) + stop[y]
func (s Space) Plain() structure.Recurrence {
	goal := s.Length * s.Tags
	alpha := func(t, y int) int { return t*s.Tags + y }
	return structure.Recurrence{Parts: s.Size(), Items: goal + 1, Build: func(item int, ways *structure.Ways) {
		switch {
		case s.Length == 0:
			ways.Leaf()
		case item == goal:
			for y := range s.Tags {
				ways.Unary(alpha(s.Length-1, y), s.Stop(y))
			}
		case item < s.Tags:
			ways.Leaf(s.Start(item), s.Emission(0, item))
		default:
			t, y := item/s.Tags, item%s.Tags
			for x := range s.Tags {
				ways.Unary(alpha(t-1, x), s.Transition(t, x, y), s.Emission(t, y))
			}
		}
	}}
}

// Impose forbids the tags that compete with a part, for [structure.Require].
// It reports false for a shared transition, which belongs to no one position.
func (s Space) Impose(scores []float64, part int) bool {
	only := func(t, tag int) {
		for y := range s.Tags {
			if y != tag {
				scores[s.Emission(t, y)] = math.Inf(-1)
			}
		}
	}
	switch transition := part - s.Length*s.Tags; {
	case s.Length == 0:
		return false
	case transition < 0:
		only(part/s.Tags, part%s.Tags)
	case part >= s.Stop(0):
		only(s.Length-1, part-s.Stop(0))
	case part >= s.Start(0):
		only(0, part-s.Start(0))
	case s.PerPosition:
		t := transition / (s.Tags * s.Tags)
		only(t, transition/s.Tags%s.Tags)
		only(t+1, transition%s.Tags)
	default:
		return false
	}
	return true
}

// Gains keeps the marginals of emissions alone, so that [structure.MBR] maximises
// the expected number of correct tags.
func (s Space) Gains(marginals []float64) { clear(marginals[s.Length*s.Tags:]) }
