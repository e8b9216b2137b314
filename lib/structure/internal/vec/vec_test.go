package vec

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

func TestExpAgreesWithTheStandardLibrary(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	x, got := make([]float64, 100_000), make([]float64, 100_000)
	for i := range x {
		x[i] = (2*rng.Float64() - 1) * math.Pow(700, rng.Float64())
	}
	Exp(got, x, 0)
	for i, v := range x {
		if !(math.Abs(got[i]/math.Exp(v)-1) < 1e-15) {
			t.Fatalf("exp(%v) = %v, want %v", v, got[i], math.Exp(v))
		}
	}
}

func ExampleExp() {
	x := []float64{math.Inf(-1), -701, 0, 701}
	Exp(x, x, 0)
	fmt.Println(x)
	// Output: [0 0 1 +Inf]
}
