package spans

import (
	"math"

	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/internal/vec"
)

// Best is [Space.Plain] with ⊕ = max, tuned. It minimises negated scores and keeps span (i, j)
// at both [i][j] and [j][i], so that the search for a split reads two rows from left to right.
// It keeps no back-pointers, and finds each split and label again on the way down.
func (s Space) Best(scores []float64) (structure.Solution, error) {
	if s.Size() <= 0 {
		return s.Plain().Best(scores)
	}
	if err := structure.Check(s, scores); err != nil {
		return structure.Solution{}, err
	}
	n, side := s.Length, s.Length+1
	buffer := vec.Borrow(side * side)
	defer buffer.Return()
	costs := buffer.Take(side * side)
	children := func(i, j int) (left, right []float64) {
		return costs[i*side+i+1 : i*side+j], costs[j*side+i+1 : j*side+j]
	}
	for width := 1; width <= n; width++ {
		for i, j := 0, width; j <= n; i, j = i+1, j+1 {
			cost := -vec.Max(s.labels(scores, i, j))
			if width > 1 {
				cost += vec.MinSum(children(i, j))
			}
			costs[i*side+j], costs[j*side+i] = cost, cost
		}
	}
	if math.IsInf(costs[n], 1) {
		return structure.Solution{}, structure.ErrNoStructure
	}

	parts := make([]int, 0, 2*n-1)
	for stack := append(make([][2]int, 0, 64), [2]int{0, n}); len(stack) > 0; {
		i, j := stack[len(stack)-1][0], stack[len(stack)-1][1]
		stack = stack[:len(stack)-1]
		parts = append(parts, s.Part(i, j, vec.ArgMax(s.labels(scores, i, j))))
		if j > i+1 {
			k := i + 1 + vec.ArgMinSum(children(i, j))
			stack = append(stack, [2]int{k, j}, [2]int{i, k})
		}
	}
	return structure.Solution{Parts: parts, Score: 0 - costs[n]}, nil
}
