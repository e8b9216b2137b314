package scorer

import (
	"math"

	"github.com/trellis/trellis/lib/grammar"
	"github.com/trellis/trellis/lib/structure/rules"
	"github.com/trellis/trellis/lib/train"
)

// anchors are the dense scores of one sentence's forest.
type anchors struct {
	*anchorScorer
	forest           *grammar.Forest
	grid             train.Grid
	place            train.Place
	values, gradient []float32 // of anchorScorer.vectors, end to end
}

// word is the vector of a word as a start (0), a split (1) or an end (2), in the values or in their gradient.
func (a *anchors) word(in []float32, word, role int) []float32 {
	return in[(3*a.grid.Cell(a.place, word)+role)*a.size:][:a.size]
}

func (a *anchors) rule(in []float32, part rules.Part) []float32 {
	return in[(3*a.grid.Cells()+a.grammar.Row(part))*a.size:][:a.size]
}

// middle is the word k of a part.
func middle(part rules.Part) int {
	if part.Kind == rules.Anchored {
		return part.Split - 1
	}
	return part.End - 1
}

// A hiddenLayer holds τ for the splits of one span at a time. A forest lists a span's parts together.
type hiddenLayer struct {
	*anchors
	taus  []float32 // [k, size]
	spans [][2]int  // [k]: the span that its τ is of
}

func (a *anchors) hidden() hiddenLayer {
	return hiddenLayer{a, make([]float32, a.place.Length*a.size), make([][2]int, a.place.Length)}
}

func (h hiddenLayer) at(part rules.Part) []float32 {
	k := middle(part)
	tau := h.taus[k*h.size:][:h.size]
	if span := [2]int{part.Start, part.End}; h.spans[k] != span {
		h.spans[k] = span
		start := h.word(h.values, part.Start, 0)[:len(tau)]
		split := h.word(h.values, k, 1)[:len(tau)]
		end := h.word(h.values, part.End-1, 2)[:len(tau)]
		for i := range tau { // ReLU without a branch: the sign bit clears the number.
			x := math.Float32bits(start[i] + split[i] + end[i])
			tau[i] = math.Float32frombits(x &^ uint32(int32(x)>>31))
		}
	}
	return tau
}

func (a *anchors) Add(scores []float64) {
	hidden := a.hidden()
	for i, part := range a.forest.All() {
		scores[i] += float64(blas.Sdot(a.size, hidden.at(part), 1, a.rule(a.values, part), 1))
	}
}

func (a *anchors) Back(gradient []float64) {
	hidden := a.hidden()
	d := make([]float32, a.size)
	for i, part := range a.forest.All() {
		if math.Abs(gradient[i]) < negligibleGradient {
			continue
		}
		g := float32(gradient[i])
		tau := hidden.at(part)[:len(d)]
		rho := a.rule(a.values, part)[:len(d)]
		blas.Saxpy(a.size, g, tau, 1, a.rule(a.gradient, part), 1)
		for j := range d { // ρ where τ is positive, and else 0
			d[j] = math.Float32frombits(math.Float32bits(rho[j]) & uint32(-int32(math.Float32bits(tau[j]))>>31))
		}
		for role, word := range [...]int{part.Start, middle(part), part.End - 1} {
			blas.Saxpy(a.size, g, d, 1, a.word(a.gradient, word, role), 1)
		}
	}
}
