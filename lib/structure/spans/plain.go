package spans

import (
	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/internal/triangle"
)

// Plain is the CKY algorithm as a recurrence. A span's label does not depend on where
// it splits, so the two choices are separate items.
//
//	split(i, i+1)  = 0
//	split(i, j)    = ⊕_{i<k<j} labelled(i, k) + labelled(k, j)
//	labelled(i, j) = ⊕_l split(i, j) + span[i][j][l]
//	goal           = labelled(0, n)
func (s Space) Plain() structure.Recurrence {
	split := func(i, j int) int { return 2 * triangle.Index(i, j-1) }
	labelled := func(i, j int) int { return split(i, j) + 1 }
	// With no words the goal is item 0, a split with no parts.
	items := max(s.Length*(s.Length+1), 1)
	return structure.Recurrence{Parts: s.Size(), Items: items, Build: func(item int, ways *structure.Ways) {
		i, last := triangle.Cell(item / 2)
		switch j := last + 1; {
		case item == labelled(i, j):
			for label := range s.Labels {
				ways.Unary(split(i, j), s.Part(i, j, label))
			}
		case j == i+1:
			ways.Leaf()
		default:
			for k := i + 1; k < j; k++ {
				ways.Binary(labelled(i, k), labelled(k, j))
			}
		}
	}}
}
