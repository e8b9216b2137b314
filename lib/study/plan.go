package study

import (
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/preset"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/study/internal/batch"
)

// plan says how the cell in row r and column c is run, or is nil if it has no runs of ours.
func (t Table) plan(r, c int) *result.Plan {
	cell := t.Rows[r].Cells[c]
	if cell.Preset == "" {
		return nil
	}
	training, decoding := cell.phases()
	plan := &result.Plan{Preset: cell.Preset, Changes: training, Decoding: slices.DeleteFunc(decoding, isMeasurement)}
	if t.own() { // Its profile may be any, and with that the preset's own values.
		return plan
	}
	if p, err := preset.Find(cell.Preset); err == nil {
		plan.Changes = slices.DeleteFunc(training, func(change string) bool {
			return slices.ContainsFunc(p.Settings, func(own model.Setting) bool { return strings.EqualFold(own.String(), change) })
		})
	}
	plan.Command = "trellis table " + t.Name + " --run --rows " + t.Rows[r].Name
	column := t.Columns[c]
	if column.Folder != "" {
		plan.Command += " --corpus " + batch.Quote(column.Corpus+"="+column.Folder)
	}
	if len(t.Columns) > 1 || t.narrowed {
		plan.Command += " --column " + batch.Quote(column.Name)
	}
	return plan
}
