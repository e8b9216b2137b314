// Package fuzz gives fuzz tests their first inputs.
package fuzz

import (
	"math/rand/v2"
	"testing"
)

var pieces = []string{"", "(", ")", "\n", "\n\n", "\t", " ", ",", `"`, "*", "-", "_", "#", "0", "9", `\`, "\u3000", "\xff", "$", "`", "[", "|"}

// Seed adds the samples and, so that a plain go test explores too, some seeded damage to each.
func Seed(f *testing.F, samples ...string) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, sample := range samples {
		f.Add(sample)
		for range 120 / len(samples) {
			damaged := sample
			for range 1 + rng.IntN(3) {
				at := rng.IntN(len(damaged) + 1)
				damaged = damaged[:at] + pieces[rng.IntN(len(pieces))] + damaged[min(at+rng.IntN(3), len(damaged)):]
			}
			f.Add(damaged)
		}
	}
}
