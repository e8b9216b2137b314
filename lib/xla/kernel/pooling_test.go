package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestMaxOverTime(t *testing.T) {
	const farthest = 2
	eachVariant(t, func(t *testing.T, rng *rand.Rand) (results []float32) {
		for _, size := range [][3]int{{1, 1, 1}, {13, 3, 7}, {29, 5, 75}} {
			l := newLayout(rng, size[0], size[1])
			filters := size[2]
			count := l.steps * l.lanes * filters
			x, distances, dy := random(rng, count), random(rng, (2*farthest+1)*filters), random(rng, count)
			y, winners, dx, ddistances := dirty(count), dirty(count), dirty(count), dirty(len(distances))
			grid := func(values []float32) Array { return ArrayOf(values, l.steps, l.lanes, filters) }
			table := func(values []float32) Array { return ArrayOf(values, 2*farthest+1, filters) }
			Call("max_over_time", append([]Array{grid(x), table(distances)}, l.arrays()...), []Array{grid(y), grid(winners)})
			Call("max_over_time_gradient", []Array{grid(winners), grid(dy)}, []Array{grid(dx), table(ddistances)})

			x64, distances64 := wide(x), wide(distances)
			reference := func() []float64 {
				best := slices.Repeat([]float64{math.Inf(-1)}, count)
				for i := range best {
					cell, f := i/filters, i%filters
					for _, other := range l.visibleFrom(cell) {
						row := max(-farthest, min(farthest, (other-cell)/l.lanes)) + farthest
						best[i] = max(best[i], x64[other*filters+f]+distances64[row*filters+f])
					}
				}
				return best
			}
			objective := func() float64 { return floats.Dot(reference(), wide(dy)) }
			wantNear(t, "y", y, reference(), 1e-6)
			wantGradient(t, "x", rng, objective, x64, dx)
			wantGradient(t, "the distances", rng, objective, distances64, ddistances)
			results = slices.Concat(results, y, dx, ddistances)
		}
		return results
	})
}
