//go:build !trellis_cell

package progress

import "github.com/trellis/trellis/lib/result"

// InCell reports whether this program is a cell of a notebook.
func InCell() bool { return false }

func newCurve(result.Run) Display { return nil }
