package arcs_test

import (
	"fmt"

	"github.com/trellis/trellis/notebooks/assignments/arcs"
)

func Example() {
	asItComes := func(arc [][]float64, decode arcs.Decoder) []int { return decode(arc) }
	_, err := arcs.OneRoot(asItComes, 1)(func(string) {})
	fmt.Println(err)
	// Output:
	// The smallest failure found is on this input, one of the short sentences:
	//   arc := [][]float64{{math.Inf(-1), 1, 2}, {math.Inf(-1), math.Inf(-1), 1}, {math.Inf(-1), -4, math.Inf(-1)}}
	//
	// That is not a legal tree: more than one word hangs from the root.
	//   expected  {0, 1}
	//   got       {0, 0}
}
