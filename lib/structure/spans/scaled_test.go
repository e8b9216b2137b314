package spans

import (
	"math"
	"math/rand/v2"
	"testing"
)

// At this length the chart leaves the range of a float64 unless it is tilted.
func TestLongSentencesDoNotNeedLogSpace(t *testing.T) {
	space, rng := Space{Length: 200, Labels: 3}, rand.New(rand.NewPCG(1, 1))
	for _, scale := range []float64{0, 1, 8} {
		scores, got, want := make([]float64, space.Size()), make([]float64, space.Size()), make([]float64, space.Size())
		for part := range scores {
			scores[part] = 500 + scale*rng.NormFloat64()
		}
		logZ, ok := space.runScaled(scores, got)
		plainLogZ, err := space.Plain().Marginals(scores, want)
		if !ok || err != nil || math.Abs(logZ-plainLogZ) > 1e-7 {
			t.Fatalf("scale %v: log Z %v, %v; want %v, %v", scale, logZ, ok, plainLogZ, err)
		}
		for part := range got {
			if !(math.Abs(got[part]-want[part]) < 1e-8) {
				t.Fatalf("scale %v: part %d has marginal %v, want %v", scale, part, got[part], want[part])
			}
		}
	}
}
