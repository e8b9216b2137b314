package result_test

import (
	"fmt"

	"github.com/trellis/trellis/lib/result"
)

func ExampleTransitions_Only() {
	all := result.Transitions{TagSet: []string{"O", "B", "I"}, Scores: [][]float64{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}}
	fmt.Println(all.Only(func(tag string) bool { return tag != "B" }))
	// Output: {[O I] [[1 3] [7 9]]}
}
