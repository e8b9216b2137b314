package view_test

import (
	"testing"

	"github.com/trellis/trellis/lib/view"
)

func TestALatticeShowsItsValuesAndArcs(t *testing.T) {
	symbols := []string{"a", "<b>"}
	lattice := view.Lattice(symbols, []float64{0, 1.5}, []view.LatticeArc{{Start: 0, End: 2, Label: "x & y", Best: true}})
	wantLabels(t, lattice, "a", "<b>", "0.00", "1.50", "x & y")
	wantIn(t, lattice.String(), "0:2 x & y")
}

func TestALatticeRefusesWhatDoesNotFit(t *testing.T) {
	symbols := []string{"a", "b"}
	for message, lattice := range map[string]view.View{
		"no symbols":           view.Lattice(nil, nil, nil),
		"4 values for the 3":   view.Lattice(symbols, make([]float64, 4), nil),
		"1:3 is not a segment": view.Lattice(symbols, nil, []view.LatticeArc{{Start: 1, End: 3}}),
	} {
		_, err := lattice.HTML()
		if err == nil {
			t.Fatalf("drew what should give %q", message)
		}
		wantIn(t, err.Error(), message)
	}
}
