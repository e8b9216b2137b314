package rules

import (
	"math"

	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/internal/vec"
)

// The charts here hold node i at i+1, after an entry for none, and the goal last.

// Best is [Space.Plain] with ⊕ = max, tuned: it reads the parts in one pass.
func (s *Space) Best(scores []float64) (structure.Solution, error) {
	if s.Size() == 0 {
		return s.Plain().Best(scores)
	}
	if err := structure.Check(s, scores); err != nil {
		return structure.Solution{}, err
	}
	goal := len(s.nodes)
	buffer := vec.Borrow(goal + 2)
	defer buffer.Return()
	chart := buffer.Take(goal + 2)
	best := func(node int) (part int, top float64) {
		top = math.Inf(-1)
		first := s.first[node]
		for i, e := range s.edges[first:s.first[node+1]] {
			if total := chart[e.left+1] + chart[e.right+1] + scores[first+i]; total > top {
				part, top = first+i, total
			}
		}
		return part, top
	}
	chart[0] = 0
	for node := range goal + 1 {
		_, chart[node+1] = best(node)
	}
	if math.IsInf(chart[goal+1], -1) {
		return structure.Solution{}, structure.ErrNoStructure
	}
	parts := make([]int, 0, 2*s.length)
	for stack := []int32{int32(goal)}; len(stack) > 0; {
		node := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; node != none {
			part, _ := best(int(node))
			parts, stack = append(parts, part), append(stack, s.edges[part].right, s.edges[part].left)
		}
	}
	return structure.Solution{Parts: parts, Score: chart[goal+1]}, nil
}

// Marginals is the inside-outside algorithm, in log space, tuned: the inside pass leaves
// P(part | its node) in marginals, so each part costs one exponential.
func (s *Space) Marginals(scores, marginals []float64) (logZ float64, err error) {
	if s.Size() == 0 {
		return s.Plain().Marginals(scores, marginals)
	}
	if err := structure.CheckMarginals(s, scores, marginals); err != nil {
		return 0, err
	}
	goal := len(s.nodes)
	buffer := vec.Borrow(2 * (goal + 2))
	defer buffer.Return()
	inside, uses := buffer.Take(goal+2), buffer.Take(goal+2)
	inside[0] = 0
	for node := range goal + 1 {
		first, last := s.first[node], s.first[node+1]
		for i, e := range s.edges[first:last] {
			marginals[first+i] = inside[e.left+1] + inside[e.right+1] + scores[first+i]
		}
		inside[node+1] = vec.Softmax(marginals[first:last])
	}
	if math.IsInf(inside[goal+1], -1) {
		return 0, structure.ErrNoStructure
	}
	clear(uses)
	uses[goal+1] = 1
	for node := goal; node >= 0; node-- {
		first, used := s.first[node], uses[node+1]
		for i, e := range s.edges[first:s.first[node+1]] {
			share := used * marginals[first+i]
			marginals[first+i] = share
			uses[e.left+1] += share
			uses[e.right+1] += share
		}
	}
	return inside[goal+1], nil
}
