package projective

import (
	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/internal/triangle"
)

// The kinds of item over positions i..j.
const (
	facing   = iota // i with its right half-tree, then j with its left half-tree
	arcRight        // the same, with the arc i→j: a trapezoid
	arcLeft         // the same, with the arc j→i
	left            // j with all its descendants to the left: a triangle
	right           // i with all its descendants to the right
	kinds
)

// Plain is Eisner's algorithm as a recurrence.
//
//	facing(i, j)   = ⊕_{i≤k<j} right(i, k) + left(k+1, j)
//	arcRight(i, j) = facing(i, j) + arc[i][j]
//	arcLeft(i, j)  = facing(i, j) + arc[j][i]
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
		case kind == facing:
			for k := i; k < j; k++ {
				ways.Binary(at(right, i, k), at(left, k+1, j))
			}
		case kind == arcRight:
			ways.Unary(at(facing, i, j), s.Arc(i, j))
		case kind == arcLeft && i > 0:
			ways.Unary(at(facing, i, j), s.Arc(j, i))
		case kind == left && i > 0:
			for k := i; k < j; k++ {
				ways.Binary(at(left, i, k), at(arcLeft, k, j))
			}
		case kind == right && !s.barred(i, j):
			for k := i + 1; k <= j; k++ {
				ways.Binary(at(arcRight, i, k), at(right, k, j))
			}
		}
	}}
}
