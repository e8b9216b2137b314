package arcs

import "fmt"

func ExampleProjectiveParts() {
	fmt.Println(ProjectiveParts(3, []int{2, 0, 2}, false))
	fmt.Println(ProjectiveParts(3, []int{3, 0, 2}, false))
	// Output:
	// [9 2 11] <nil>
	// [] not projective: arc 0→2 crosses arc 3→1
}
