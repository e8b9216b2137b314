package trial_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/trellis/trellis/lib/classroom/trial"
)

func Example() {
	largest := func(numbers []int) int { return slices.Max(append([]int{0}, numbers...)) } // the student's answer

	type input struct{ Numbers []int }
	lists := trial.Inputs[input]{Name: "lists", Sizes: []int{5, 1}, Tries: 30, Draw: func(size int, rng *rand.Rand) (in input) {
		for range size {
			in.Numbers = append(in.Numbers, []int{-1000, -1, 7}[rng.IntN(3)])
		}
		return in
	}}
	suite := trial.Judge[input](func(in input) error {
		return trial.Same("the largest", slices.Max(in.Numbers), largest(in.Numbers))
	}).On(1, lists)
	_, err := suite(func(string) {})
	fmt.Println(err)
	// Output:
	// The smallest failure found is on this input, one of the lists:
	//   numbers := []int{-1}
	//
	// the largest
	//   expected  -1
	//   got       0
}

func TestNoOddNumberPassesForARightOne(t *testing.T) {
	impossible := math.Inf(-1)
	for _, c := range []struct {
		expected, got []float64
		near          bool
	}{
		{[]float64{1e6, impossible}, []float64{1e6 + 0.1, impossible}, true},
		{[]float64{1}, []float64{1.001}, false},
		{[]float64{1}, []float64{math.NaN()}, false},
		{[]float64{impossible}, []float64{-1e300}, false},
		{[]float64{1}, []float64{1, 2}, false},
		{[]float64{1}, nil, false},
	} {
		if err := trial.Near("x", c.expected, c.got, 1e-6); (err == nil) != c.near {
			t.Errorf("%v against %v gave %v", c.got, c.expected, err)
		}
	}
	if trial.AsGood(1, math.NaN(), func(x float64) float64 { return x }) == nil {
		t.Error("NaN is as good as 1")
	}
}
