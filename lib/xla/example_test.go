package xla_test

import (
	"fmt"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/xla"
)

// A running product, and the gradient of its sum.
func ExampleScan() {
	values, err := xla.Evaluate(func(g *graph.Graph) []*graph.Node {
		x := graph.Const(g, []float32{2, 3, 4})
		products := xla.Scan(xla.Forward, graph.Const(g, float32(1)), []*graph.Node{x}, nil,
			func(carry *graph.Node, inputs, _ []*graph.Node) *graph.Node { return graph.Mul(carry, inputs[0]) })
		return append([]*graph.Node{products}, graph.Gradient(graph.ReduceAllSum(products), x)...)
	})
	fmt.Println(values, err)
	// Output: [[2 6 24] [16 10 6]] <nil>
}
