package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// These tests need no XLA, so they also run under qemu and the address sanitiser. Their references are the kernels'
// equations in float64, and finite differences of those. Package nn compares the kernels with the XLA graphs.

// eachVariant runs a test under every variant, on one thread and on more than there are tasks.
// Those two must give the same bits.
func eachVariant(t *testing.T, test func(t *testing.T, rng *rand.Rand) (results []float32)) {
	t.Cleanup(func() { _ = Choose(Variants()[0]) })
	for _, variant := range Variants() {
		t.Run(variant, func(t *testing.T) {
			if err := Choose(variant); err != nil {
				t.Fatal(err)
			}
			SetThreads(1)
			alone := test(t, rand.New(rand.NewPCG(1, 2)))
			SetThreads(7)
			if shared := test(t, rand.New(rand.NewPCG(1, 2))); len(alone) == 0 || !slices.Equal(alone, shared) {
				t.Error("the results depend on the number of threads, or there are none")
			}
		})
	}
}

func random(rng *rand.Rand, count int) []float32 {
	values := make([]float32, count)
	for i := range values {
		values[i] = 2*rng.Float32() - 1
	}
	return values
}

// dirty is room for a result, filled with what a kernel must overwrite.
func dirty(count int) []float32 { return slices.Repeat([]float32{float32(math.NaN())}, count) }

func wide(values []float32) []float64 {
	widened := make([]float64, len(values))
	for i, x := range values {
		widened[i] = float64(x)
	}
	return widened
}

func wantNear(t *testing.T, what string, got []float32, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) || len(got) == 0 {
		t.Fatalf("%s has %d numbers, want %d", what, len(got), len(want))
	}
	for i := range want {
		if !(math.Abs(float64(got[i])-want[i]) <= tolerance*(1+math.Abs(want[i]))) {
			t.Fatalf("%s[%d] is %v, want %v", what, i, got[i], want[i])
		}
	}
}

// wantGradient checks that gradient is that of f by x, along a random direction.
func wantGradient(t *testing.T, what string, rng *rand.Rand, f func() float64, x []float64, gradient []float32) {
	t.Helper()
	const step = 1e-6
	direction := wide(random(rng, len(x)))
	floats.AddScaled(x, step, direction)
	above := f()
	floats.AddScaled(x, -2*step, direction)
	below := f()
	floats.AddScaled(x, step, direction)
	wantNear(t, "the gradient of "+what, []float32{float32(floats.Dot(wide(gradient), direction))}, []float64{(above - below) / (2 * step)}, 2e-3)
}

// times is xW + b for one vector.
func times(x, w, b []float64) []float64 {
	y := slices.Clone(b)
	for i, value := range x {
		floats.AddScaled(y, value, w[i*len(b):][:len(b)])
	}
	return y
}

func TestAffine(t *testing.T) {
	eachVariant(t, func(t *testing.T, rng *rand.Rand) (results []float32) {
		for _, size := range [][3]int{{1, 1, 1}, {3, 5, 7}, {9, 17, 25}, {13, 300, 49}, {261, 33, 401}, {70, 523, 16}, {20, 90, 384}} {
			rows, inputs, outputs := size[0], size[1], size[2]
			x, w, b, dy := random(rng, rows*inputs), random(rng, inputs*outputs), random(rng, outputs), random(rng, rows*outputs)
			for row := rows - rows/4; row < rows; row++ { // Like padding, these repeat a vector and have no gradient.
				copy(x[row*inputs:][:inputs], x[(row-1)*inputs:])
				clear(dy[row*outputs:])
			}
			y, dx, dw, db := dirty(len(dy)), dirty(len(x)), dirty(len(w)), dirty(len(b))
			in := []Array{ArrayOf(x, rows, inputs), ArrayOf(w, inputs, outputs)}
			Call("affine", append(in, ArrayOf(b, outputs)), []Array{ArrayOf(y, rows, outputs)})
			Call("affine_gradient", append(in, ArrayOf(dy, rows, outputs)), []Array{ArrayOf(dx, len(dx)), ArrayOf(dw, len(dw)), ArrayOf(db, len(db))})

			x64, w64, b64 := wide(x), wide(w), wide(b)
			reference := func() (all []float64) {
				for row := range slices.Chunk(x64, inputs) {
					all = append(all, times(row, w64, b64)...)
				}
				return all
			}
			objective := func() float64 { return floats.Dot(reference(), wide(dy)) }
			wantNear(t, "y", y, reference(), 1e-4)
			wantGradient(t, "x", rng, objective, x64, dx)
			wantGradient(t, "W", rng, objective, w64, dw)
			wantGradient(t, "b", rng, objective, b64, db)
			results = slices.Concat(results, y, dx, dw, db)
		}
		return results
	})
}

// A layout is sequences of 1 to 5 words down each lane, with some padding after them.
type layout struct {
	steps, lanes  int
	before, after []int32
	sequences     [][]int // the cells of each
}

func newLayout(rng *rand.Rand, steps, lanes int) layout {
	l := layout{steps: steps, lanes: lanes, before: slices.Repeat([]int32{-1}, steps*lanes), after: slices.Repeat([]int32{-1}, steps*lanes)}
	for lane := range lanes {
		for start, length := 0, min(steps, 1+rng.IntN(5)); start+length <= steps; start, length = start+length, 1+rng.IntN(5) {
			var cells []int
			for i := range length {
				cell := (start+i)*lanes + lane
				l.before[cell] = int32(i)
				l.after[cell] = int32(length - 1 - i)
				cells = append(cells, cell)
			}
			l.sequences = append(l.sequences, cells)
		}
	}
	return l
}

func (l layout) arrays() []Array {
	return []Array{ArrayOf(l.before, l.steps, l.lanes), ArrayOf(l.after, l.steps, l.lanes)}
}

// keeps reports whether a dropout mask keeps the element at an index.
func keeps(seed, threshold uint32, index int) bool {
	hash := uint32(index) + seed
	hash = (hash ^ hash>>16) * 0x85ebca6b
	return (hash^hash>>13)*0xc2b2ae35 >= threshold
}

func TestDropoutKeepsWhatTheHashSays(t *testing.T) {
	eachVariant(t, func(t *testing.T, rng *rand.Rand) []float32 {
		const seed, threshold = 0xfffffff0, 1 << 30
		x := random(rng, 70001)
		y := dirty(len(x))
		Call("dropout", []Array{ArrayOf(x, len(x)), ArrayOf([]uint32{seed}), ArrayOf([]uint32{threshold}), ArrayOf([]float32{2})}, []Array{ArrayOf(y, len(y))})
		want := make([]float64, len(x))
		for i := range x {
			if keeps(seed, threshold, i) {
				want[i] = 2 * float64(x[i])
			}
		}
		wantNear(t, "y", y, want, 0)
		return y
	})
}

func TestAdamAndRows(t *testing.T) {
	eachVariant(t, func(t *testing.T, rng *rand.Rand) (results []float32) {
		sizes := StepSizes{Scale: 0.5, Rate: 0.1, Shrink: 0.99, Forget: 0.01}
		for _, dim := range []int{1, 7, 23, 20001} {
			table, moments, gradient := random(rng, 3*dim), random(rng, 6*dim), random(rng, 2*dim)
			for i, x := range moments {
				moments[i] = x * x
			}
			want := wide(table)
			for i, row := range []int{2, 0} {
				for j := range dim {
					g := 0.5 * float64(gradient[i*dim+j])
					m := 0.9*float64(moments[2*row*dim+j]) + 0.1*g
					v := 0.99*float64(moments[(2*row+1)*dim+j]) + 0.01*g*g
					want[row*dim+j] = 0.99*want[row*dim+j] - 0.1*m/(math.Sqrt(v)+1e-8)
				}
			}
			AdamRows(table, moments, []int32{2}, gradient, dim, sizes)
			Adam(table[:dim], moments, moments[dim:], gradient[dim:], sizes)
			wantNear(t, "w", table, want, 1e-5)

			cells := make([]float32, 2*dim)
			AddRows(cells, table, []Use{{1, 0}, {1, 2}, {1, 2}}, dim)
			sums := floats.AddScaledTo(make([]float64, dim), want[:dim], 2, want[2*dim:])
			wantNear(t, "the sums", cells, append(make([]float64, dim), sums...), 1e-5)
			wantNear(t, "the norm", []float32{float32(SquaredNorm(table))}, []float64{floats.Dot(want, want)}, 1e-5)
			results = append(results, table...)
		}
		return results
	})
}

func TestKernelsMayRunAtOnce(t *testing.T) {
	SetThreads(3)
	rng := rand.New(rand.NewPCG(1, 2))
	in := []Array{ArrayOf(random(rng, 100*90), 100, 90), ArrayOf(random(rng, 90*80), 90, 80)}
	want := dirty(100 * 80)
	Call("affine", in, []Array{ArrayOf(want, 100, 80)})
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			for range 30 {
				got := dirty(len(want))
				if Call("affine", in, []Array{ArrayOf(got, 100, 80)}); !slices.Equal(got, want) {
					t.Error("a product differs when others run beside it")
				}
			}
		})
	}
	callers.Wait()
}
