package loss

import (
	"fmt"
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/nn"
)

// The losses check their arguments' shapes first. Otherwise a mistake would be reported of an operation deep inside
// them, or be hidden by broadcasting. They panic as GoMLX does, and package xla adds the caller's line.

// checkShape panics unless x has these dimensions, whose meaning is axes.
func checkShape(name string, x *Node, axes string, dims ...int) {
	if x == nil {
		panic(fmt.Sprintf("%s is missing: it must be %s", name, axes))
	}
	if got := x.Shape().Dimensions; !slices.Equal(got, dims) {
		panic(fmt.Sprintf("%s has the shape %v, but must be %s, which is %v here", name, got, axes, dims))
	}
}

// checkScores panics unless there is a score for each tag in each cell of the grid, and gives the number of tags.
func checkScores(s nn.Sequences, name string, scores *Node) (tags int) {
	if s.Before == nil || s.Before.Rank() != 2 {
		panic("Sequences.Before must be [steps, lanes]")
	}
	grid := s.Before.Shape().Dimensions
	if scores == nil {
		panic(name + " is missing: it must be [steps, lanes, tags]")
	}
	if scores.Rank() != 3 {
		panic(fmt.Sprintf("%s has the shape %v, but must have three axes: [steps, lanes, tags]", name, scores.Shape().Dimensions))
	}
	tags = scores.Shape().Dim(2)
	checkShape(name, scores, "[steps, lanes, tags]", grid[0], grid[1], tags)
	return tags
}

func checkGold(s nn.Sequences, gold *Node) {
	checkShape("gold", gold, "[steps, lanes]", s.Before.Shape().Dimensions...)
}

func checkMask(scores, mask *Node) {
	checkShape("mask", mask, "[steps, lanes, tags]", scores.Shape().Dimensions...)
}

func (c Chain) check() {
	tags := checkScores(c.Sequences, "Emissions", c.Emissions)
	checkShape("Sequences.After", c.After, "[steps, lanes]", c.Before.Shape().Dimensions...)
	checkShape("Transitions", c.Transitions, "[tags, tags]", tags, tags)
	checkShape("Start", c.Start, "[tags]", tags)
	checkShape("Stop", c.Stop, "[tags]", tags)
}
