package chain

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/trellis/trellis/lib/structure"
)

func TestPosteriorEqualsPartProb(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for round := range 300 {
		space := Space{Length: 1 + round%6, Tags: 3, PerPosition: round%5 == 0}
		scores := make([]float64, space.Size())
		for part := range scores {
			if scores[part] = rng.NormFloat64() + []float64{0, 0, 2000}[rng.IntN(3)]*float64(round/150); rng.IntN(6) == 0 {
				scores[part] = math.Inf(-1)
			}
		}
		posterior, err := space.Posterior(scores)
		logZ, wantErr := structure.LogZ(space, scores)
		if !errors.Is(err, wantErr) || err == nil && math.Abs(posterior.LogZ()-logZ) > 1e-9 {
			t.Fatalf("round %d: %v, want log Z %v and error %v", round, err, logZ, wantErr)
		}
		for first := 0; err == nil && first < space.Length; first++ {
			var tags, parts []int
			for position := first; position < space.Length; position++ {
				tags = append(tags, rng.IntN(3))
				parts = append(parts, space.Emission(position, tags[position-first]))
				want, _ := structure.PartProb(space, scores, parts...)
				if got := posterior.Prob(first, tags...); !(math.Abs(got-want) < 1e-9) {
					t.Fatalf("round %d: P(%v at %d) = %v, want %v", round, tags, first, got, want)
				}
			}
			if posterior.Prob(first+1, tags...)+posterior.Prob(-1, 0)+posterior.Prob(first, 3) != 0 {
				t.Fatal("tags or positions that do not exist have a probability")
			}
		}
	}
}

// iobes scores a sentence as a trained tagger would. Tag 0 is O; then each type has B, I, E and S.
func iobes(length, types int) (Space, []float64) {
	space, rng := Space{Length: length, Tags: 1 + 4*types}, rand.New(rand.NewPCG(1, 1))
	scores := make([]float64, space.Size())
	for part := range scores {
		scores[part] = rng.NormFloat64()
	}
	for from := range space.Tags {
		for to := range space.Tags {
			open, continues := from%4 == 1 || from%4 == 2, to%4 >= 2
			if open != continues || open && (from-1)/4 != (to-1)/4 {
				scores[space.Transition(1, from, to)] = math.Inf(-1)
			}
		}
	}
	for t := range length {
		scores[space.Emission(t, 4*rng.IntN(types))] += 10
	}
	return space, scores
}

func TestBestUnderIOBESEqualsPlain(t *testing.T) {
	space, scores := iobes(25, 32)
	got, err := space.Best(scores)
	want, _ := space.Plain().Best(scores)
	if err != nil || got.Score != want.Score || fmt.Sprint(space.Sequence(got.Parts)) != fmt.Sprint(space.Sequence(want.Parts)) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func BenchmarkBestUnderIOBES(b *testing.B) {
	for _, types := range []int{5, 11, 32} {
		space, scores := iobes(25, types)
		b.Run(fmt.Sprint(space.Tags, "-tags"), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := space.Best(scores); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
