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
}
