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
}
