package loss

import (
	"errors"
	"math"
	"math/rand/v2"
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
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func spaces() map[string]structure.Space {
	return map[string]structure.Space{
		"chain":          chain.Space{Length: 3, Tags: 3},
		"semi-Markov":    semimarkov.Space{Length: 4, Labels: 2, MaxWidth: 3},
		"projective":     projective.Space{Length: 4},
		"siblings":       siblings.Space{Length: 4},
		"non-projective": nonprojective.Space{Length: 4, ManyRoots: true},
		"spans":          spans.Space{Length: 3, Labels: 2},
		"rules":          must(rules.New(must(rules.NewGrammar(2, []rules.Rule{{Parent: 0, Left: 0, Right: 1}, {Parent: 1, Left: 1, Right: 1}, {Parent: 0, Left: 1, Right: 0}})), 3, nil)),
	}
}

// Each loss is worked out from a list of every structure, and its gradient from finite differences.
func TestLossesOnEveryStructure(t *testing.T) {
	for name, space := range spaces() {
		rng := rand.New(rand.NewPCG(1, 2))
		for _, scale := range []float64{1, 10000} {
			scores := make([]float64, space.Size())
			for i := range scores {
				scores[i] = scale * rng.NormFloat64()
			}
			all := must(structure.KBest(space, scores, 1_000_000))
			gold := all[len(all)/3]
			// The annotation says only that one part of the best structure is wrong.
			wrong := all[0].Parts[slices.IndexFunc(all[0].Parts, func(part int) bool { return !slices.Contains(gold.Parts, part) })]
			cost := Hamming(space, gold.Parts)
			logSum := func(keep func(structure.Solution) bool) float64 {
				top, sum := all[slices.IndexFunc(all, keep)].Score, 0.0
				for _, y := range all {
					if keep(y) {
						sum += math.Exp(y.Score - top)
					}
				}
				return top + math.Log(sum)
			}
			logZ, rival := logSum(func(structure.Solution) bool { return true }), math.Inf(-1)
			for _, y := range all {
				rival = max(rival, y.Score+structure.Score(cost, y.Parts))
			}
			if rival <= all[0].Score {
				t.Errorf("%s: the Hamming cost adds nothing", name)
			}
			for kind, c := range map[string]struct {
				loss Func
				want float64
			}{
				"CRF":        {CRF(space, gold.Parts), logZ - gold.Score},
				"perceptron": {Perceptron(space, gold.Parts), all[0].Score - gold.Score},
				"hinge":      {Hinge(space, gold.Parts, cost), rival - gold.Score},
				"partial": {
					Partial(space, must(structure.Forbid(space, make([]float64, space.Size()), wrong))),
					logZ - logSum(func(y structure.Solution) bool { return !slices.Contains(y.Parts, wrong) }),
				},
			} {
				gradient, spare := slices.Repeat([]float64{9}, len(scores)), make([]float64, len(scores))
				if got := must(c.loss(scores, gradient)); !(math.Abs(got-c.want) < 1e-7) {
					t.Errorf("%s, %s, scale %v: got %v, want %v", name, kind, scale, got, c.want)
				}
				for part := range scores {
					at := func(step float64) float64 {
						moved := slices.Clone(scores)
						moved[part] += step
						return must(c.loss(moved, spare))
					}
					if want := (at(1e-5) - at(-1e-5)) / 2e-5; !(math.Abs(gradient[part]-want) < 1e-4) {
						t.Fatalf("%s, %s, scale %v: part %d has the gradient %v, want %v", name, kind, scale, part, gradient[part], want)
					}
				}
			}
		}
	}
}

func TestImpossibleLossesAreNamedErrors(t *testing.T) {
	space := projective.Space{Length: 2}
	gold, zeros := must(space.Parts([]int{2, 0})), make([]float64, space.Size())
	withoutGold := must(structure.Forbid(space, zeros, gold[0]))
	nothing := slices.Repeat([]float64{math.Inf(-1)}, space.Size())
	for _, loss := range []Func{CRF(space, gold), Perceptron(space, gold), Hinge(space, gold, Hamming(space, gold)), Partial(space, must(structure.Require(space, zeros, gold[0])))} {
		if _, err := loss(withoutGold, slices.Clone(zeros)); !errors.Is(err, ErrForbiddenGold) {
			t.Errorf("with gold forbidden: %v", err)
		}
		if _, err := loss(nothing, slices.Clone(zeros)); !errors.Is(err, structure.ErrNoStructure) {
			t.Errorf("with everything forbidden: %v", err)
		}
	}
	for _, loss := range []Func{CRF(space, []int{99}), Hinge(space, gold, nil), Hinge(space, gold, slices.Repeat([]float64{1}, space.Size())), Partial(space, nil)} {
		if _, err := loss(zeros, slices.Clone(zeros)); err == nil {
			t.Error("a malformed loss gave no error")
		}
	}
}

// The two routes test each other: the host's CRF must give what enumeration gives for the graph's.
func TestHostSharesScoresAmongSentences(t *testing.T) {
	p := randomProblem(rand.New(rand.NewPCG(5, 6)), 2).bio()
	var terms []Term
	for _, place := range grid.Places {
		space := chain.Space{Length: place.Length, Tags: tags}
		var sources, gold []int
		for i := range place.Length {
			cell := grid.Cell(place, i)
			sources, gold = append(sources, cell*tags, cell*tags+1, cell*tags+2), append(gold, int(p.gold[cell]))
		}
		for i := range tags*tags + 2*tags {
			sources = append(sources, len(p.scores[0])+i)
		}
		sources[space.Start(2)] = Forbidden
		terms = append(terms, Term{CRF(space, must(space.Parts(gold))), sources})
	}
	scores := slices.Concat(p.scores[:]...)
	gradient := make([]float32, len(scores))
	got := [][]float32{{float32(must(Host(terms...)(scores, gradient)))}}
	for _, block := range p.scores {
		got, gradient = append(got, gradient[:len(block)]), gradient[len(block):]
	}
	p.check(t, got, 4, 1e-5)
	if _, err := Host(terms...)(scores[:3], nil); err == nil {
		t.Error("too few scores gave no error")
	}
}
