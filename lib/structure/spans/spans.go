// Package spans is binary trees with one label on each of their 2n-1 spans, as in span-based
// constituency parsers (Stern, Andreas and Klein 2017, "A minimal span-based neural
// constituency parser"). An empty label, if there is one, is a label like any other.
//
//	score(y) = Σ_{spans} span[start][end][label]
//
// For n words and L labels, queries take O(n³ + n²·L) time, and O(n²) memory beside the scores.
package spans

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/trellis/trellis/lib/structure/internal/triangle"
	"github.com/trellis/trellis/lib/structure/internal/vec"
)

// Space is the set of labelled binary trees over one length. Its scores are the row-major
// matrix [Length·(Length+1)/2][Labels]. Its rows are the spans in order of end, then of width:
// [0,1), [1,2), [0,2), [2,3), [1,3), [0,3), …, so a span's row does not depend on Length.
// A sentence of length 0 has one structure, with no parts.
type Space struct {
	Length, Labels int
}

// Span gives a label to the words from Start up to, but not including, End.
type Span struct{ Start, End, Label int }

// Size is the number of parts, or -1 if a dimension is negative.
func (s Space) Size() int {
	if s.Length < 0 || s.Labels < 0 {
		return -1
	}
	return s.Length * (s.Length + 1) / 2 * s.Labels
}

// Part is the part for words start..end-1 with a label; 0 ≤ start < end ≤ Length.
func (s Space) Part(start, end, label int) int { return triangle.Index(start, end-1)*s.Labels + label }

// Span undoes [Space.Part].
func (s Space) Span(part int) Span {
	first, last := triangle.Cell(part / s.Labels)
	return Span{first, last + 1, part % s.Labels}
}

// labels returns the row of a span in a slice of scores or marginals.
func (s Space) labels(values []float64, start, end int) []float64 {
	return values[s.Part(start, end, 0):][:s.Labels]
}

// Parts returns the parts of a tree, or says why its spans, in any order, are not one.
func (s Space) Parts(tree []Span) ([]int, error) {
	if want := max(2*s.Length-1, 0); len(tree) != want {
		return nil, fmt.Errorf("%d spans, but a binary tree over %d words has %d", len(tree), s.Length, want)
	}
	parts := make([]int, len(tree))
	var open []Span
	for i, span := range slices.SortedFunc(slices.Values(tree), preorder) {
		if span.Start < 0 || span.Start >= span.End || span.End > s.Length || span.Label < 0 || span.Label >= s.Labels {
			return nil, fmt.Errorf("no span %v with %d words and %d labels", span, s.Length, s.Labels)
		}
		for len(open) > 0 && open[len(open)-1].End <= span.Start {
			open = open[:len(open)-1]
		}
		if len(open) > 0 {
			if parent := open[len(open)-1]; span.End > parent.End || preorder(parent, span) == 0 {
				return nil, fmt.Errorf("spans %v and %v cannot be in one tree", parent, span)
			}
		}
		open, parts[i] = append(open, span), s.Part(span.Start, span.End, span.Label)
	}
	return parts, nil
}

// Tree returns the spans of a structure, in preorder. It undoes [Space.Parts].
func (s Space) Tree(parts []int) []Span {
	tree := make([]Span, len(parts))
	for i, part := range parts {
		tree[i] = s.Span(part)
	}
	slices.SortFunc(tree, preorder)
	return tree
}

func preorder(a, b Span) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End)) }

// Impose forbids a span's other labels and the spans that cross it, for structure.Require.
// A binary tree that crosses a span nowhere must contain it.
func (s Space) Impose(scores []float64, part int) bool {
	span, score := s.Span(part), scores[part]
	forbid := func(start, end int) { vec.Fill(s.labels(scores, start, end), math.Inf(-1)) }
	forbid(span.Start, span.End)
	scores[part] = score
	for inside := span.Start + 1; inside < span.End; inside++ {
		for start := range span.Start {
			forbid(start, inside)
		}
		for end := span.End + 1; end <= s.Length; end++ {
			forbid(inside, end)
		}
	}
	return true
}
