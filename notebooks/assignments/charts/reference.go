package charts

import (
	"cmp"
	"math"
	"slices"

	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/spans"
)

const longestListed = 4 // words

type sentence struct{ Score [][][]float64 }

// fill makes a table with a value for each span.
func fill[T any](words int, value func(i, j int) T) [][]T {
	table := make([][]T, words)
	for i := range table {
		table[i] = make([]T, words+1)
		for j := i + 1; j <= words; j++ {
			table[i][j] = value(i, j)
		}
	}
	return table
}

func (s sentence) total(tree []Span) (total float64) {
	for _, span := range tree {
		total += s.Score[span.Start][span.End][span.Label]
	}
	return total
}

// trees lists every labelled tree over the words i to j-1.
func (s sentence) trees(i, j int) (trees [][]Span) {
	var below [][]Span
	if j == i+1 {
		below = [][]Span{nil}
	}
	for k := i + 1; k < j; k++ {
		rights := s.trees(k, j)
		for _, left := range s.trees(i, k) {
			for _, right := range rights {
				below = append(below, slices.Concat(left, right))
			}
		}
	}
	for label := range s.Score[i][j] {
		for _, children := range below {
			trees = append(trees, append([]Span{{Start: i, End: j, Label: label}}, children...))
		}
	}
	return trees
}

func (s sentence) space() (spans.Space, []float64) {
	space := spans.Space{Length: len(s.Score), Labels: len(s.Score[0][1])}
	scores := make([]float64, space.Size())
	for part := range scores {
		scores[part] = s.total([]Span{space.Span(part)})
	}
	return space, scores
}

func (s sentence) best() []Span {
	if len(s.Score) > longestListed {
		space, scores := s.space()
		solution, _ := space.Best(scores) // Nothing is forbidden, so no query fails.
		return space.Tree(solution.Parts)
	}
	return slices.MaxFunc(s.trees(0, len(s.Score)), func(a, b []Span) int { return cmp.Compare(s.total(a), s.total(b)) })
}

func (s sentence) logZ() float64 {
	if len(s.Score) > longestListed {
		logZ, _ := structure.LogZ(s.space())
		return logZ
	}
	top, sum := s.total(s.best()), 0.0
	for _, tree := range s.trees(0, len(s.Score)) {
		sum += math.Exp(s.total(tree) - top)
	}
	return top + math.Log(sum)
}

// inside takes each span for a sentence of its own.
func (s sentence) inside() [][]float64 {
	return fill(len(s.Score), func(i, j int) float64 {
		return sentence{fill(j-i, func(a, b int) []float64 { return s.Score[i+a][i+b] })}.logZ()
	})
}

// outside shrinks each span to one word, whose labels have a summed weight of 1.
func (s sentence) outside() [][]float64 {
	labels := len(s.Score[0][1])
	return fill(len(s.Score), func(i, j int) float64 {
		widen := func(at int) int { return at + min(1, max(0, at-i))*(j-i-1) }
		return sentence{fill(len(s.Score)-(j-i-1), func(a, b int) []float64 {
			if a == i && b == i+1 {
				return append([]float64{0}, slices.Repeat([]float64{math.Inf(-1)}, labels-1)...)
			}
			return s.Score[widen(a)][widen(b)]
		})}.logZ()
	})
}

func (s sentence) marginals() [][][]float64 {
	space, scores := s.space()
	counts := make([]float64, len(scores))
	if len(s.Score) > longestListed {
		_, _ = space.Marginals(scores, counts)
	} else {
		logZ := s.logZ()
		for _, tree := range s.trees(0, len(s.Score)) {
			for _, span := range tree {
				counts[space.Part(span.Start, span.End, span.Label)] += math.Exp(s.total(tree) - logZ)
			}
		}
	}
	return fill(len(s.Score), func(i, j int) []float64 { return counts[space.Part(i, j, 0):][:space.Labels] })
}
