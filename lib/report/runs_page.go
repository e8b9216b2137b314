package report

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/view"
)

// RunsPage sets a user's own runs side by side: their scores and curves, how their settings differ, whether each
// beats the first, and their errors.
func RunsPage(runs ...result.Run) view.Page {
	runs = slices.Clone(runs)
	for i, name := range view.RunNames(runs) {
		runs[i].Name = name
	}
	page := view.Page{Title: "Your runs", Sections: []view.Section{{Title: "Scores", Views: []view.View{view.Compare(runs...)}}}}
	if len(runs) == 0 {
		return page
	}
	if header, rows := differences(runs); rows != nil {
		page.Sections = append(page.Sections, view.Section{Title: "How they differ", Views: []view.View{view.Grid(header, rows)}})
	}
	if rows := gains(runs); rows != nil {
		page.Sections = append(page.Sections, view.Section{
			Title: "Against " + runs[0].Name,
			Text: "The gain on the test set, for runs on the same data, with p from a one-sided paired bootstrap over sentences. " +
				"That allows for the choice of test sentences, but not for the choice of seed.",
			Views: []view.View{view.Grid([]string{"Run", "Gain", "p"}, rows)},
		})
	}
	errors := view.Section{Title: "Errors", Text: "A few short dev sentences that each run gets wrong."}
	for _, run := range runs {
		if run.Mistakes == nil {
			errors.Views = append(errors.Views, view.Text(run.Name+" kept no sentences. A run keeps them only from a corpus of the catalogue with an open licence, and for a task that Trellis can draw."))
			continue
		}
		body := []view.View{view.Mistakes(run)}
		for _, entry := range data.List() {
			if entry.Name == run.Corpus {
				body = append(body, view.Text("Sentences from "+credit(entry)+"."))
			}
		}
		errors.Views = append(errors.Views, view.Fold(run.Name, body...))
	}
	page.Sections = append(page.Sections, errors)
	return page
}

// differences has a column for each run, and a row for each choice that is not the same in all.
func differences(runs []result.Run) (header []string, rows [][]string) {
	header = []string{"Setting"}
	for i, run := range runs {
		header = append(header, run.Name)
		choices := append([]result.Setting{
			{Key: "preset", Value: run.Preset}, {Key: "corpus", Value: run.Corpus}, {Key: "profile", Value: run.Profile}, {Key: "seed", Value: fmt.Sprint(run.Seed)},
		}, run.Settings...)
		for _, choice := range choices {
			r := slices.IndexFunc(rows, func(row []string) bool { return row[0] == choice.Key })
			if r < 0 {
				r, rows = len(rows), append(rows, append([]string{choice.Key}, slices.Repeat([]string{"–"}, len(runs))...))
			}
			rows[r][i+1] = choice.Value
		}
	}
	if rows = slices.DeleteFunc(rows, func(row []string) bool { return slices.Min(row[1:]) == slices.Max(row[1:]) }); len(rows) == 0 {
		return nil, nil
	}
	return header, rows
}

// gains tests each later run against the first, where both scored the same test set.
func gains(runs []result.Run) (rows [][]string) {
	first := runs[0]
	for _, run := range runs[1:] {
		if run.DataHash != first.DataHash || run.Task != first.Task || run.TestCounts.Sentences == nil {
			continue
		}
		if gain, p, err := metric.Bootstrap([]metric.Tally{run.TestCounts}, []metric.Tally{first.TestCounts}, rand.New(rand.NewPCG(1, 0))); err == nil {
			rows = append(rows, []string{run.Name, fmt.Sprintf("%+.2f", gain), fmt.Sprintf("%.4f", p)})
		}
	}
	return rows
}
