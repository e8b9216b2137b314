package spans

import (
	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/internal/triangle"
)

// Bracketings is the set of trees as a treebank has them, whose phrases may have any number of children: every set of
// labelled spans of which no two cross or coincide, the empty set included. Its parts are those of the [Space] that
// it converts to.
//
// A Space with an empty label that scores 0 has the same best tree, but holds each tree once for each way to binarise it.
// Here each has one derivation, so probabilities and k-best lists are those of trees.
type Bracketings Space

// Size is the number of parts.
func (b Bracketings) Size() int { return Space(b).Size() }

// Plain is CKY, with a phrase's children joined from left to right.
//
//	several(i, j) = ⊕_{i<k<j} some(i, k) + one(k, j)
//	one(i, i+1)   = 0 ⊕ ⊕_l span[i][i+1][l]
//	one(i, j)     = ⊕_l several(i, j) + span[i][j][l]
//	some(i, j)    = one(i, j) ⊕ several(i, j)
//	goal          = some(0, n)
func (b Bracketings) Plain() structure.Recurrence {
	const several, one, some, kinds = 0, 1, 2, 3
	at := func(kind, i, j int) int { return kinds*triangle.Index(i, j-1) + kind }
	items := max(kinds*b.Length*(b.Length+1)/2, 1)
	return structure.Recurrence{Parts: b.Size(), Items: items, Build: func(item int, ways *structure.Ways) {
		i, last := triangle.Cell(item / kinds)
		switch j, kind := last+1, item%kinds; {
		case kind == several && j == i+1: // It stands for the bare word, or for the empty sentence.
			ways.Leaf()
		case kind == several:
			for k := i + 1; k < j; k++ {
				ways.Binary(at(some, i, k), at(one, k, j))
			}
		case kind == one:
			if j == i+1 {
				ways.Unary(at(several, i, j))
			}
			for label := range b.Labels {
				ways.Unary(at(several, i, j), Space(b).Part(i, j, label))
			}
		default:
			ways.Unary(at(one, i, j))
			if j > i+1 {
				ways.Unary(at(several, i, j))
			}
		}
	}}
}

// Marginals is the inside-outside algorithm.
func (b Bracketings) Marginals(scores, marginals []float64) (logZ float64, err error) {
	return b.Plain().Marginals(scores, marginals)
}

// Best is the CKY algorithm.
func (b Bracketings) Best(scores []float64) (structure.Solution, error) {
	return b.Plain().Best(scores)
}
