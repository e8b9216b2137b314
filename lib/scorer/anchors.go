package scorer

import (
	"math"
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/grammar"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/structure/rules"
)

// Anchors is the neural score of a rule r over the words i to j, whose left child ends at word k:
//
//	score = τ·ρ(r),  τ = ReLU(start[i] + split[k] + end[j]).
//
// The graph gives the three vectors of each word and ρ of each rule. The host joins them, as only it knows which
// anchors pruning left. A symbol on one word and a symbol at the root are rules too, whose k is j.
type Anchors struct {
	Hidden     int  `set:"top" min:"1" max:"8192" help:"units of the hidden layer over each anchor"`
	Boundaries bool `help:"read the two words on each side of a rule's start, split and end, and not one word at each"`
	Symbols    int  `min:"0" max:"4096" help:"the size of the symbols' embeddings, from which rules' are composed; 0 gives each rule its own"`
}

func init() { model.Register("dense-anchors", Anchors{Hidden: 128, Boundaries: true}) }

type anchorScorer struct {
	grammar *grammar.Grammar
	size    int // of τ
	words   nn.Encoder
	vectors *nn.Computation // [cell, (start, split, end), size]; then ρ, [row of the grammar, size]

	symbols  []int32 // [(parent, left, right), row]
	ofSymbol nn.Input
}

// Build declares the vectors of anchors and of rules.
func (a Anchors) Build(b *model.Builder, encoder model.Encoder, g *grammar.Grammar) RuleScorer {
	s := &anchorScorer{grammar: g, size: a.Hidden, words: a.anchorVectors(b, b.Encoder(encoder)), symbols: symbolsOfRows(g)}
	embed := a.ruleVectors(b, g)
	s.vectors = b.Computation(func(p *nn.Pass) []*Node {
		symbols := InsertAxes(p.Input(&s.ofSymbol), -1)
		return []*Node{s.words.Encode(p), embed(p, Split(symbols, 0, 3))}
	})
	return s
}

// symbolsOfRows lists the parent of each row, then each one's left child, then its right. Two more symbols stand for
// the children of a symbol on one word, and for the parent of the root.
func symbolsOfRows(g *grammar.Grammar) []int32 {
	word := len(g.Names())
	top := word + 1
	all := slices.Clone(g.Binary)
	for symbol := range g.Names() {
		all = append(all, rules.Rule{Parent: symbol, Left: word, Right: word})
	}
	for symbol := range g.Names() {
		all = append(all, rules.Rule{Parent: top, Left: symbol, Right: symbol})
	}
	symbols := make([]int32, 3*len(all))
	for row, rule := range all {
		symbols[row] = int32(rule.Parent)
		symbols[len(all)+row] = int32(rule.Left)
		symbols[2*len(all)+row] = int32(rule.Right)
	}
	return symbols
}

// anchorVectors gives each word its vectors as the start, the split and the end of a rule.
func (a Anchors) anchorVectors(b *model.Builder, x nn.Encoder) nn.Encoder {
	if !a.Boundaries {
		return nn.Linear(b.Network, "anchors", x, 3*a.Hidden, nil)
	}
	// Of the five words around a word, the first four are around the boundary before it, and the last four around that after it.
	before := nn.NewAffine(b.Network, "before", 4*x.Size(), a.Hidden)
	after := nn.NewAffine(b.Network, "after", 4*x.Size(), 2*a.Hidden)
	return nn.Map(nn.Window(b.Network, "window", x, 2), 3*a.Hidden, func(p *nn.Pass, five *Node) *Node {
		start := before.Apply(p, nn.Columns(five, 0, 4*x.Size()))
		splitAndEnd := after.Apply(p, nn.Columns(five, x.Size(), 5*x.Size()))
		return Concatenate([]*Node{start, splitAndEnd}, 2)
	})
}

// ruleVectors gives the function from the rows' three lists of symbols to ρ. In Zhang's chapter,
//
//	ρ(A → B C) = W·γ,  γ = ReLU(Wᵃ·emb(A) + Wˡ·emb(B) + Wʳ·emb(C) + b).
//
// In Durrett and Klein (2015) it is the sum of a vector for the rule and one for its parent.
func (a Anchors) ruleVectors(b *model.Builder, g *grammar.Grammar) func(p *nn.Pass, symbols []*Node) *Node {
	symbols := len(g.Names()) + 2
	of := func(table, symbols *Node) *Node { return Gather(table, Squeeze(symbols, 0)) }
	if a.Symbols == 0 {
		own := b.Param("rules", nn.Zero, g.Rows(), a.Hidden)
		parents := b.Param("parents", nn.Uniform(0.1), symbols, a.Hidden)
		return func(p *nn.Pass, s []*Node) *Node { return Add(p.Weights(own), of(p.Weights(parents), s[0])) }
	}
	embeddings := b.Param("symbols", nn.Uniform(0.5), symbols, a.Symbols)
	roles := nn.NewAffine(b.Network, "roles", a.Symbols, 3*a.Hidden)
	w := nn.NewAffine(b.Network, "rules", a.Hidden, a.Hidden)
	return func(p *nn.Pass, s []*Node) *Node {
		as := Split(roles.Apply(p, p.Weights(embeddings)), 1, 3)
		gamma := nn.ReLU(Add(Add(of(as[0], s[0]), of(as[1], s[1])), of(as[2], s[2])))
		return MulScalar(w.Apply(p, gamma), 2/math.Sqrt(float64(a.Hidden)))
	}
}

func (s *anchorScorer) feed(b *nn.Batch) {
	s.words.Feed(b)
	b.Ints(&s.ofSymbol, s.symbols, 3, len(s.symbols)/3)
}

func (s *anchorScorer) Score(b *nn.Batch, forests []*grammar.Forest) ([]ForestScores, error) {
	s.feed(b)
	values, err := s.vectors.Values(b)
	return s.of(b, forests, slices.Concat(values...), nil), err
}

func (s *anchorScorer) Learn(step model.Step, forests []*grammar.Forest, objective func([]ForestScores) (float64, error)) (float64, error) {
	s.feed(step.Batch)
	return step.DescendThrough(s.vectors, func(values, gradient []float32) (float64, error) {
		return objective(s.of(step.Batch, forests, values, gradient))
	})
}

func (s *anchorScorer) of(b *nn.Batch, forests []*grammar.Forest, values, gradient []float32) (all []ForestScores) {
	for i, forest := range forests {
		all = append(all, &anchors{s, forest, b.Grid, b.Places[i], values, gradient})
	}
	return all
}
