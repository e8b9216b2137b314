package chunks

import (
	"math"
	"slices"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/structure/chain"
)

func TestACompiledLossSeesItsSentenceAndGivesItsGradient(t *testing.T) {
	sum := func(a, b *graph.Node) *graph.Node { return graph.ReduceAllSum(graph.Mul(a, b)) }
	compiled := Compile(func(g Grid) *graph.Node {
		masks := graph.Add(sum(g.Follows, g.Filled), sum(g.Last, g.Follows)) // 2 + 1
		return graph.Add(masks, graph.Add(sum(g.Scores, g.Gold), sum(g.Moves, g.Moves)))
	})
	space := chain.Space{Length: 3, Tags: 2}
	scores := []float64{1, 2, 3, 4, 5, 6, 1, math.Inf(-1), 0, 2, 7, 7, 7, 7}
	gradient := slices.Repeat([]float64{9}, space.Size())
	value := must(compiled.Objective(space, must(space.Parts([]int{1, 0, 0})))(scores, gradient))
	if want := 3.0 + (2 + 3 + 5) + (1 + forbidden*forbidden + 4); value != want {
		t.Errorf("the loss is %v, and should be %v", value, want)
	}
	if want := []float64{0, 1, 1, 0, 1, 0, 2, 2 * forbidden, 0, 4, 0, 0, 0, 0}; !slices.Equal(gradient, want) {
		t.Errorf("the gradient is %v, and should be %v", gradient, want)
	}
}
