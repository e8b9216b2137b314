// Package siblings is second-order projective dependency trees, which also score each two
// adjacent dependents on one side of a head (McDonald and Pereira 2006, "Online learning of
// approximate dependency parsing algorithms").
//
//	score(y) = Σ_d arc[head][d] + sibling[head][d][inner]
//
// where inner is the head's next dependent from d towards the head. The first dependent on a
// side has no such score. For n words, queries take O(n³) time, and O(n²) memory beside the scores.
package siblings

import "github.com/trellis/trellis/lib/structure/internal/arcs"

// Space is the set of projective trees over words 1..Length, with the root at 0. Its scores
// are two row-major blocks with Length+1 entries on each axis, which [Space.Split] returns:
//
//	arcs      [head][dependent]; column 0 and the diagonal are unused
//	siblings  [head][dependent][inner]; unused unless inner lies between the other two
//
// A sentence of length 0 has one structure, with no parts.
type Space struct {
	Length int
	// ManyRoots lets any number of words hang from the root, instead of exactly one.
	ManyRoots bool
}

// Size is the number of parts, or -1 if Length is negative.
func (s Space) Size() int {
	if s.Length < 0 {
		return -1
	}
	return arcs.Size(s.Length) * (s.Length + 2)
}

// Arc is the part that attaches a dependent to a head.
func (s Space) Arc(head, dependent int) int { return head*(s.Length+1) + dependent }

// Sibling is the part for two adjacent dependents of a head, inner being the nearer.
func (s Space) Sibling(head, dependent, inner int) int {
	return s.Arc(head+1, dependent)*(s.Length+1) + inner
}

// Split returns the two blocks of a slice of Size scores or marginals, without copying.
func (s Space) Split(values []float64) (arcs, siblings []float64) {
	a, b := s.Sibling(0, 0, 0), s.Size()
	return values[:a:a], values[a:b:b]
}

// Parts returns the arcs and sibling pairs of the tree in which word d has head heads[d-1],
// or says why that is not a legal tree.
func (s Space) Parts(heads []int) ([]int, error) {
	parts, err := arcs.ProjectiveParts(s.Length, heads, s.ManyRoots)
	if err != nil {
		return nil, err
	}
	previous := make([]int, s.Length+1) // each head's last dependent so far
	for i, head := range heads {
		switch word, before := i+1, previous[head]; {
		case before > head:
			parts = append(parts, s.Sibling(head, word, before))
		case before > 0 && word < head:
			parts = append(parts, s.Sibling(head, before, word))
		}
		previous[head] = i + 1
	}
	return parts, nil
}

// Heads returns the head of each word of a structure. It undoes [Space.Parts].
func (s Space) Heads(parts []int) []int { return arcs.Heads(s.Length, parts) }
