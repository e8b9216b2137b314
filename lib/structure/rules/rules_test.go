package rules

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// Unpruned, this sentence has 2.6 million anchors for each of 3,000 rules.
func TestPruningMakes249WordsFeasible(t *testing.T) {
	const length, symbols = 249, 100
	rng := rand.New(rand.NewPCG(1, 1))
	list := []Rule{{}}
	for _, i := range rng.Perm(symbols*symbols*symbols - 1)[:2999] {
		list = append(list, Rule{(i + 1) % symbols, (i + 1) / symbols % symbols, (i + 1) / symbols / symbols})
	}
	grammar, err := NewGrammar(symbols, list)
	if err != nil {
		t.Fatal(err)
	}
	space, err := New(grammar, length, func(node Node) bool {
		likely := node.End == length || node.End-node.Start <= 3 || (node.Start*7+node.End*13)%5 == 0
		return likely && (node.Symbol == 0 || rng.IntN(8) == 0)
	})
	if err != nil {
		t.Fatal(err)
	}
	if space.Size() < 100_000 || space.Size() > 3_000_000 {
		t.Fatalf("%d parts survive", space.Size())
	}
	scores, marginals := make([]float64, space.Size()), make([]float64, space.Size())
	for number, part := range space.All() {
		if scores[number] = rng.NormFloat64(); number%101 == 0 && space.Part(number) != part {
			t.Fatalf("part %d is %v in All and %v alone", number, part, space.Part(number))
		}
	}
	if _, err := space.Marginals(scores, marginals); err != nil {
		t.Fatal(err)
	}
	nodes := 0.0
	for _, marginal := range space.NodeMarginals(marginals) {
		nodes += marginal
	}
	if math.Abs(nodes-(2*length-1)) > 1e-8 {
		t.Errorf("a tree has %v nodes on average", nodes)
	}
	best, err := space.Best(scores)
	if err != nil {
		t.Fatal(err)
	}
	parts, err := space.Parts(space.Tree(best.Parts))
	if err != nil || !slices.Equal(slices.Sorted(slices.Values(parts)), slices.Sorted(slices.Values(best.Parts))) {
		t.Errorf("the best tree does not give back its parts: %v", err)
	}
}

func TestBadGrammarsAreRefused(t *testing.T) {
	for want, list := range map[string][]Rule{
		"rule 1 has symbol 2":   {{0, 0, 0}, {0, 2, 0}},
		"rule 2 repeats rule 0": {{0, 1, 0}, {1, 0, 0}, {0, 1, 0}},
	} {
		if _, err := NewGrammar(2, list); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
