package study

import (
	"cmp"
	"math"
	"slices"

	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/view"
)

// ExperimentPage shows the table that [Runner.Compare] gave, with its learning curves.
func ExperimentPage(t result.Table) view.Page {
	page := view.Page{Title: t.Title, Sections: []view.Section{{Title: "Test scores", Views: []view.View{view.Table(t)}}}}
	if len(t.Columns) > 1 {
		page.Sections = append(page.Sections, view.Section{Title: "By the amount of data", Views: []view.View{ShareCurves(t)}})
	}
	var runs []result.Run
	for _, row := range t.Rows {
		if figure := row.Cells[len(row.Cells)-1].Yours; figure != nil {
			runs = append(runs, figure.Runs[0])
			runs[len(runs)-1].Name = row.Name
		}
	}
	if runs == nil {
		return page
	}
	section := view.Section{Title: "By epoch", Text: "The first run of each row, with the most data."}
	for some := range slices.Chunk(runs, mostCurves) {
		section.Views = append(section.Views, view.Curves(some...))
	}
	page.Sections = append(page.Sections, section)
	return page
}

// ShareCurves charts each row's test score against the share of the data that it was trained on.
func ShareCurves(t result.Table) view.View {
	var lines []view.Series
	for _, row := range t.Rows {
		line := view.Series{Name: row.Name}
		for c, cell := range row.Cells {
			mean := math.NaN()
			if cell.Yours != nil {
				mean = cell.Yours.Mean
			}
			line.At = append(line.At, 100*cmp.Or(t.Columns[c].Share, 1))
			line.Values = append(line.Values, mean)
		}
		lines = append(lines, line)
	}
	var charts []view.View
	for some := range slices.Chunk(lines, mostCurves) {
		charts = append(charts, view.Lines("Test "+t.Columns[0].Measure, "% of the training sentences", some...))
	}
	return view.Stack(charts...)
}
