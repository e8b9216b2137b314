package chains_test

import (
	"fmt"
	"slices"

	"github.com/trellis/trellis/notebooks/assignments/chains"
)

func Example() {
	wordByWord := func(emit, _ [][]float64) (tags []int) {
		for _, scores := range emit {
			tags = append(tags, slices.Index(scores, slices.Max(scores)))
		}
		return tags
	}
	_, err := chains.Viterbi(wordByWord, 1)(func(string) {})
	fmt.Println(err)
	// Output:
	// The smallest failure found is on this input, one of the short sentences:
	//   emit := [][]float64{{3, 2}, {1, 3}}
	//   move := [][]float64{{1, -2}, {1, -4}}
	//
	// The best answer scores 5, and yours scores 4.
	//   expected  {0, 0}
	//   got       {0, 1}
}
