package structure_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/chain"
	"github.com/trellis/trellis/lib/structure/nonprojective"
	"github.com/trellis/trellis/lib/structure/projective"
	"github.com/trellis/trellis/lib/structure/rules"
	"github.com/trellis/trellis/lib/structure/semimarkov"
	"github.com/trellis/trellis/lib/structure/siblings"
	"github.com/trellis/trellis/lib/structure/spans"
	"github.com/trellis/trellis/lib/structure/structuretest"
)

// enumerated is a small space and all its structures, listed without its recurrence.
type enumerated struct {
	name  string
	space structure.Space
	all   [][]int
}

// converter is the pair of methods by which a space turns structures into parts and back.
type converter[T comparable] struct {
	parts func([]T) ([]int, error)
	undo  func([]int) []T
}

func enumerate[T comparable](t *testing.T, space structure.Space, c converter[T], structures [][]T) enumerated {
	t.Helper()
	e := enumerated{name: fmt.Sprintf("%T%v", space, space), space: space}
	for _, s := range structures {
		parts, err := c.parts(s)
		if err != nil {
			t.Fatalf("%s refuses %v: %v", e.name, s, err)
		}
		if back := c.undo(parts); !slices.Equal(back, s) {
			t.Fatalf("%s turns %v into %v", e.name, s, back)
		}
		e.all = append(e.all, parts)
	}
	return e
}

func chains(t *testing.T, s chain.Space) enumerated {
	return enumerate(t, s, converter[int]{s.Parts, s.Sequence}, slices.Collect(structuretest.Sequences(s.Length, s.Tags)))
}

// segmentations gives each position a label, which ends a segment there, or none.
func segmentations(t *testing.T, s semimarkov.Space) enumerated {
	var all [][]semimarkov.Segment
	for marks := range structuretest.Sequences(s.Length, s.Labels+1) {
		var segments []semimarkov.Segment
		start := 0
		for i, label := range marks {
			if label < s.Labels {
				segments, start = append(segments, semimarkov.Segment{Start: start, End: i + 1, Label: label}), i+1
			}
		}
		if start == s.Length && !slices.ContainsFunc(segments, func(g semimarkov.Segment) bool { return g.End-g.Start > s.MaxWidth }) {
			all = append(all, segments)
		}
	}
	return enumerate(t, s, converter[semimarkov.Segment]{s.Parts, s.Segments}, all)
}

func dependencies(t *testing.T, n int, many bool) []enumerated {
	p, q, s := projective.Space{Length: n, ManyRoots: many}, nonprojective.Space{Length: n, ManyRoots: many}, siblings.Space{Length: n, ManyRoots: many}
	planar := structuretest.Trees(n, many, true)
	return []enumerated{
		enumerate(t, p, converter[int]{p.Parts, p.Heads}, planar),
		enumerate(t, q, converter[int]{q.Parts, q.Heads}, structuretest.Trees(n, many, false)),
		enumerate(t, s, converter[int]{s.Parts, s.Heads}, planar),
	}
}

func labelledTrees(n, labels int) (all [][]spans.Span) {
	for _, brackets := range structuretest.Bracketings(n) {
		for labelling := range structuretest.Sequences(len(brackets), labels) {
			tree := make([]spans.Span, len(brackets))
			for i, b := range brackets {
				tree[i] = spans.Span{Start: b[0], End: b[1], Label: labelling[i]}
			}
			all = append(all, tree)
		}
	}
	return all
}

func spanTrees(t *testing.T, s spans.Space) enumerated {
	return enumerate(t, s, converter[spans.Span]{s.Parts, s.Tree}, labelledTrees(s.Length, s.Labels))
}

// derivations keeps the labelled trees that follow a small grammar and pass the mask,
// and checks that the space refuses the others and numbers no part in vain.
func derivations(t *testing.T, n int, keep func(rules.Node) bool) enumerated {
	list := []rules.Rule{{Parent: 0, Left: 0, Right: 1}, {Parent: 1, Left: 2, Right: 0}, {Parent: 0, Left: 1, Right: 1}, {Parent: 1, Left: 0, Right: 1}, {Parent: 1, Left: 1, Right: 0}}
	s := must(rules.New(must(rules.NewGrammar(3, list)), n, keep))
	var all [][]rules.Node
	for _, labelled := range labelledTrees(n, 3) {
		tree, legal := make([]rules.Node, len(labelled)), true
		for i, span := range labelled {
			tree[i] = rules.Node{Start: span.Start, End: span.End, Symbol: span.Label}
			legal = legal && (keep == nil || keep(tree[i]))
			if span.End > span.Start+1 {
				left := labelled[i+1]
				right := labelled[i+2*(left.End-left.Start)]
				legal = legal && slices.Contains(list, rules.Rule{Parent: span.Label, Left: left.Label, Right: right.Label})
			}
		}
		if legal {
			all = append(all, tree)
		} else if _, err := s.Parts(tree); err == nil {
			t.Fatalf("rules accept %v", tree)
		}
	}
	e := enumerate(t, s, converter[rules.Node]{s.Parts, s.Tree}, all)
	e.name = fmt.Sprintf("rules{%d pruned=%v}", n, keep != nil)
	if used := slices.Compact(slices.Sorted(slices.Values(slices.Concat(e.all...)))); len(used) != s.Size() {
		t.Fatalf("%s numbers %d parts, but its trees use %d", e.name, s.Size(), len(used))
	}
	return e
}

func everySpace(t *testing.T, n int) []enumerated {
	return slices.Concat(dependencies(t, n, false), dependencies(t, n, true), []enumerated{
		chains(t, chain.Space{Length: n, Tags: 3}),
		chains(t, chain.Space{Length: n, Tags: 3, PerPosition: true}),
		segmentations(t, semimarkov.Space{Length: n, Labels: 2, MaxWidth: 3}),
		spanTrees(t, spans.Space{Length: n, Labels: 1}),
		spanTrees(t, spans.Space{Length: min(n, 4), Labels: 2}),
		derivations(t, min(n, 4), nil),
		derivations(t, min(n, 4), func(node rules.Node) bool { return (node.Start+2*node.End+node.Symbol)%4 != 0 }),
	})
}

func TestConformance(t *testing.T) {
	cases := []enumerated{
		chains(t, chain.Space{Length: 2}),
		chains(t, chain.Space{Length: 4, Tags: 1}),
		chains(t, chain.Space{Length: 3, Tags: 7}),
		segmentations(t, semimarkov.Space{Length: 2, Labels: 2}),
		segmentations(t, semimarkov.Space{Length: 3, Labels: 2, MaxWidth: 1}),
		spanTrees(t, spans.Space{Length: 2}),
		spanTrees(t, spans.Space{Length: 7, Labels: 1}),
		derivations(t, 3, func(rules.Node) bool { return false }),
	}
	for _, n := range []int{0, 1, 2, 3, 5} {
		cases = append(cases, everySpace(t, n)...)
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if err := structuretest.Check(c.space, c.all); err != nil {
				t.Error(err)
			}
		})
	}
}

// bare hides everything but the three methods of a Space.
type bare struct{ structure.Space }

func TestQueriesNeedOnlyThreeMethods(t *testing.T) {
	// Any subset of three parts: here one structure may contain another, or be empty.
	subsets := enumerated{name: "subsets", all: [][]int{{}, {0}, {1}, {2}, {0, 1}, {0, 2}, {1, 2}, {0, 1, 2}}}
	subsets.space = structure.Recurrence{Parts: 3, Items: 4, Build: func(item int, ways *structure.Ways) {
		if item == 0 {
			ways.Leaf()
			return
		}
		ways.Unary(item - 1)
		ways.Unary(item-1, item-1)
	}}
	for _, c := range append(everySpace(t, 3), subsets) {
		t.Run(c.name, func(t *testing.T) {
			if err := structuretest.Check(bare{c.space}, c.all); err != nil {
				t.Error(err)
			}
		})
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
