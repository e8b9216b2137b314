// Package nonprojective is dependency trees whose arcs may cross: the spanning arborescences
// of the graph of arcs (McDonald, Pereira, Ribarov and Hajič 2005; Koo, Globerson, Carreras
// and Collins 2007, "Structured prediction models via the Matrix-Tree theorem").
//
//	score(y) = Σ_d arc[head of d][d]
//
// No dynamic program covers them. For n words, Best takes O(n²) time, structure.KBest O(k·n³)
// and the other queries O(n³). Memory is O(n²).
package nonprojective

import "github.com/trellis/trellis/lib/structure/internal/arcs"

// Space is the set of all trees over words 1..Length. Its scores are the row-major matrix
// arc[head][dependent], of Length+1 rows, with the root at 0. Column 0 and the diagonal are
// unused, and their marginals are 0. A sentence of length 0 has one structure, with no parts.
type Space struct {
	Length int
	// ManyRoots lets any number of words hang from the root, instead of exactly one.
	ManyRoots bool
}

// Size is the number of parts, or -1 if Length is negative.
func (s Space) Size() int { return arcs.Size(s.Length) }

// Arc is the part that attaches a dependent to a head.
func (s Space) Arc(head, dependent int) int { return head*(s.Length+1) + dependent }

// Parts returns the arcs of the tree in which word d has head heads[d-1],
// or says why that is not a legal tree.
func (s Space) Parts(heads []int) ([]int, error) { return arcs.Parts(s.Length, heads, s.ManyRoots) }

// Heads returns the head of each word of a structure. It undoes [Space.Parts].
func (s Space) Heads(parts []int) []int { return arcs.Heads(s.Length, parts) }

// Impose forbids the other heads of an arc's dependent, for structure.Require.
func (s Space) Impose(scores []float64, part int) bool { return arcs.Impose(s.Length, scores, part) }
