package nn

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/train"
)

// The batch's 1,101 spans take two turns of the loop, the second mostly padding.
func TestSpanScoresAndTheirGradients(t *testing.T) {
	const hidden, labels = 3, 2
	grid := train.Pack([]int{46, 4, 4}, 96, nil)[0]
	n, rng := New(1), rand.New(rand.NewPCG(1, 1))
	s := NewSpanScorer(n, "spans", hidden, labels, TanhActivation)
	h := n.Param("h", Uniform(1), grid.Steps, grid.Lanes, 2*hidden)
	var nudges Input // how far to move each of h, V and b, in a random direction
	c := n.Computation(func(p *Pass) []*graph.Node {
		for i, param := range []*Param{h, s.out.w, s.out.b} {
			direction := make([]float32, size(param.dims))
			Uniform(1)(direction, rng)
			step := graph.Reshape(graph.Slice(p.Input(&nudges), graph.AxisElem(i)))
			p.weights[param] = graph.Add(p.weights[param], graph.Mul(step, graph.Reshape(graph.Const(step.Graph(), direction), param.dims...)))
		}
		scores := s.Apply(p, p.Weights(h), AllScores)
		scores = graph.Where(s.Listed(p), scores, graph.ZerosLike(scores))
		total := graph.ReduceAllSum(graph.Sin(scores))
		return []*graph.Node{scores, total, graph.Gradient(total, p.Input(&nudges))[0]}
	})
	at := func(nudge ...float32) [][]float32 {
		b := NewBatch(grid, nil, nil)
		s.Feed(b, nil)
		b.Floats(&nudges, nudge, 3)
		values, err := c.Values(b)
		if err != nil {
			t.Fatal(err)
		}
		return values
	}
	values := at(0, 0, 0)
	state, err := n.State()
	if err != nil {
		t.Fatal(err)
	}
	v, vectors, span := state.Arrays[0].Values, state.Arrays[2].Values, 0
	for _, place := range grid.Places {
		for last := range place.Length {
			for first := last; first >= 0; first, span = first-1, span+1 {
				want := float64(state.Arrays[1].Values[0])
				for i := range hidden {
					want += math.Tanh(float64(vectors[2*hidden*grid.Cell(place, first)+i]+vectors[2*hidden*grid.Cell(place, last)+hidden+i])) * float64(v[i*labels])
				}
				if got := float64(values[0][span*labels]); math.Abs(got-want) > 1e-5 {
					t.Fatalf("words %d to %d of %+v score %v, want %v", first, last, place, got, want)
				}
			}
		}
	}
	for i, got := range values[2] {
		up, down := make([]float32, 3), make([]float32, 3)
		up[i], down[i] = 0.02, -0.02
		if want := (at(up...)[1][0] - at(down...)[1][0]) / 0.04; math.Abs(float64(got/want-1)) > 0.01 {
			t.Errorf("weights %d have the slope %v, and finite differences give %v", i, got, want)
		}
	}
}
