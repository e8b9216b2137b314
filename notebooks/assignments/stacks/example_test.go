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
	// The smallest failure found is on this input, one of the small trees:
	//   gold := []int{0}
	//
	// After [Shift] the stack is [1] and the buffer []. From your action, the gold tree cannot be built:
	//   expected  one of [End]
	//   got       [Shift]
}
