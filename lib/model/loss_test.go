package model_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/spans"
)

// A tree may go without any phrase, so no mask leaves only the trees that have one.
func TestThePartialLossIsTheProbabilityOfTheKnownPhrases(t *testing.T) {
	space := spans.Bracketings{Length: 4, Labels: 1}
	part := spans.Space(space).Part
	known := []int{part(1, 3, 0), part(0, 4, 0)}
	scores := make([]float64, space.Size())
	for i := range scores {
		scores[i] = 3 * math.Sin(float64(i))
	}
	want := make([]float64, len(scores))
	logZ := must(space.Marginals(scores, want))
	trees := slices.DeleteFunc(must(structure.KBest(space, scores, 10_000)), func(tree structure.Solution) bool {
		return !slices.Contains(tree.Parts, known[0]) || !slices.Contains(tree.Parts, known[1])
	})
	probability := 0.0
	for _, tree := range trees {
		probability += math.Exp(tree.Score - logZ)
	}
	for _, tree := range trees {
		for _, phrase := range tree.Parts {
			want[phrase] -= math.Exp(tree.Score-logZ) / probability
		}
	}
	gradient := make([]float64, len(scores))
	got := must(model.Partial.Objective(space, known)(scores, gradient))
	if !(math.Abs(got+math.Log(probability)) < 1e-9) || !floats.EqualApprox(gradient, want, 1e-9) {
		t.Errorf("got %v and %v, want %v and %v", got, gradient, -math.Log(probability), want)
	}
	if _, err := model.Partial.Objective(space, []int{part(0, 2, 0), part(1, 3, 0)})(scores, gradient); err == nil {
		t.Error("phrases that cross were taken")
	}
}
