package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/result"
)

// A recipe is how one figure was run, as the template takes it.
type recipe struct {
	Label, Origin string
	Model         []phrase
	Scores        string
	Command       string
	Remarks       string // the machine, the commit, the data, and the notes that the column's other runs lack
}

// provenance says, column by column, how each figure was run.
func provenance(t result.Table) View {
	var views []View
	for c, column := range t.Columns {
		common := commonNotes(t, c)
		var recipes []View
		for _, row := range t.Rows {
			for _, o := range origins {
				if f := o.figure(row.Cells[c]); f != nil && len(f.Runs) > 0 {
					recipes = append(recipes, recipeOf(row, c, column, o, common).view())
				}
			}
		}
		if len(common) > 0 {
			common[0] = "All its runs: " + common[0]
		}
		if recipes != nil {
			views = append(views, Titled(column.Name+": "+column.Measure+" on "+ourCorpus(column), note(sentences(common)), Stack(recipes...)))
		}
	}
	if views == nil {
		return View{}
	}
	return Fold("How it was run", views...)
}

// commonNotes are those that all the runs of a column have.
func commonNotes(t result.Table, column int) (common []string) {
	first := true
	for _, row := range t.Rows {
		for _, o := range origins {
			f := o.figure(row.Cells[column])
			if f == nil || len(f.Runs) == 0 {
				continue
			}
			if first {
				common = slices.Clone(f.Runs[0].Notes)
				first = false
			}
			common = slices.DeleteFunc(common, func(n string) bool { return !slices.Contains(f.Runs[0].Notes, n) })
		}
	}
	return common
}

func recipeOf(row result.Row, c int, column result.Column, o origin, common []string) recipe {
	runs := o.figure(row.Cells[c]).Runs
	r := recipe{Label: rowLabel(row), Origin: strings.ToLower(o.heading), Model: []phrase{{Code: runs[0].Name}}}
	if plan := row.Cells[c].Plan; plan != nil {
		r.Model = describePlan(*plan)
		r.Command = plan.Command
	}
	if profile := runs[0].Profile; profile != "" && profile != "standard" {
		r.Model = append(r.Model, phrase{Text: ", at the " + profile + " profile"})
		if r.Command != "" {
			r.Command += " --profile " + profile
		}
	}
	var scores []string
	for _, run := range runs {
		scores = append(scores, fmt.Sprintf("%s (seed %d)", score(testScore(column, run)), run.Seed))
	}
	r.Scores = strings.Join(scores, ", ")
	var remarks []string
	add := func(name string, of func(result.Run) string) {
		if values := distinct(runs, "; ", of); values != "" {
			remarks = append(remarks, name+": "+values)
		}
	}
	add("Machine", func(run result.Run) string { return machineOf(run).String() })
	add("Commit", func(run result.Run) string { return fmt.Sprintf("%.12s", run.Commit) })
	add("Data", func(run result.Run) string { return fmt.Sprintf("%.12s", run.DataHash) })
	own := slices.DeleteFunc(slices.Clone(runs[0].Notes), func(n string) bool { return slices.Contains(common, n) })
	r.Remarks = sentences(slices.Concat(remarks, own))
	return r
}

// describePlan names the preset, and what differs from it.
func describePlan(plan result.Plan) []phrase {
	words := []phrase{{"The preset ", plan.Preset}}
	if len(plan.Changes) > 0 {
		words = append(words, phrase{" with ", strings.Join(plan.Changes, " ")})
	}
	if len(plan.Decoding) > 0 {
		words = append(words, phrase{", then decoded with ", strings.Join(plan.Decoding, " ")})
	}
	return words
}

// sentences joins remarks, each with a full stop.
func sentences(remarks []string) string {
	return distinct(remarks, " ", func(remark string) string { return strings.TrimSuffix(remark, ".") + "." })
}

func (r recipe) view() View {
	var model strings.Builder
	for _, p := range r.Model {
		model.WriteString(p.Text + p.Code)
	}
	lines := []string{fmt.Sprintf("%s (%s). %s. Scores: %s.", r.Label, r.Origin, model.String(), r.Scores), r.Command, r.Remarks}
	return render("recipe", r, distinct(lines, "\n", oneLine))
}
