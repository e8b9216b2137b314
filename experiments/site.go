package experiments

import (
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/view"
)

// RecordedPage is the report of every table, with the learning curves of wll-vs-sll.
func RecordedPage() (view.Page, error) {
	page := view.Page{
		Title: "Trellis: recorded results",
		Intro: "The lectures' figures beside ours. Where their corpus is licensed, ours is an open stand-in, and only the order of the rows can be compared.",
	}
	for i, t := range Tables() {
		shown, err := t.Show()
		if err != nil {
			return page, err
		}
		section := view.Section{Title: t.Title, Text: "`trellis table " + t.Name + "`", Views: []view.View{view.Table(shown)}}
		if runs := firstSeeds(shown); i == 0 && len(runs) > 0 {
			section.Views = append(section.Views, view.Curves(runs...))
		}
		page.Sections = append(page.Sections, section)
	}
	return page, nil
}

func firstSeeds(t result.Table) (runs []result.Run) {
	for _, row := range t.Rows {
		if figure := row.Cells[0].Recorded; figure != nil {
			runs = append(runs, figure.Runs[0])
		}
	}
	return runs
}
