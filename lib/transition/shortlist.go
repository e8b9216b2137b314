package transition

import (
	"cmp"
	"math"
	"slices"
)

// A candidate is a beam entry and an action, before the action is applied.
type candidate struct {
	score          float64
	parent, action int
	row            int // the parent's row in the scorer's call
}

// A shortlist keeps the best few of a stream of candidates. It sorts whenever it holds twice as
// many as it needs, which costs O(log width) a candidate and raises the floor for those to come.
type shortlist struct {
	width int
	floor float64 // a later candidate must score above this, as it loses ties
	list  []candidate
}

func (s *shortlist) reset(width int) {
	s.width, s.floor, s.list = width, math.Inf(-1), s.list[:0]
}

func (s *shortlist) add(c candidate) {
	s.list = append(s.list, c)
	if len(s.list)/2 >= s.width {
		s.prune()
	}
}

// prune returns the best candidates so far, in order.
func (s *shortlist) prune() []candidate {
	slices.SortFunc(s.list, func(a, b candidate) int {
		switch {
		case a.score > b.score:
			return -1
		case a.score < b.score:
			return 1
		}
		return cmp.Or(a.parent-b.parent, a.action-b.action)
	})
	if len(s.list) >= s.width {
		s.list = s.list[:s.width]
		s.floor = s.list[s.width-1].score
	}
	return s.list
}
