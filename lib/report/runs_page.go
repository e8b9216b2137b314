package report

import (
	"fmt"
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
			Text:  "The gain on the test set, for runs on the same data. Runs that differ only in their seeds are taken together. " + metric.VerdictRule,
			Views: []view.View{view.Grid([]string{"Run", "Seeds", "Gain", "95% interval", "Verdict"}, rows)},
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

// gains compares each later configuration with the first, where both scored the same test set.
func gains(runs []result.Run) (rows [][]string) {
	configurations := bySeeds(runs)
	first := configurations[0]
	for _, seeds := range configurations[1:] {
		if seeds[0].DataHash != first[0].DataHash || seeds[0].Task != first[0].Task {
			continue
		}
		if gain, err := metric.GainOf(tallies(seeds), tallies(first)); err == nil {
			rows = append(rows, []string{seeds[0].Name, fmt.Sprint(len(seeds)), fmt.Sprintf("%+.2f", gain.Mean), gain.Interval(), gain.Verdict.String()})
		}
	}
	return rows
}

// bySeeds groups the runs that differ only in their seeds. A run that repeats a seed starts a group of its own.
func bySeeds(runs []result.Run) (groups [][]result.Run) {
	for _, run := range runs {
		i := slices.IndexFunc(groups, func(group []result.Run) bool {
			first := group[0]
			same := first.Preset == run.Preset && first.DataHash == run.DataHash && first.Task == run.Task && slices.Equal(first.Settings, run.Settings)
			return same && !slices.ContainsFunc(group, func(other result.Run) bool { return other.Seed == run.Seed })
		})
		if i < 0 {
			groups = append(groups, []result.Run{run})
		} else {
			groups[i] = append(groups[i], run)
		}
	}
	return groups
}

func tallies(runs []result.Run) (all []metric.Tally) {
	for _, run := range runs {
		all = append(all, run.TestCounts)
	}
	return all
}
