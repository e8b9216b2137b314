package vec

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// operands have room before and after what a loop should touch, so that a stray store shows.
type operands struct {
	a, b, matrix []float64
	n, rows      int
}

const margin = 5

func (o operands) x() []float64 { return o.a[margin:][:o.n] }
func (o operands) y() []float64 { return o.b[margin:][:o.n] }
func (o operands) stride() int  { return o.n + 3 }

// loops call a function and give its result, if it has one.
var loops = map[string]func(o operands) float64{
	"Max":          func(o operands) float64 { return Max(o.x()) },
	"Sum":          func(o operands) float64 { return Sum(o.x()) },
	"Dot":          func(o operands) float64 { return Dot(o.x(), o.y()) },
	"MinSum":       func(o operands) float64 { return MinSum(o.x(), o.y()) },
	"FirstBeyond":  func(o operands) float64 { return float64(FirstBeyond(o.x(), 2)) },
	"Exp":          func(o operands) float64 { return Exp(o.y(), o.x(), 0.5) },
	"Exp in place": func(o operands) float64 { return Exp(o.x(), o.x(), 0.5) },
	"Scale":        noResult(func(o operands) { Scale(o.x(), 3) }),
	"Mul":          noResult(func(o operands) { Mul(o.x(), o.x(), o.y()) }),
	"Flush":        noResult(func(o operands) { Flush(o.x(), 0.1) }),
	"AddVecMat":    noResult(func(o operands) { AddVecMat(o.x(), o.b[:o.rows], o.matrix, o.stride()) }),
	"Relax":        noResult(func(o operands) { Relax(o.x(), o.b[:o.rows], o.matrix, o.stride()) }),
	"MatVec":       noResult(func(o operands) { MatVec(o.b[margin:][:o.rows], o.matrix, o.x(), o.stride()) }),
}

func noResult(loop func(operands)) func(operands) float64 {
	return func(o operands) float64 {
		loop(o)
		return 0
	}
}

// outcome runs a loop on numbers that depend only on the sizes, and gives its result and all that it could have changed.
// One number of x is odd.
func outcome(loop func(operands) float64, n, rows int, odd float64) []float64 {
	rng := rand.New(rand.NewPCG(uint64(n), uint64(rows)))
	draw := func(count int) []float64 {
		x := make([]float64, count)
		for i := range x {
			x[i] = rng.NormFloat64()
		}
		return x
	}
	o := operands{a: draw(n + 2*margin), b: draw(n + rows + 2*margin), n: n, rows: rows}
	o.matrix = draw(rows * o.stride())
	o.a[margin+rng.IntN(max(n, 1))] = odd
	return slices.Concat([]float64{loop(o)}, o.a, o.b, o.matrix)
}

func TestEachVectorLoopAgreesWithItsPlainTwin(t *testing.T) {
	if !hasAVX2 {
		t.Log("This build has only the plain loops, which the structures' own tests check.")
		return
	}
	defer func() { hasAVX2 = true }()
	agree := func(a, b float64) bool {
		return a == b || math.IsNaN(a) && math.IsNaN(b) || math.Abs(a-b) <= 1e-12*max(1, min(math.Abs(a), math.Abs(b)))
	}
	for name, loop := range loops {
		odds := []float64{0, math.Inf(-1), math.Inf(1), 700.4, 701, -699.4, -700}
		if !slices.Contains([]string{"Max", "MinSum", "Relax"}, name) {
			odds = append(odds, math.NaN())
		}
		for n := range 54 {
			for rows := range 11 {
				for _, odd := range odds {
					hasAVX2 = false
					want := outcome(loop, n, rows, odd)
					hasAVX2 = true
					if got := outcome(loop, n, rows, odd); !slices.EqualFunc(got, want, agree) {
						t.Fatalf("%s of %d numbers and %d rows, with a %v:\n got %v\nwant %v", name, n, rows, odd, got, want)
					}
				}
			}
		}
	}
}
