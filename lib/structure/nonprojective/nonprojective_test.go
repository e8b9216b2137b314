package nonprojective

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/structuretest"
)

// cyclic adds cycles of any length, which may share words, to normal scores, and forbids some arcs.
func cyclic(s Space, strengths []float64, forbidden float64, rng *rand.Rand) []float64 {
	scores := make([]float64, s.Size())
	for arc := range scores {
		if scores[arc] = rng.NormFloat64(); rng.Float64() < forbidden {
			scores[arc] = math.Inf(-1)
		}
	}
	for range 1 + rng.IntN(s.Length) {
		words, strength := rng.Perm(s.Length)[:2+rng.IntN(min(s.Length-1, 4))], strengths[rng.IntN(len(strengths))]
		for i, word := range words {
			scores[s.Arc(word+1, words[(i+1)%len(words)]+1)] = strength + rng.NormFloat64()
		}
	}
	return scores
}

func allTrees(s Space) (all [][]int) {
	for _, heads := range structuretest.Trees(s.Length, s.ManyRoots, false) {
		parts, _ := s.Parts(heads)
		all = append(all, parts)
	}
	return all
}

func TestStrongCyclesAgreeWithEnumeration(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, s := range []Space{{4, false}, {4, true}, {5, false}, {5, true}, {6, false}} {
		all := allTrees(s)
		for round := range 100_000 / (len(all) + 500) {
			strengths := [][]float64{{60}, {30, 60, 300}, {590, 700, 745}, {1e4}, {60, 1e4, -1e4}, {1e6}}[round%6]
			scores := cyclic(s, strengths, []float64{0, 0.2, 0.6}[rng.IntN(3)], rng)
			if err := structuretest.CheckScores(s, all, scores); err != nil {
				t.Fatalf("%v: %v; with scores %v", s, err, scores)
			}
		}
	}
}

// Enumeration is out of reach here, but a marginal is 1 - Z(without the arc)/Z,
// and log Z alone involves no subtraction.
func TestMarginalsOfLongerSentences(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for round := range 24 {
		s := Space{Length: 40, ManyRoots: round%2 == 0}
		scores := cyclic(s, [][]float64{{8}, {20, 60}, {1e4, 60}}[round%3], 0.9*rng.Float64(), rng)
		got, plain := make([]float64, s.Size()), make([]float64, s.Size())
		e, err := s.plan(scores)
		if err != nil {
			continue
		}
		logZ, err := s.Marginals(scores, got)
		if want := e.logMarginals(scores, plain); err != nil || math.Abs(logZ-want) > 1e-8 {
			t.Fatalf("round %d: log Z %v, %v; want %v", round, logZ, err, want)
		}
		for arc := range got {
			want := plain[arc]
			if want > 0.01 && rng.IntN(8) == 0 {
				masked, _ := structure.Forbid(s, scores, arc)
				without, err := structure.LogZ(s, masked)
				if want = 1 - math.Exp(without-logZ); errors.Is(err, structure.ErrNoStructure) {
					want = 1
				}
			}
			if !(math.Abs(got[arc]-want) < 1e-8) {
				t.Fatalf("round %d: arc %d has marginal %v, want %v", round, arc, got[arc], want)
			}
		}
	}
}

// At these strengths the walks give up never, sometimes, and always.
func TestSamplesMatchMarginalsWhetherOrNotWalksFinish(t *testing.T) {
	const draws = 4000
	rng := rand.New(rand.NewPCG(3, 3))
	for _, s := range []Space{{7, false}, {7, true}} {
		for _, strength := range []float64{1, 6, 7, 8, 1e4} {
			scores, marginals := cyclic(s, []float64{strength}, 0.1, rng), make([]float64, s.Size())
			samples, err := structure.Sample(s, scores, draws, rng)
			if _, other := s.Marginals(scores, marginals); err != nil || other != nil {
				t.Fatal(err, other)
			}
			counts := make([]float64, s.Size())
			for _, sample := range samples {
				for _, arc := range sample.Parts {
					counts[arc]++
				}
			}
			for arc, p := range marginals {
				if math.Abs(counts[arc]-draws*p) > 4.5*math.Sqrt(draws*p*max(1-p, 0))+3 {
					t.Errorf("%v, strength %v: arc %d is drawn %v times in %d; its marginal is %v", s, strength, arc, counts[arc], draws, p)
				}
			}
		}
	}
}
