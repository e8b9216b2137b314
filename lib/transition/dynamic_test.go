package transition

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
)

// checkCosts finds the least loss below every reachable state by trying all sequences,
// and compares each action's cost with the loss that it adds.
func checkCosts(t *testing.T, p *ArcHybrid, gold corpus.Sentence) {
	t.Helper()
	oracle := must(p.DynamicOracle(gold))
	var least func(c Config) int
	least = func(c Config) int {
		best, after := math.MaxInt, make([]int, p.Actions())
		if p.Final(c) {
			best = 0
			heads, relations := p.Tree(c)
			for i := range heads {
				if heads[i] != gold.Heads[i] || gold.Relations != nil && relations[i] != gold.Relations[i] {
					best++
				}
			}
		}
		for action := range after {
			after[action] = None
		}
		for _, action := range p.Legal(nil, c) {
			after[action] = least(p.Apply(c, action))
			best = min(best, after[action])
		}
		for action, cost := range oracle.Costs(nil, c) {
			want := after[action]
			if want != None {
				want -= best
			}
			if cost != want {
				heads, _ := p.Tree(c)
				t.Fatalf("gold %v, built %v, stack of %d: %s costs %d, want %d", gold.Heads, heads, c.StackLen(), p.Name(action), cost, want)
			}
		}
		return best
	}
	if loss := least(p.Start(len(gold.Heads))); loss != 0 {
		t.Fatalf("gold %v is out of reach by %d", gold.Heads, loss)
	}
}

func TestDynamicOracleEqualsExhaustiveSearch(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	for n := range 7 {
		for _, heads := range allHeads(n) {
			if classify(heads) != nil {
				continue
			}
			checkCosts(t, NewArcHybrid(Relations{}), corpus.Sentence{Heads: heads})
			if n <= 4 {
				checkCosts(t, NewArcHybrid(twoLabels), labelled(rng, heads))
			}
		}
	}
}

func TestCostsAlongAnyPathSumToItsLoss(t *testing.T) {
	rng, p := rand.New(rand.NewPCG(5, 5)), NewArcHybrid(twoLabels)
	walk := func(n int, visit func(c Config, action int)) corpus.Sentence {
		c := p.Start(n)
		for !p.Final(c) {
			legal := p.Legal(nil, c)
			action := legal[rng.IntN(2)*rng.IntN(len(legal))] // favours SHIFT, for deep stacks
			visit(c, action)
			c = p.Apply(c, action)
		}
		heads, relations := p.Tree(c)
		return corpus.Sentence{Heads: heads, Relations: relations}
	}
	for range 300 {
		n := 1 + rng.IntN(40)
		gold := walk(n, func(Config, int) {})
		oracle, sum, loss := must(p.DynamicOracle(gold)), 0, 0
		got := walk(n, func(c Config, action int) { sum += oracle.Costs(nil, c)[action] })
		for i := range n {
			if got.Heads[i] != gold.Heads[i] || got.Relations[i] != gold.Relations[i] {
				loss++
			}
		}
		if sum != loss {
			t.Fatalf("gold %v, built %v: costs sum to %d, loss is %d", gold.Heads, got.Heads, sum, loss)
		}
	}
}
