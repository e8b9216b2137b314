// Package projective is dependency trees whose arcs do not cross, with the root at the left
// (Eisner 1996, "Three new probabilistic models for dependency parsing").
//
//	score(y) = Σ_d arc[head of d][d]
//
// For n words, queries take O(n³) time and O(n²) memory.
package projective

import "github.com/trellis/trellis/lib/structure/internal/arcs"

// Space is the set of projective trees over words 1..Length. Its scores are the row-major
// matrix arc[head][dependent], of Length+1 rows, with the root at 0. Column 0 and the diagonal
// are unused, and their marginals are 0. A sentence of length 0 has one structure, with no parts.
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
func (s Space) Parts(heads []int) ([]int, error) {
	return arcs.ProjectiveParts(s.Length, heads, s.ManyRoots)
}

// Heads returns the head of each word of a structure. It undoes [Space.Parts].
func (s Space) Heads(parts []int) []int { return arcs.Heads(s.Length, parts) }

// Impose forbids the other heads of an arc's dependent, for structure.Require.
func (s Space) Impose(scores []float64, part int) bool { return arcs.Impose(s.Length, scores, part) }

// barred reports whether right(i, j) is ruled out: under one root, the root may not
// finish a dependent before the end of the sentence, so it can never take a second.
func (s Space) barred(i, j int) bool { return i == 0 && j < s.Length && !s.ManyRoots }
