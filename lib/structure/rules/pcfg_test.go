package rules

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/trellis/trellis/lib/structure"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestAPCFGKeepsTheNodesThatInsideOutsideFindsLikely(t *testing.T) {
	const symbols = 4
	rng := rand.New(rand.NewPCG(1, 1))
	draw := func(n int, scale float64) (weights []float64) {
		for range n {
			weights = append(weights, scale*math.Exp(2*rng.NormFloat64()))
		}
		return weights
	}
	var list []Rule
	for _, i := range rng.Perm(symbols * symbols * symbols)[:20] {
		list = append(list, Rule{i % symbols, i / symbols % symbols, i / symbols / symbols})
	}
	list = slices.DeleteFunc(list, func(r Rule) bool { return r.Parent == 1 }) // It is found only on words.
	grammar, weights, roots := must(NewGrammar(symbols, list)), draw(len(list), 1), draw(symbols, 1)
	pcfg := must(NewPCFG(grammar, weights, roots))
	for _, length := range []int{1, 2, 7, 20} {
		var leaves [][]float64
		for range length {
			leaves = append(leaves, draw(symbols, 1e-40)) // Unscaled, their product would underflow.
			leaves[len(leaves)-1][rng.IntN(symbols)] = 0
		}
		space := must(New(grammar, length, nil))
		scores, marginals := make([]float64, space.Size()), make([]float64, space.Size())
		for i, part := range space.All() {
			scores[i] = math.Log([]float64{Leaf: leaves[part.Start][part.Symbol], Anchored: weights[part.Rule], Root: roots[part.Symbol]}[part.Kind])
		}
		must(space.Marginals(scores, marginals))
		for _, least := range []float64{0, 1e-4, 0.1} {
			nodes := must(pcfg.Likely(leaves, least))
			for node, marginal := range space.NodeMarginals(marginals) {
				if kept := slices.Contains(nodes, node); kept && marginal <= least || !kept && marginal > 2*least {
					t.Errorf("%d words, above %v: %v has %v, and is kept: %v", length, least, node, marginal, kept)
				}
			}
			listed, masked := must(Among(grammar, length, slices.Concat(nodes, nodes))), must(New(grammar, length, func(n Node) bool { return slices.Contains(nodes, n) }))
			if !slices.Equal(listed.nodes, masked.nodes) || !slices.Equal(listed.edges, masked.edges) {
				t.Errorf("%d words, above %v: a list and a mask leave different trees", length, least)
			}
		}
	}
	if _, err := pcfg.Likely([][]float64{make([]float64, symbols), draw(symbols, 1), draw(symbols, 1)}, 0); !errors.Is(err, structure.ErrNoStructure) {
		t.Errorf("a word with no symbol: %v", err)
	}
}

func TestASymbolWithManyRulesGetsEachAtEachAnchor(t *testing.T) {
	const symbols, length = 5, 4
	var list []Rule
	for i := range symbols * symbols * symbols {
		list = append(list, Rule{i / symbols / symbols, i % symbols, i / symbols % symbols})
	}
	seen := map[Part]bool{}
	for _, part := range must(New(must(NewGrammar(symbols, list)), length, nil)).All() {
		if seen[part] = true; part.Kind == Anchored && list[part.Rule].Parent != part.Symbol {
			t.Errorf("%+v has the rule %v", part, list[part.Rule])
		}
	}
	if want := 10*len(list) + (length+1)*symbols; len(seen) != want { // 10 anchors; and the leaves and roots
		t.Errorf("%d parts, want %d", len(seen), want)
	}
}
