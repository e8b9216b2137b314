package spans

import (
	"slices"
	"testing"

	"github.com/trellis/trellis/lib/structure/structuretest"
)

func TestBracketingsAreTheSetsOfSpansThatNest(t *testing.T) {
	for _, b := range []Bracketings{{0, 2}, {1, 2}, {3, 2}, {4, 1}} {
		all := [][]int{{}}
		for part := range b.Size() {
			x := Space(b).Span(part)
			for _, parts := range all {
				if !slices.ContainsFunc(parts, func(other int) bool {
					y := Space(b).Span(other)
					return x.Start == y.Start && x.End == y.End || y.Start < x.Start && x.Start < y.End && y.End < x.End
				}) {
					all = append(all, append(slices.Clone(parts), part))
				}
			}
		}
		if err := structuretest.Check(b, all); err != nil {
			t.Errorf("%+v: %v", b, err)
		}
	}
}
