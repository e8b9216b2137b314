package view_test

import (
	"slices"
	"testing"

	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/view"
)

func TestADiagramShowsEachPartWithItsSizes(t *testing.T) {
	words := result.Part{Slot: "below", Name: "words", Size: 50, Weights: 5000}
	diagram := view.Diagram(result.Part{Name: "mine", Settings: []result.Setting{{Key: "rate", Value: "0.1"}}, Parts: []result.Part{
		{Slot: "encoder", Name: "gru", Size: 64, Weights: 1200, Parts: []result.Part{words}},
		{Slot: "head", Name: "chain", Weights: 30, Parts: []result.Part{{Slot: "loss", Name: "sll"}}},
	}})
	wantLabels(t, diagram, "encoder: gru", "1,200 weights", "64", "words", "50", "head: chain", "loss: sll")
	wantIn(t, diagram.String(), "mine: 6,230 weights", "Training: rate=0.1")
	if _, err := view.Diagram(result.Part{}).HTML(); err == nil {
		t.Error("an empty tree was drawn")
	}
}

func TestNoTwoRunsShareALegend(t *testing.T) {
	got := view.RunNames([]result.Run{
		{Name: "a", Profile: "quick", Seed: 1},
		{Name: "a", Profile: "standard", Seed: 1},
		{Name: "a", Profile: "standard", Seed: 2},
		{Name: "b", Profile: "quick", Corpus: "ewt"},
		{Name: "b", Profile: "quick", Corpus: "toy"},
		{Name: "c"},
		{Name: "c"},
		{Name: "d", Profile: "paper"},
	})
	want := []string{"a (quick)", "a (standard) (seed 1)", "a (standard) (seed 2)", "b (ewt)", "b (toy)", "c (6)", "c (7)", "d"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
