package xla

import (
	"slices"

	"github.com/gomlx/gomlx/pkg/core/shapes"
)

// A Rehearsal stands in for the compiler. It shows which programs some code builds, and their transfers, at little cost.
type Rehearsal struct {
	See    func(program []byte) // gets each program as StableHLO; several calls may run at once
	Result float32              // every number that a program then gives
}

// Rehearse makes the programs that are built from now on follow a rehearsal, or be compiled again if it is nil.
// Call it while no program is being built.
func (d *Device) Rehearse(r *Rehearsal) { d.rehearsal = r }

// results are what a program of the rehearsal gives.
func (r *Rehearsal) results(d *Device, like []shapes.Shape) ([]Array, error) {
	results := make([]Array, len(like))
	for i, shape := range like {
		var err error
		if results[i], err = place(d, slices.Repeat([]float32{r.Result}, shape.Size()), shape); err != nil {
			return nil, err
		}
	}
	return results, nil
}
