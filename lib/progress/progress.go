// Package progress shows a training run while it is under way.
//
// On a terminal or in a log that is a line for each epoch. In a notebook's cell it is a live learning curve. The kernel
// compiles cells with the build tag trellis_cell, so no other program that trains links the packages that draw.
package progress

import (
	"io"

	"github.com/trellis/trellis/lib/result"
)

// A Display hears how a run goes.
type Display interface {
	// Step hears the share of the run that is done.
	Step(done float64)
	// Epoch hears the learning curve so far.
	Epoch(curve []result.Point)
	// End is called once, however the run ends.
	End()
}

// A Watcher is a log that also hears, after each step, the share of the run that is done.
type Watcher interface {
	io.Writer
	Watch(done float64)
}

// New gives the display that suits this program, for a run that is about to take its first step.
func New(log io.Writer, run result.Run) Display {
	if InCell() {
		return newCurve(run)
	}
	return newLines(log, run)
}
