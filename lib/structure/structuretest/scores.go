package structuretest

import (
	"math"
	"math/rand/v2"
)

type drawer func(size int, all [][]int, rng *rand.Rand) []float64

var kinds = []struct {
	name            string
	rounds          int
	smooth, sampled bool
	draw            drawer
}{
	{"normal", 1, true, true, around(1, 0)},
	{"zero", 1, false, false, around(0, 0)},
	{"tied", 2, false, false, around(0, 0, 1, forbidden, 0, 1, 0, 1)},
	{"partly forbidden", 1, true, true, sparing(3, around(1, 0, 0, forbidden))},
	{"partly forbidden", 3, false, false, around(1, 0, 0, 0, forbidden)},
	{"mostly forbidden", 2, false, false, sparing(2, around(1, forbidden))},
	{"forced", 1, false, false, sparing(1, around(1, forbidden))},
	{"all forbidden", 1, false, false, around(0, forbidden)},
	{"scale 50", 2, false, false, around(50, 0)},
	{"scale 300", 2, false, false, around(300, 0)},
	{"0 or 60", 1, false, true, around(1, 0, 0, 60)},
	{"0 or ±700", 2, false, false, around(1, 0, 700, -700)},
	{"+10,000", 1, false, false, around(1, 1e4)},
	{"-10,000", 1, false, false, around(1, -1e4)},
	{"0 or ±10,000", 1, false, true, around(1, 0, 1e4, -1e4)},
	{"0, ±10,000 or forbidden", 3, false, false, sparing(1, around(1, 0, 1e4, -1e4, forbidden))},
}

var forbidden = math.Inf(-1)

// around gives each part one of the levels, plus normal noise.
func around(noise float64, levels ...float64) drawer {
	return func(size int, _ [][]int, rng *rand.Rand) []float64 {
		scores := make([]float64, size)
		for part := range scores {
			scores[part] = levels[rng.IntN(len(levels))] + noise*rng.NormFloat64()
		}
		return scores
	}
}

// sparing allows again the parts of a few structures.
func sparing(count int, draw drawer) drawer {
	return func(size int, all [][]int, rng *rand.Rand) []float64 {
		scores := draw(size, all, rng)
		for range min(count, len(all)) {
			for _, part := range all[rng.IntN(len(all))] {
				if scores[part] == forbidden {
					scores[part] = rng.NormFloat64()
				}
			}
		}
		return scores
	}
}
