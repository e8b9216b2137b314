package siblings

import (
	"math"

	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/internal/arcs"
	"github.com/trellis/trellis/lib/structure/internal/triangle"
)

// The kinds of item over positions i..j.
const (
	facing   = iota // i with its right half-tree, then j with its left half-tree: adjacent siblings
	arcRight        // the arc i→j and all that lies under it
	arcLeft         // the arc j→i and all that lies under it
	left            // j with all its descendants to the left
	right           // i with all its descendants to the right
	kinds
)

// Plain is the second-order Eisner algorithm as a recurrence. An arc is either the first on
// its side, or is built from the arc to its inner sibling k.
//
//	facing(i, j)   = ⊕_{i≤k<j} right(i, k) + left(k+1, j)
//	arcRight(i, j) = arc[i][j] + (left(i+1, j) ⊕ ⊕_{i<k<j} arcRight(i, k) + facing(k, j) + sibling[i][j][k])
//	arcLeft(i, j)  = arc[j][i] + (right(i, j-1) ⊕ ⊕_{i<k<j} facing(i, k) + arcLeft(k, j) + sibling[j][i][k])
//	left(i, j)     = ⊕_{i≤k<j} left(i, k) + arcLeft(k, j)
//	right(i, j)    = ⊕_{i<k≤j} arcRight(i, k) + right(k, j)
//	goal           = right(0, n)
func (s Space) Plain() structure.Recurrence {
	at := func(kind, i, j int) int { return triangle.Index(i, j)*kinds + kind }
	return structure.Recurrence{Parts: s.Size(), Items: at(right, 0, s.Length) + 1, Build: func(item int, ways *structure.Ways) {
		i, j := triangle.Cell(item / kinds)
		switch kind := item % kinds; {
		case i == j:
			if kind == left || kind == right {
				ways.Leaf()
			}
		case kind == right:
			for k := i + 1; k <= j; k++ {
				ways.Binary(at(arcRight, i, k), at(right, k, j))
			}
		case kind == arcRight:
			ways.Unary(at(left, i+1, j), s.Arc(i, j))
			for k := i + 1; k < j && (i > 0 || s.ManyRoots); k++ {
				ways.Binary(at(arcRight, i, k), at(facing, k, j), s.Arc(i, j), s.Sibling(i, j, k))
			}
		case i == 0: // the root is no one's dependent
		case kind == left:
			for k := i; k < j; k++ {
				ways.Binary(at(left, i, k), at(arcLeft, k, j))
			}
		case kind == arcLeft:
			ways.Unary(at(right, i, j-1), s.Arc(j, i))
			for k := i + 1; k < j; k++ {
				ways.Binary(at(facing, i, k), at(arcLeft, k, j), s.Arc(j, i), s.Sibling(j, i, k))
			}
		case kind == facing:
			for k := i; k < j; k++ {
				ways.Binary(at(right, i, k), at(left, k+1, j))
			}
		}
	}}
}

// Marginals is the inside-outside algorithm, in log space.
func (s Space) Marginals(scores, marginals []float64) (logZ float64, err error) {
	return s.Plain().Marginals(scores, marginals)
}

// Best returns the highest-scoring tree.
func (s Space) Best(scores []float64) (structure.Solution, error) { return s.Plain().Best(scores) }

// Impose forbids the arcs that compete with a part, for [structure.Require].
// It reports false for an unused part.
func (s Space) Impose(scores []float64, part int) bool {
	n := s.Length
	if part < arcs.Size(n) {
		return arcs.Impose(n, scores, part)
	}
	head, dependent, inner := part/arcs.Size(n)-1, part/(n+1)%(n+1), part%(n+1)
	if dependent == 0 || inner <= min(head, dependent) || inner >= max(head, dependent) {
		return false
	}
	arcs.Impose(n, scores, s.Arc(head, dependent))
	arcs.Impose(n, scores, s.Arc(head, inner))
	for between := min(inner, dependent) + 1; between < max(inner, dependent); between++ {
		scores[s.Arc(head, between)] = math.Inf(-1)
	}
	return true
}

// Gains keeps the marginals of arcs alone, so that [structure.MBR] maximises
// the expected number of correct heads.
func (s Space) Gains(marginals []float64) { clear(marginals[arcs.Size(s.Length):]) }
