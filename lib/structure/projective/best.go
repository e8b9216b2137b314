package projective

import (
	"math"

	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/internal/vec"
)

// square is a matrix over positions 0..n. The tuned charts keep item (i, j) at both [i][j]
// and [j][i], so that a sum over split points reads two rows from left to right.
type square struct {
	cells []float64
	side  int
}

func newSquare(buffer *vec.Buffer, side int) square { return square{buffer.Take(side * side), side} }

func (m square) at(i, j int) float64 { return m.cells[i*m.side+j] }

func (m square) row(i, from, to int) []float64 { return m.cells[i*m.side+from : i*m.side+to] }

func (m square) set(i, j int, value float64) { m.cells[i*m.side+j] = value }

func (m square) mirror(i, j int, value float64) {
	m.cells[i*m.side+j], m.cells[j*m.side+i] = value, value
}

// Best is [Space.Plain] with ⊕ = max, tuned. It minimises negated scores, keeps no
// back-pointers, and finds each split again on the way down.
func (s Space) Best(scores []float64) (structure.Solution, error) {
	if err := structure.Check(s, scores); err != nil {
		return structure.Solution{}, err
	}
	n, inf := s.Length, math.Inf(1)
	buffer := vec.Borrow(3 * len(scores))
	defer buffer.Return()
	lefts, rights := newSquare(buffer, n+1), newSquare(buffer, n+1)
	arcs := newSquare(buffer, n+1) // the trapezoids, by head and dependent
	for i := range n + 1 {
		lefts.set(i, i, 0)
		rights.set(i, i, 0)
	}
	for width := 1; width <= n; width++ {
		for i, j := 0, width; j <= n; i, j = i+1, j+1 {
			f, l, r := minima(
				rights.row(i, i+1, j), lefts.row(j, i+2, j+1),
				lefts.row(i, i+1, j), arcs.row(j, i+1, j),
				arcs.row(i, i+1, j), rights.row(j, i+1, j))
			f = min(f, lefts.at(j, i+1))
			toRight, toLeft := f-scores[s.Arc(i, j)], f-scores[s.Arc(j, i)]
			if r = min(r, toRight); s.barred(i, j) {
				r = inf
			}
			arcs.set(i, j, toRight)
			arcs.set(j, i, toLeft)
			lefts.mirror(i, j, min(l, toLeft))
			rights.mirror(i, j, r)
		}
	}
	if rights.at(0, n) == inf {
		return structure.Solution{}, structure.ErrNoStructure
	}

	type half struct{ head, end int }
	parts := make([]int, n)
	for stack := append(make([]half, 0, 64), half{0, n}); len(stack) > 0; {
		head, end := stack[len(stack)-1].head, stack[len(stack)-1].end
		stack = stack[:len(stack)-1]
		var dependent int
		switch {
		case head == end:
			continue
		case head < end:
			dependent = head + 1 + vec.ArgMinSum(arcs.row(head, head+1, end+1), rights.row(end, head+1, end+1))
		default:
			dependent = end + vec.ArgMinSum(lefts.row(end, end, head), arcs.row(head, end, head))
		}
		parts[dependent-1] = s.Arc(head, dependent)
		i, j := min(head, dependent), max(head, dependent)
		k := i + vec.ArgMinSum(rights.row(i, i, j), lefts.row(j, i+1, j+1))
		stack = append(stack, half{dependent, end}, half{i, k}, half{j, k + 1})
	}
	return structure.Solution{Parts: parts, Score: 0 - rights.at(0, n)}, nil
}

// minima is three calls to vec.MinSum in one loop.
func minima(a, b, c, d, e, f []float64) (ab, cd, ef float64) {
	b, c, d, e, f = b[:len(a)], c[:len(a)], d[:len(a)], e[:len(a)], f[:len(a)]
	ab, cd, ef = math.Inf(1), math.Inf(1), math.Inf(1)
	for k := range a {
		ab, cd, ef = min(ab, a[k]+b[k]), min(cd, c[k]+d[k]), min(ef, e[k]+f[k])
	}
	return ab, cd, ef
}

// dots is three calls to vec.Dot in one loop.
func dots(a, b, c, d, e, f []float64) (ab, cd, ef float64) {
	b, c, d, e, f = b[:len(a)], c[:len(a)], d[:len(a)], e[:len(a)], f[:len(a)]
	for k := range a {
		ab += a[k] * b[k]
		cd += c[k] * d[k]
		ef += e[k] * f[k]
	}
	return ab, cd, ef
}
