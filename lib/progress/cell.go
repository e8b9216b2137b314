//go:build trellis_cell

package progress

import (
	"runtime/debug"
	"time"

	"github.com/trellis/trellis/lib/notebook"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/view"
)

// InCell reports whether this program is a cell of a notebook.
func InCell() bool { return notebook.Active() }

// A curve is a learning curve under a cell, which is drawn again every few seconds.
type curve struct {
	run   result.Run
	show  func(view.View)
	drawn time.Time
}

func newCurve(run result.Run) Display {
	debug.SetGCPercent(100) // The kernel trades memory for a quick start, which a long run cannot afford.
	return &curve{run: run, show: notebook.Live()}
}

func (c *curve) Step(float64) {}

func (c *curve) Epoch(points []result.Point) {
	c.run.Curve = points
	if time.Since(c.drawn) > 2*time.Second {
		c.show(view.Curves(c.run))
		c.drawn = time.Now()
	}
}

func (c *curve) End() {
	if len(c.run.Curve) > 0 {
		c.show(view.Curves(c.run))
	}
}
