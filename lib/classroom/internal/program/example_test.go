package program_test

import (
	"fmt"

	"github.com/trellis/trellis/lib/classroom/internal/program"
)

func Example() {
	student := program.Read("cell", []string{"func root(x float64) float64 { return math.Sqrt(x) }", "func unused() { oops() }"})
	p, err := program.Assemble(program.Read("handout", nil), student, "println(root(2))", nil)
	fmt.Print(p.Files["student.go"], err)
	// Output:
	// package answer
	// import math "math"
	// //line cell-1:1
	// func root(x float64) float64 { return math.Sqrt(x) }
	// <nil>
}
