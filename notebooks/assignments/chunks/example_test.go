package chunks_test

import (
	"fmt"
	"strings"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/notebooks/assignments/chunks"
)

func Example() {
	withoutMoves := func(g chunks.Grid) *graph.Node { return graph.ReduceAllSum(graph.Mul(g.Scores, g.Gold)) }
	_, err := chunks.GoldScore(withoutMoves, 1)(func(string) {})
	_, verdict, _ := strings.Cut(err.Error(), "\n\n")
	fmt.Println(verdict)
	// Output:
	// the value should be 4, and is 7
	//   expected  4
	//   got       7
}
