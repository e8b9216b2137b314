package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

func TestAttention(t *testing.T) {
	eachVariant(t, func(t *testing.T, rng *rand.Rand) (results []float32) {
		for _, c := range []struct {
			grid        layout
			heads, size int
			threshold   uint32
		}{
			{newLayout(rng, 1, 1), 1, 1, 0},
			{newLayout(rng, 13, 3), 2, 7, 1 << 30},
			{oneSequence(37), 3, 33, 0},
			{oneSequence(261), 1, 5, 1 << 30},
		} {
			l := c.grid
			dims := []int{l.steps, l.lanes, c.heads, c.size}
			count := l.steps * l.lanes * c.heads * c.size
			q, k, v, dy := random(rng, count), random(rng, count), random(rng, count), random(rng, count)
			y, dq, dk, dv := dirty(count), dirty(count), dirty(count), dirty(count)
			in := []Array{
				ArrayOf(q, dims...), ArrayOf(k, dims...), ArrayOf(v, dims...), ArrayOf(l.after, l.steps, l.lanes),
				ArrayOf([]uint32{77}), ArrayOf([]uint32{c.threshold}), ArrayOf([]float32{1}),
			}
			Call("attention", in, []Array{ArrayOf(y, count)})
			Call("attention_gradient", append(in, ArrayOf(dy, count)), []Array{ArrayOf(dq, count), ArrayOf(dk, count), ArrayOf(dv, count)})

			q64, k64, v64 := wide(q), wide(k), wide(v)
			reference := func() []float64 {
				mixed := make([]float64, count)
				for cell := range l.steps * l.lanes {
					for head := range c.heads {
						at := func(x []float64, cell int) []float64 { return x[(cell*c.heads+head)*c.size:][:c.size] }
						var scores []float64
						for _, other := range l.visibleFrom(cell) {
							scores = append(scores, floats.Dot(at(q64, cell), at(k64, other))/math.Sqrt(float64(c.size)))
						}
						logZ := floats.LogSumExp(scores)
						for j, other := range l.visibleFrom(cell) {
							index := ((cell%l.lanes*c.heads+head)*l.steps+cell/l.lanes)*l.steps + other/l.lanes
							if keeps(77, c.threshold, index) {
								floats.AddScaled(at(mixed, cell), math.Exp(scores[j]-logZ), at(v64, other))
							}
						}
					}
				}
				return mixed
			}
			objective := func() float64 { return floats.Dot(reference(), wide(dy)) }
			wantNear(t, "y", y, reference(), 1e-5)
			wantGradient(t, "the queries", rng, objective, q64, dq)
			wantGradient(t, "the keys", rng, objective, k64, dk)
			wantGradient(t, "the values", rng, objective, v64, dv)
			results = slices.Concat(results, y, dq, dk, dv)
		}
		return results
	})
}

func oneSequence(words int) layout {
	l := layout{steps: words, lanes: 1, sequences: make([][]int, 1)}
	for i := range words {
		l.after = append(l.after, int32(words-1-i))
		l.sequences[0] = append(l.sequences[0], i)
	}
	return l
}

// visibleFrom lists the cells of a cell's sequence. Padding sees only itself.
func (l layout) visibleFrom(cell int) []int {
	for _, cells := range l.sequences {
		if slices.Contains(cells, cell) {
			return cells
		}
	}
	return []int{cell}
}

func TestNorm(t *testing.T) {
	eachVariant(t, func(t *testing.T, rng *rand.Rand) (results []float32) {
		for _, dims := range [][2]int{{1, 1}, {3, 7}, {131, 45}, {64, 32}} {
			rows, size := dims[0], dims[1]
			x, gain, bias, dy := random(rng, rows*size), random(rng, size), random(rng, size), random(rng, rows*size)
			y, dx, dgain, dbias := dirty(len(x)), dirty(len(x)), dirty(size), dirty(size)
			in := []Array{ArrayOf(x, rows, size), ArrayOf(gain, size), ArrayOf(bias, size), ArrayOf([]float32{0.01})}
			Call("norm", in, []Array{ArrayOf(y, len(y))})
			Call("norm_gradient", append(in, ArrayOf(dy, len(dy))), []Array{ArrayOf(dx, len(dx)), ArrayOf(dgain, size), ArrayOf(dbias, size)})

			x64, gain64, bias64 := wide(x), wide(gain), wide(bias)
			reference := func() (all []float64) {
				for row := range slices.Chunk(x64, size) {
					mean, variance := stat.Mean(row, nil), stat.Moment(2, row, nil)
					for j, value := range row {
						all = append(all, gain64[j]*(value-mean)/math.Sqrt(variance+0.01)+bias64[j])
					}
				}
				return all
			}
			objective := func() float64 { return floats.Dot(reference(), wide(dy)) }
			wantNear(t, "y", y, reference(), 1e-5)
			wantGradient(t, "x", rng, objective, x64, dx)
			wantGradient(t, "the gain", rng, objective, gain64, dgain)
			wantGradient(t, "the bias", rng, objective, bias64, dbias)
			results = slices.Concat(results, y, dx, dgain, dbias)
		}
		return results
	})
}

func TestGELU(t *testing.T) {
	eachVariant(t, func(t *testing.T, rng *rand.Rand) []float32 {
		x := append(random(rng, 40001), 0, 100, -100)
		for i := range x {
			x[i] *= 7
		}
		dy := random(rng, len(x))
		y, dx := dirty(len(x)), dirty(len(x))
		Call("gelu", []Array{ArrayOf(x, len(x))}, []Array{ArrayOf(y, len(x))})
		Call("gelu", []Array{ArrayOf(x, len(x)), ArrayOf(dy, len(x))}, []Array{ArrayOf(dx, len(x))})
		x64 := wide(x)
		reference := func() (all []float64) {
			for _, value := range x64 {
				all = append(all, value*math.Erfc(-value/math.Sqrt2)/2)
			}
			return all
		}
		wantNear(t, "y", y, reference(), 1e-6)
		wantGradient(t, "x", rng, func() float64 { return floats.Dot(reference(), wide(dy)) }, x64, dx)
		return slices.Concat(y, dx)
	})
}
