package problem

import (
	"math"

	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/chain"
	"github.com/trellis/trellis/lib/structure/nonprojective"
	"github.com/trellis/trellis/lib/structure/projective"
	"github.com/trellis/trellis/lib/structure/rules"
	"github.com/trellis/trellis/lib/structure/semimarkov"
	"github.com/trellis/trellis/lib/structure/siblings"
	"github.com/trellis/trellis/lib/structure/spans"
)

// kinds lists the structures and their fields. A read function returns nil after an error.
var kinds = []struct {
	name   string
	fields []string
	read   func(*reader) *Problem
}{
	{"chain", []string{"emissions", "transitions", "start", "stop"}, readChain},
	{"segmentation", []string{"segments", "transitions", "start", "stop"}, readSegmentation},
	{"projective", []string{"arcs", "single_root"}, readProjective},
	{"nonprojective", []string{"arcs", "single_root"}, readNonProjective},
	{"siblings", []string{"arcs", "siblings", "single_root"}, readSiblings},
	{"spans", []string{"spans"}, readSpans},
	{"rules", []string{"grammar", "leaves", "root", "rules"}, readRules},
}

// width is the length of an array's last axis or, if the array is empty, that of another field's first.
func (r *reader) width(a Array, axis int, others ...string) int {
	width := a.dim(axis)
	for _, name := range others {
		if a.dim(0) == 0 && width == 0 {
			width = r.optional(name).dim(0)
		}
	}
	return width
}

func readChain(r *reader) *Problem {
	emissions, transitions := r.required("emissions"), r.optional("transitions")
	n, tags := emissions.dim(0), r.width(emissions, 1, "start", "stop", "transitions")
	r.shape("emissions", emissions, "[position][tag]", n, tags)
	space := chain.Space{Length: n, Tags: tags, PerPosition: len(transitions.Shape) == 3 || n == 1 && transitions.fits([]int{0})}
	shape, axes := []int{tags, tags}, "[from][to]"
	if space.PerPosition {
		shape, axes = []int{max(n-1, 0), tags, tags}, "[position-1][from][to]"
	}
	r.shape("transitions", transitions, axes, shape...)
	start, stop := r.sized("start", "[tag]", tags), r.sized("stop", "[tag]", tags)
	if !r.room(space.Size()) {
		return nil
	}
	scores := make([]float64, space.Size())
	copy(scores, emissions.Values)
	copy(scores[n*tags:], transitions.Values)
	copy(scores[space.Start(0):], start)
	copy(scores[space.Stop(0):], stop)
	return &Problem{
		Space: space, Scores: scores,
		work:     work{words: n, pass: product(n, tags, tags), structure: product(n, tags)},
		describe: func(parts []int) Array { return list(space.Sequence(parts)) },
		arrange: func(marginals []float64) Marginals {
			emissions, transitions, _, _ := space.Split(marginals)
			return Marginals{Emissions: &Array{[]int{n, tags}, emissions}, Transitions: &Array{shape, transitions}}
		},
	}
}

func readSegmentation(r *reader) *Problem {
	segments := r.required("segments")
	n, widths, labels := segments.dim(0), segments.dim(1), r.width(segments, 2, "start", "stop", "transitions")
	r.shape("segments", segments, "[start][length-1][label]", n, widths, labels)
	transitions := r.sized("transitions", "[from][to]", labels, labels)
	start, stop := r.sized("start", "[label]", labels), r.sized("stop", "[label]", labels)
	space := semimarkov.Space{Length: n, Labels: labels, MaxWidth: widths}
	if !r.room(space.Size()) {
		return nil
	}
	scores := make([]float64, space.Size())
	copy(scores, segments.Values)
	copy(scores[space.Transition(0, 0):], transitions)
	copy(scores[space.Start(0):], start)
	copy(scores[space.Stop(0):], stop)
	return &Problem{
		Space: space, Scores: scores,
		work: work{words: n, pass: product(n, labels, labels+widths), structure: product(n, labels+widths)},
		describe: func(parts []int) Array {
			return triples(space.Segments(parts), func(s semimarkov.Segment) (int, int, int) { return s.Start, s.End, s.Label })
		},
		arrange: func(marginals []float64) Marginals {
			return Marginals{Segments: &Array{segments.Shape, marginals[:len(segments.Values)]}}
		},
	}
}

// arcs returns the arc scores and the number of words.
func (r *reader) arcs() ([]float64, int) {
	arcs := r.required("arcs")
	side := max(arcs.dim(0), 1)
	r.shape("arcs", arcs, "[head][dependent]", side, side)
	return arcs.Values, side - 1
}

type trees interface {
	structure.Space
	Heads(parts []int) []int
}

func dependencies(space trees, n int, scores []float64) *Problem {
	return &Problem{
		Space: space, Scores: scores,
		work:     work{words: n, pass: product(n, n, n), structure: product(n, n)},
		describe: func(parts []int) Array { return list(space.Heads(parts)) },
		arrange: func(marginals []float64) Marginals {
			return Marginals{Arcs: &Array{[]int{n + 1, n + 1}, marginals[:(n+1)*(n+1)]}}
		},
	}
}

func readProjective(r *reader) *Problem {
	scores, n := r.arcs()
	return dependencies(projective.Space{Length: n, ManyRoots: r.manyRoots()}, n, scores)
}

func readNonProjective(r *reader) *Problem {
	scores, n := r.arcs()
	p := dependencies(nonprojective.Space{Length: n, ManyRoots: r.manyRoots()}, n, scores)
	p.work.structure = product(n, n, n) // There is no chart to walk down, so each arc of each tree is decoded anew.
	return p
}

func readSiblings(r *reader) *Problem {
	scores, n := r.arcs()
	pairs := r.required("siblings")
	r.shape("siblings", pairs, "[head][dependent][inner]", n+1, n+1, n+1)
	return dependencies(siblings.Space{Length: n, ManyRoots: r.manyRoots()}, n, append(scores, pairs.Values...))
}

func readSpans(r *reader) *Problem {
	given := r.required("spans")
	n, labels := given.dim(0), given.dim(2)
	r.shape("spans", given, "[start][end][label]", n, n+1, labels)
	space := spans.Space{Length: n, Labels: labels}
	if !r.room(space.Size()) {
		return nil
	}
	index := func(part int) int {
		span := space.Span(part)
		return (span.Start*(n+1)+span.End)*labels + span.Label
	}
	scores := make([]float64, space.Size())
	for part := range scores {
		scores[part] = given.Values[index(part)]
	}
	return &Problem{
		Space: space, Scores: scores,
		work: work{words: n, pass: product(n, n, n+labels), structure: product(n, n+labels)},
		describe: func(parts []int) Array {
			return triples(space.Tree(parts), func(s spans.Span) (int, int, int) { return s.Start, s.End, s.Label })
		},
		arrange: func(marginals []float64) Marginals {
			values := make([]float64, len(given.Values))
			for part, marginal := range marginals {
				values[index(part)] = marginal
			}
			return Marginals{Spans: &Array{given.Shape, values}}
		},
	}
}

func (r *reader) grammar(symbols int) (*rules.Grammar, int) {
	given := r.required("grammar")
	r.shape("grammar", given, "[rule][parent, left, right]", given.dim(0), 3)
	for i, value := range given.Values {
		if value != math.Trunc(value) || value < 0 || value >= float64(symbols) {
			r.fail("grammar", "grammar[%d][%d] must be a symbol, from 0 to %d", i/3, i%3, symbols-1)
		}
	}
	if r.err != nil {
		return nil, 0
	}
	list := make([]rules.Rule, given.dim(0))
	for i := range list {
		list[i] = rules.Rule{Parent: int(given.Values[3*i]), Left: int(given.Values[3*i+1]), Right: int(given.Values[3*i+2])}
	}
	grammar, err := rules.NewGrammar(symbols, list)
	if err != nil {
		r.fail("grammar", "grammar: %v", err)
	}
	return grammar, len(list)
}

func readRules(r *reader) *Problem {
	leaves := r.required("leaves")
	n, symbols := leaves.dim(0), r.width(leaves, 1, "root")
	r.shape("leaves", leaves, "[position][symbol]", n, symbols)
	root := r.sized("root", "[symbol]", symbols)
	grammar, count := r.grammar(symbols)
	anchored := r.required("rules")
	r.shape("rules", anchored, "[start][split][end][rule]", n+1, n+1, n+1, count)
	if !r.room(n * (n + 1) * symbols) {
		return nil
	}
	space, err := rules.New(grammar, n, nil)
	if err != nil {
		r.fail("rules", "rules: %v", err)
		return nil
	}
	scores := make([]float64, space.Size())
	for number, part := range space.All() {
		switch {
		case part.Kind == rules.Leaf:
			scores[number] = leaves.Values[part.Start*symbols+part.Symbol]
		case part.Kind == rules.Anchored:
			scores[number] = anchored.Values[((part.Start*(n+1)+part.Split)*(n+1)+part.End)*count+part.Rule]
		case root != nil:
			scores[number] = root[part.Symbol]
		}
	}
	return &Problem{
		Space: space, Scores: scores,
		work: work{words: n, pass: product(n, n, n*count+symbols), structure: product(n, n, count)},
		describe: func(parts []int) Array {
			return triples(space.Tree(parts), func(n rules.Node) (int, int, int) { return n.Start, n.End, n.Symbol })
		},
		arrange: func(marginals []float64) Marginals {
			values := make([]float64, n*(n+1)*symbols)
			for node, marginal := range space.NodeMarginals(marginals) {
				values[(node.Start*(n+1)+node.End)*symbols+node.Symbol] = marginal
			}
			return Marginals{Spans: &Array{[]int{n, n + 1, symbols}, values}}
		},
	}
}

func list(numbers []int) Array {
	a := Array{Shape: []int{len(numbers)}}
	for _, number := range numbers {
		a.Values = append(a.Values, float64(number))
	}
	return a
}

func triples[T any](items []T, fields func(T) (start, end, label int)) Array {
	a := Array{Shape: []int{len(items), 3}}
	for _, item := range items {
		start, end, label := fields(item)
		a.Values = append(a.Values, float64(start), float64(end), float64(label))
	}
	return a
}
