package stacks_test

import (
	"fmt"

	"github.com/trellis/trellis/notebooks/assignments/stacks"
)

func Example() {
	alwaysShift := func(stacks.Config, []int) int { return stacks.Shift }
	_, err := stacks.Oracle(alwaysShift, 1)(func(string) {})
	fmt.Println(err)
	// Output:
}
