package check_test

import (
	"math/rand/v2"
	"slices"

	"github.com/trellis/trellis/lib/classroom/check"
	"github.com/trellis/trellis/lib/classroom/trial"
)

func Example() {
	largest := func(numbers []int) int { return len(numbers) - 1 } // the student's answer: right for a permutation

	permutations := trial.Inputs[[]int]{Name: "permutations", Sizes: []int{1, 2, 3}, Tries: 10,
		Draw: func(size int, rng *rand.Rand) []int { return rng.Perm(size) }}
	judge := trial.Judge[[]int](func(numbers []int) error {
		return trial.Same("the largest", slices.Max(numbers), largest(numbers))
	})
	check.Run(judge.On(1, permutations))
	// Output: PASSED. Right on 30 inputs: permutations.
}
