package structure_test

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/chain"
	"github.com/trellis/trellis/lib/structure/nonprojective"
	"github.com/trellis/trellis/lib/structure/projective"
	"github.com/trellis/trellis/lib/structure/rules"
	"github.com/trellis/trellis/lib/structure/spans"
)

type tuned interface {
	structure.Space
	Plain() structure.Recurrence
}

// The scales cross the point at which the tuned versions must notice underflow and give way.
func TestTunedEqualsPlain(t *testing.T) {
	grammar := must(rules.NewGrammar(2, []rules.Rule{{Right: 1}, {Left: 1}, {Parent: 1}}))
	for _, space := range []tuned{
		chain.Space{Length: 40, Tags: 13}, chain.Space{Length: 15, Tags: 6, PerPosition: true},
		projective.Space{Length: 30}, projective.Space{Length: 30, ManyRoots: true},
		spans.Space{Length: 30, Labels: 1}, spans.Space{Length: 30, Labels: 5},
		must(rules.New(grammar, 12, nil)),
	} {
		rng := rand.New(rand.NewPCG(3, 4))
		for round := range 200 {
			scale, forbid := math.Pow(10, 3.5*rng.Float64()-0.5), []float64{0, 0.1, 0.5}[round%3]
			scores := normal(space.Size(), scale, uint64(round))
			for part := range scores {
				if round%4 == 0 {
					scores[part] = math.Round(scores[part]) // ties
				}
				if rng.Float64() < forbid {
					scores[part] = math.Inf(-1)
				}
			}
			if err := compareVersions(space, scores); err != nil {
				t.Fatalf("%T, round %d, scale %v: %v", space, round, scale, err)
			}
		}
	}
}

func compareVersions(space tuned, scores []float64) error {
	got, want := make([]float64, len(scores)), make([]float64, len(scores))
	logZ, errTuned := space.Marginals(scores, got)
	plainLogZ, err := space.Plain().Marginals(scores, want)
	best, errBest := space.Best(scores)
	if !errors.Is(errTuned, err) || !errors.Is(errBest, err) {
		return errors.Join(errors.New("the errors differ"), errTuned, errBest, err)
	}
	if errors.Is(err, structure.ErrNoStructure) {
		return nil
	}
	for part := range got {
		if !(math.Abs(got[part]-want[part]) < 1e-9 && math.Abs(logZ-plainLogZ) < 1e-8) || want[part] == 0 && got[part] > 1e-250 {
			return fmt.Errorf("log Z %v and marginal %v, want %v and %v", logZ, got[part], plainLogZ, want[part])
		}
	}
	plain := must(structure.KBest(space, scores, 2))[0]
	if best.Score != plain.Score || !slices.Equal(slices.Sorted(slices.Values(best.Parts)), slices.Sorted(slices.Values(plain.Parts))) {
		return fmt.Errorf("best is %v, but the first of the k best is %v", best, plain)
	}
	return nil
}

// Adding the same to every part changes no probability where all structures have equally many.
func TestEntropyAndKLSurviveHugeScores(t *testing.T) {
	for _, c := range append(dependencies(t, 5, false)[:2], chains(t, chain.Space{Length: 5, Tags: 3}), spanTrees(t, spans.Space{Length: 4, Labels: 2})) {
		p, q := normal(c.space.Size(), 1, 1), normal(c.space.Size(), 1, 2)
		entropy, kl := must(structure.Entropy(c.space, p)), must(structure.KL(c.space, p, q))
		for part := range p {
			p[part], q[part] = p[part]+1e8, q[part]-1e8
		}
		near(t, c.name+" entropy", must(structure.Entropy(c.space, p)), entropy, 1e-6)
		near(t, c.name+" KL", must(structure.KL(c.space, p, q)), kl, 1e-6)
	}
}

func TestCountIsExactBelowTwoToThe53(t *testing.T) {
	power := func(base, exponent int64) *big.Int {
		return new(big.Int).Exp(big.NewInt(base), big.NewInt(exponent), nil)
	}
	fraction := func(n, k, divisor int64) *big.Int {
		return new(big.Int).Div(new(big.Int).Binomial(n, k), big.NewInt(divisor))
	}
	for _, c := range []struct {
		space structure.Space
		want  *big.Int
	}{
		{chain.Space{Length: 33, Tags: 3}, power(3, 33)},
		{nonprojective.Space{Length: 14}, power(14, 13)},                  // Cayley
		{nonprojective.Space{Length: 14, ManyRoots: true}, power(15, 13)}, // Cayley
		{projective.Space{Length: 22}, fraction(64, 21, 22)},
		{projective.Space{Length: 22, ManyRoots: true}, fraction(66, 22, 45)},
		{spans.Space{Length: 31, Labels: 1}, fraction(60, 30, 31)}, // Catalan
	} {
		got := must(structure.Count(c.space, normal(c.space.Size(), 100, 1)))
		if c.want.BitLen() > 53 || c.want.BitLen() < 49 || int64(got) != c.want.Int64() {
			t.Errorf("%T%v counts %.0f, want %v", c.space, c.space, got, c.want)
		}
	}
	long := chain.Space{Length: 2000, Tags: 2}
	if got := must(structure.Count(long, make([]float64, long.Size()))); !math.IsInf(got, 1) {
		t.Errorf("2^2000 is %v, want +Inf", got)
	}
}
