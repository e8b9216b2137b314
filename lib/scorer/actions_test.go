package scorer

import (
	"math"
	"slices"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/xla"
)

// agree reports whether a graph's results are those that were worked out on the host.
func agree(inGraph [][]float32, onHost [][]float64) bool {
	return slices.EqualFunc(inGraph, onHost, func(a []float32, b []float64) bool {
		return slices.EqualFunc(a, b, func(x float32, y float64) bool { return math.Abs(float64(x)-y) < 1e-5 })
	})
}

func TestSelfNormalisingCostsTheSquareOfEachStatesLogZ(t *testing.T) {
	got := must(xla.Evaluate(func(g *graph.Graph) []*graph.Node {
		scores := graph.Const(g, [][]float32{{1, 2, 7}, {3, 4, 5}})
		marks := graph.Const(g, [][]int32{{Right, Wrong, Illegal}, {Illegal, Illegal, Illegal}}) // The second row is padding.
		normalised := Parser{SelfNormalised: true}.LocalLoss(scores, marks)
		return []*graph.Node{Parser{}.LocalLoss(scores, marks), normalised, graph.Gradient(normalised, scores)[0]}
	}))
	logZ := math.Log(math.Exp(1) + math.Exp(2))
	slope := 1 + 2*selfNormalisation*logZ
	want := [][]float64{
		{logZ - 1},
		{logZ - 1 + selfNormalisation*logZ*logZ},
		{slope*math.Exp(1-logZ) - 1, slope * math.Exp(2-logZ), 0, 0, 0, 0},
	}
	if !agree(got, want) {
		t.Fatalf("got %v, and not %v", got, want)
	}
}

func TestTheSparseScorerHasTheLocalLossOfTheNetworks(t *testing.T) {
	marks := []int32{Right, Wrong, Illegal, Right}
	for _, penalty := range []float64{0, selfNormalisation} {
		want := must(xla.Evaluate(func(g *graph.Graph) []*graph.Node {
			scores := graph.Const(g, [][]float32{{1, 2, 7, -1}})
			loss := Parser{SelfNormalised: penalty > 0}.LocalLoss(scores, graph.Const(g, [][]int32{marks}))
			return []*graph.Node{loss, graph.Gradient(loss, scores)[0]}
		}))
		gradient := make([]float64, len(marks))
		got := [][]float64{{stateLoss([]float64{1, 2, 7, -1}, marks, penalty, gradient)}, gradient}
		if !agree(want, got) {
			t.Fatalf("with the penalty %v: got %v, and not %v", penalty, got, want)
		}
	}
}
