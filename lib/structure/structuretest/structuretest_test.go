package structuretest_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/projective"
	"github.com/trellis/trellis/lib/structure/structuretest"
)

// faulty is projective trees, with a hook on each answer.
type faulty struct {
	projective.Space
	before    func(scores []float64) []float64
	marginals func(scores, marginals []float64, logZ float64, err error) (float64, error)
	best      func(*structure.Solution)
}

func (f faulty) Marginals(scores, marginals []float64) (float64, error) {
	if f.before != nil {
		scores = f.before(scores)
	}
	logZ, err := f.Space.Marginals(scores, marginals)
	if f.marginals != nil {
		return f.marginals(scores, marginals, logZ, err)
	}
	return logZ, err
}

func (f faulty) Best(scores []float64) (structure.Solution, error) {
	best, err := f.Space.Best(scores)
	if f.best != nil && err == nil {
		f.best(&best)
	}
	return best, err
}

type greedySampler struct{ projective.Space }

func (g greedySampler) Sample(scores []float64, count int, _ *rand.Rand) ([]structure.Solution, error) {
	best, err := g.Best(scores)
	return slices.Repeat([]structure.Solution{best}, count), err
}

type idleMask struct{ projective.Space }

func (idleMask) Impose([]float64, int) bool { return true }

func replacing(from func(float64) bool, to float64) func([]float64) []float64 {
	return func(scores []float64) []float64 {
		scores = slices.Clone(scores)
		for i, score := range scores {
			if from(score) {
				scores[i] = to
			}
		}
		return scores
	}
}

func TestCheckCatchesBrokenStructures(t *testing.T) {
	good := projective.Space{Length: 3}
	var all [][]int
	for _, heads := range structuretest.Trees(3, false, true) {
		parts, _ := good.Parts(heads)
		all = append(all, parts)
	}
	if err := structuretest.Check(faulty{Space: good}, all); err != nil {
		t.Fatal("with no fault:", err)
	}
	ambiguous := good.Plain()
	ambiguous.Build = func(item int, ways *structure.Ways) {
		if good.Plain().Build(item, ways); item == ambiguous.Items-1 {
			good.Plain().Build(item, ways)
		}
	}
	for _, c := range []struct {
		fault string
		space structure.Space
		want  string
	}{
		{"allows many roots", projective.Space{Length: 3, ManyRoots: true}, "log Z"},
		{"derives each tree twice", ambiguous, "log Z"},
		{"samples only the best", greedySampler{good}, "sampling"},
		{"imposes nothing", idleMask{good}, "requiring"},
		{"accepts NaN", faulty{Space: good, before: replacing(math.IsNaN, 0)}, "bad input"},
		{"takes -1e5 for impossible", faulty{Space: good, before: replacing(func(s float64) bool { return math.IsInf(s, -1) }, -1e5)}, "ErrNoStructure"},
		{"overflows", faulty{Space: good, marginals: func(_, _ []float64, logZ float64, err error) (float64, error) {
			return math.Log(math.Exp(logZ)), err
		}}, "Inf, want"},
		{"rounds to float32", faulty{Space: good, marginals: func(_, _ []float64, logZ float64, err error) (float64, error) {
			return float64(float32(logZ)), err
		}}, "log Z"},
		{"transposes marginals", faulty{Space: good, marginals: func(_, m []float64, logZ float64, err error) (float64, error) {
			m[good.Arc(1, 2)], m[good.Arc(2, 1)] = m[good.Arc(2, 1)], m[good.Arc(1, 2)]
			return logZ, err
		}}, "marginal of part"},
		{"gives NaN for no structure", faulty{Space: good, marginals: func(_, _ []float64, logZ float64, err error) (float64, error) {
			if errors.Is(err, structure.ErrNoStructure) {
				return math.NaN(), nil
			}
			return logZ, err
		}}, "NaN"},
		{"changes the scores", faulty{Space: good, marginals: func(scores, _ []float64, logZ float64, err error) (float64, error) {
			scores[0]++
			return logZ, err
		}}, "changed the scores"},
		{"drops a part", faulty{Space: good, best: func(s *structure.Solution) { s.Parts = s.Parts[1:] }}, "not a legal structure"},
		{"misreports the score", faulty{Space: good, best: func(s *structure.Solution) { s.Score += 1e-4 }}, "best score"},
	} {
		if err := structuretest.Check(c.space, all); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("a space that %s gives %.200v; want %q", c.fault, err, c.want)
		}
	}
}

func TestEnumeratorsGiveTheKnownCounts(t *testing.T) {
	got := []int{
		len(slices.Collect(structuretest.Sequences(4, 3))), len(structuretest.Bracketings(6)),
		len(structuretest.Trees(4, false, true)), len(structuretest.Trees(4, true, true)),
		len(structuretest.Trees(4, false, false)), len(structuretest.Trees(4, true, false)),
	}
	if want := []int{81, 42, 30, 55, 64, 125}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
