package structure_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/chain"
	"github.com/trellis/trellis/lib/structure/nonprojective"
	"github.com/trellis/trellis/lib/structure/projective"
	"github.com/trellis/trellis/lib/structure/semimarkov"
	"github.com/trellis/trellis/lib/structure/spans"
)

// longCase is a long sentence whose best structure is as deep as can be.
type longCase struct {
	space structure.Space
	deep  []int
	chart int // the numbers in a textbook inside chart
}

func longCases(n int) []longCase {
	tags, heads, segments, tree := make([]int, n), make([]int, n), make([]semimarkov.Segment, n), []spans.Span{}
	for i := range n {
		heads[i], segments[i] = i, semimarkov.Segment{Start: i, End: i + 1}
		if tree = append(tree, spans.Span{Start: i, End: n}); i < n-1 {
			tree = append(tree, spans.Span{Start: i, End: i + 1})
		}
	}
	c, m := chain.Space{Length: n, Tags: 20}, semimarkov.Space{Length: n, Labels: 10, MaxWidth: 4}
	p, q, s := projective.Space{Length: n}, nonprojective.Space{Length: n}, spans.Space{Length: n, Labels: 2}
	return []longCase{
		{c, must(c.Parts(tags)), 20 * n},
		{m, must(m.Parts(segments)), 2 * 10 * n},
		{p, must(p.Parts(heads)), 2 * n * n},
		{q, must(q.Parts(heads)), n * n},
		{s, must(s.Parts(tree)), n * n},
	}
}

func (c longCase) scores() []float64 {
	scores := normal(c.space.Size(), 1, 1)
	for _, part := range c.deep {
		scores[part] = 30
	}
	return scores
}

// within fails if a query allocates more than a few charts. It empties the pools first.
func (c longCase) within(t *testing.T, charts int, name string, query func()) {
	t.Helper()
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		query() // the race detector makes pools drop buffers at random
		return
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // a pool keeps a buffer for each processor
	var before, after runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&before)
	query()
	runtime.ReadMemStats(&after)
	if got, limit := after.TotalAlloc-before.TotalAlloc, uint64(8*charts*c.chart+1<<20); got > limit {
		t.Errorf("%s allocates %d bytes; want at most %d", name, got, limit)
	}
}

// shallow makes any recursion as deep as the sentence overflow the stack.
func shallow(t *testing.T) {
	old := debug.SetMaxStack(32 << 10)
	t.Cleanup(func() { debug.SetMaxStack(old) })
}

func TestThousandWords(t *testing.T) {
	shallow(t)
	for _, c := range longCases(1000) {
		t.Run(fmt.Sprintf("%T", c.space), func(t *testing.T) {
			scores, marginals := c.scores(), make([]float64, c.space.Size())
			want := structure.Score(scores, c.deep)
			c.within(t, 2, "Best", func() { near(t, "best score", must(c.space.Best(scores)).Score, want, 1e-9) })
			if c.chart > 1e5 && os.Getenv("TRELLIS_FULL") != "1" {
				return
			}
			c.within(t, 4, "Marginals", func() { near(t, "log Z", must(c.space.Marginals(scores, marginals)), want, 1e-3) })
			near(t, "expected size", sum(marginals), float64(len(c.deep)), 1e-6)
		})
	}
}

func TestLongSentencesAnswerEveryQuery(t *testing.T) {
	shallow(t)
	n := 150
	if os.Getenv("TRELLIS_FULL") == "1" {
		n = 1000
	}
	for _, c := range append(longCases(n)[2:], longCases(1000)[:2]...) {
		t.Run(fmt.Sprintf("%T", c.space), func(t *testing.T) {
			scores := c.scores()
			want := structure.Score(scores, c.deep)
			c.within(t, 12, "KBest", func() {
				list := must(structure.KBest(c.space, scores, 2))
				if len(list) != 2 || list[0].Score != want || list[1].Score >= want {
					t.Errorf("the two best score %v and %v; the best should score %v", list[0].Score, list[1].Score, want)
				}
			})
			c.within(t, 6, "Sample", func() {
				near(t, "a sample's score", must(structure.Sample(c.space, scores, 1, rand.New(rand.NewPCG(1, 2))))[0].Score, want, 1e-9)
			})
			c.within(t, 6, "Entropy", func() { near(t, "entropy", must(structure.Entropy(c.space, scores)), 0, 1e-2) })
		})
	}
}

func normal(size int, scale float64, seed uint64) []float64 {
	rng, scores := rand.New(rand.NewPCG(seed, 0)), make([]float64, size)
	for i := range scores {
		scores[i] = scale * rng.NormFloat64()
	}
	return scores
}

func sum(values []float64) (total float64) {
	for _, value := range values {
		total += value
	}
	return total
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}
