package conparser

import (
	"math"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/structure/rules"
	"github.com/trellis/trellis/lib/train"
)

// A dense is the neural score of a rule r over the words i to j, whose left child ends at word k:
//
//	score = τ·ρ(r),  τ = ReLU(start[i] + split[k] + end[j]).
//
// The graph gives the three vectors of each word and ρ of each rule. The host joins them, as only it knows which
// anchors pruning left. A symbol on one word and a symbol at the root are rules too, whose k is j.
type dense struct {
	grammar *grammar
	size    int // of τ
	words   nn.Encoder
	vectors *nn.Computation // [cell, (start, split, end), size]; then ρ, [row of the grammar, size]

	symbols  []int32 // [(parent, left, right), row]
	ofSymbol nn.Input
}

func (b builder) dense(g *grammar) *dense {
	d := &dense{grammar: g, size: b.Top, words: b.anchorVectors(), symbols: symbolsOfRows(g)}
	embed := b.ruleVectors(g)
	d.vectors = b.network.Computation(func(p *nn.Pass) []*graph.Node {
		symbols := graph.InsertAxes(p.Input(&d.ofSymbol), -1)
		return []*graph.Node{d.words.Encode(p), embed(p, graph.Split(symbols, 0, 3))}
	})
	return d
}

func (d *dense) feed(b *nn.Batch) {
	d.words.Feed(b)
	b.Ints(&d.ofSymbol, d.symbols, 3, len(d.symbols)/3)
}

// symbolsOfRows lists the parent of each row, then each one's left child, then its right. Two more symbols stand for
// the children of a symbol on one word, and for the parent of the root.
func symbolsOfRows(g *grammar) []int32 {
	all, word, top := slices.Clone(g.rules), len(g.ofRoot), len(g.ofRoot)+1
	for symbol := range g.ofRoot {
		all = append(all, rules.Rule{Parent: symbol, Left: word, Right: word})
	}
	for symbol := range g.ofRoot {
		all = append(all, rules.Rule{Parent: top, Left: symbol, Right: symbol})
	}
	symbols := make([]int32, 3*len(all))
	for row, rule := range all {
		symbols[row], symbols[len(all)+row], symbols[2*len(all)+row] = int32(rule.Parent), int32(rule.Left), int32(rule.Right)
	}
	return symbols
}

// anchorVectors gives each word its vectors as the start, the split and the end of a rule.
func (b builder) anchorVectors() nn.Encoder {
	if b.Encoder == BiLSTMEncoder {
		return nn.Linear(b.network, "anchors", b.biLSTM(), 3*b.Top, nil)
	}
	// Of the five words around a word, the first four are around the boundary before it, and the last four around that after it.
	x := b.inputs()
	before, after := nn.NewAffine(b.network, "before", 4*x.Size(), b.Top), nn.NewAffine(b.network, "after", 4*x.Size(), 2*b.Top)
	return nn.Map(nn.Window(b.network, "window", x, 2), 3*b.Top, func(p *nn.Pass, five *graph.Node) *graph.Node {
		return graph.Concatenate([]*graph.Node{before.Apply(p, columns(five, 0, 4*x.Size())), after.Apply(p, columns(five, x.Size(), 5*x.Size()))}, 2)
	})
}

// ruleVectors gives the function from the rows' three lists of symbols to ρ. In Zhang's chapter,
//
//	ρ(A → B C) = W·γ,  γ = ReLU(Wᵃ·emb(A) + Wˡ·emb(B) + Wʳ·emb(C) + b).
//
// In Durrett and Klein (2015) it is the sum of a vector for the rule and one for its parent.
func (b builder) ruleVectors(g *grammar) func(p *nn.Pass, symbols []*graph.Node) *graph.Node {
	n, symbols := b.network, len(g.ofRoot)+2
	of := func(table, symbols *graph.Node) *graph.Node { return graph.Gather(table, graph.Squeeze(symbols, 0)) }
	if b.Symbols == 0 {
		own, parents := n.Param("rules", nn.Zero, g.rows(), b.Top), n.Param("parents", nn.Uniform(0.1), symbols, b.Top)
		return func(p *nn.Pass, s []*graph.Node) *graph.Node {
			return graph.Add(p.Weights(own), of(p.Weights(parents), s[0]))
		}
	}
	embeddings := n.Param("symbols", nn.Uniform(0.5), symbols, b.Symbols)
	roles, w := nn.NewAffine(n, "roles", b.Symbols, 3*b.Top), nn.NewAffine(n, "rules", b.Top, b.Top)
	return func(p *nn.Pass, s []*graph.Node) *graph.Node {
		as := graph.Split(roles.Apply(p, p.Weights(embeddings)), 1, 3)
		gamma := nn.ReLU(graph.Add(graph.Add(of(as[0], s[0]), of(as[1], s[1])), of(as[2], s[2])))
		return graph.MulScalar(w.Apply(p, gamma), 2/math.Sqrt(float64(b.Top)))
	}
}

// anchors are the dense scores of one sentence's forest.
type anchors struct {
	*dense
	forest           *forest
	grid             train.Grid
	place            train.Place
	values, gradient []float32 // of dense.vectors, end to end
}

var blas gonum.Implementation

// word is the vector of a word as a start (0), a split (1) or an end (2), in the values or in their gradient.
func (a *anchors) word(in []float32, word, role int) []float32 {
	return in[(3*a.grid.Cell(a.place, word)+role)*a.size:][:a.size]
}

func (a *anchors) rule(in []float32, part rules.Part) []float32 {
	return in[(3*a.grid.Cells()+a.grammar.row(part))*a.size:][:a.size]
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
		start, split, end := h.word(h.values, part.Start, 0)[:len(tau)], h.word(h.values, k, 1)[:len(tau)], h.word(h.values, part.End-1, 2)[:len(tau)]
		for i := range tau { // ReLU without a branch: the sign bit clears the number.
			x := math.Float32bits(start[i] + split[i] + end[i])
			tau[i] = math.Float32frombits(x &^ uint32(int32(x)>>31))
		}
	}
	return tau
}

func (a *anchors) add(scores []float64) {
	hidden := a.hidden()
	for i, part := range a.forest.All() {
		scores[i] += float64(blas.Sdot(a.size, hidden.at(part), 1, a.rule(a.values, part), 1))
	}
}

func (a *anchors) back(gradient []float64) {
	hidden, d := a.hidden(), make([]float32, a.size)
	for i, part := range a.forest.All() {
		if math.Abs(gradient[i]) < faint {
			continue
		}
		g, tau, rho := float32(gradient[i]), hidden.at(part)[:len(d)], a.rule(a.values, part)[:len(d)]
		blas.Saxpy(a.size, g, tau, 1, a.rule(a.gradient, part), 1)
		for j := range d { // ρ where τ is positive, and else 0
			d[j] = math.Float32frombits(math.Float32bits(rho[j]) & uint32(-int32(math.Float32bits(tau[j]))>>31))
		}
		for role, word := range [...]int{part.Start, middle(part), part.End - 1} {
			blas.Saxpy(a.size, g, d, 1, a.word(a.gradient, word, role), 1)
		}
	}
}
