package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// A plainLayer is the equations of nn.Cell and nn.HighwayLSTM.
type plainLayer struct {
	layout
	inputs, hidden, blocks int
	directions             []int32
	x, shortcut, mask      []float64
	weights                [][]float64 // W, b and U of each direction
}

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// states is h, with zeros in padding.
func (l plainLayer) states() []float64 {
	all := make([]float64, l.steps*l.lanes*len(l.directions)*l.hidden)
	for d, direction := range l.directions {
		for _, cells := range l.sequences {
			cells = slices.Clone(cells)
			if direction < 0 {
				slices.Reverse(cells)
			}
			h := make([]float64, l.hidden)
			c := make([]float64, l.hidden)
			for _, cell := range cells {
				z := times(h, l.weights[3*d+2], times(l.x[cell*l.inputs:][:l.inputs], l.weights[3*d], l.weights[3*d+1]))
				for j := range h {
					gate := func(block int) float64 { return sigmoid(z[block*l.hidden+j]) }
					c[j] = gate(1)*c[j] + gate(0)*math.Tanh(z[3*l.hidden+j])
					h[j] = gate(2) * math.Tanh(c[j])
					if l.blocks == 5 {
						h[j] = (gate(4)*h[j] + (1-gate(4))*l.shortcut[cell*l.hidden+j]) * l.mask[cell%l.lanes*l.hidden+j]
					}
				}
				copy(all[(cell*len(l.directions)+d)*l.hidden:], h)
			}
		}
	}
	return all
}

func TestLSTM(t *testing.T) {
	eachVariant(t, func(t *testing.T, rng *rand.Rand) (results []float32) {
		for _, l := range []plainLayer{
			{layout: newLayout(rng, 1, 1), inputs: 1, hidden: 1, blocks: 4, directions: []int32{1}},
			{layout: newLayout(rng, 7, 19), inputs: 5, hidden: 21, blocks: 4, directions: []int32{1, -1}},
			{layout: newLayout(rng, 6, 3), inputs: 9, hidden: 70, blocks: 4, directions: []int32{-1}},
			{layout: newLayout(rng, 8, 9), inputs: 3, hidden: 13, blocks: 5, directions: []int32{-1}},
		} {
			results = append(results, checkLSTM(t, rng, l)...)
		}
		return results
	})
}

func checkLSTM(t *testing.T, rng *rand.Rand, l plainLayer) (results []float32) {
	var learned [][]float64
	var in, gradients []Array
	var got [][]float32
	add := func(dims ...int) []float64 {
		size := 1
		for _, dim := range dims {
			size *= dim
		}
		values := random(rng, size)
		if len(in) == 0 { // Some vectors of x occur twice, as words do.
			copy(values[l.steps*l.lanes*2/3*l.inputs:], values)
		}
		in = append(in, ArrayOf(values, dims...))
		learned = append(learned, wide(values))
		got = append(got, dirty(size))
		gradients = append(gradients, ArrayOf(got[len(got)-1], size))
		return learned[len(learned)-1]
	}
	l.x = add(l.steps, l.lanes, l.inputs)
	in = append(slices.Concat(in, l.arrays()), ArrayOf(l.directions, len(l.directions)))
	for range l.directions {
		l.weights = append(l.weights, add(l.inputs, l.blocks*l.hidden), add(l.blocks*l.hidden), add(l.hidden, l.blocks*l.hidden))
	}
	if l.blocks == 5 {
		l.shortcut = add(l.steps, l.lanes, l.hidden)
		mask := random(rng, l.lanes*l.hidden)
		l.mask = wide(mask)
		in = append(in, ArrayOf(mask, l.lanes, l.hidden))
	}
	size := l.steps * l.lanes * len(l.directions) * l.hidden
	room := func(size int) Array { return ArrayOf(dirty(size), size) }
	h, predicted, dh := dirty(size), dirty(size), random(rng, size)
	kept := []Array{ArrayOf(h, size), room(l.blocks * size), room(size)}
	Call("lstm", in, kept)
	Call("lstm", in, []Array{ArrayOf(predicted, size), room(l.blocks * size)})
	if !slices.Equal(h, predicted) {
		t.Error("h differs when nothing is kept")
	}
	filled := slices.Clone(h)
	for i := range filled {
		if l.before[i/(len(l.directions)*l.hidden)] < 0 {
			filled[i] = 0
			dh[i] = 0
		}
	}
	wantNear(t, "h", filled, l.states(), 1e-4)

	Call("lstm_gradient", slices.Concat(in, kept, []Array{ArrayOf(dh, size)}), append(gradients, room(size), room(l.blocks*size)))
	for i, x := range learned {
		wantGradient(t, fmt.Sprint("input ", i), rng, func() float64 { return floats.Dot(l.states(), wide(dh)) }, x, got[i])
	}
	return slices.Concat(append(got, h)...)
}
