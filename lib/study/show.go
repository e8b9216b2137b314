package study

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/result"
)

// A Key says what a figure measures, whichever tables show it.
type Key struct {
	preset, settings, corpus string
	task                     corpus.Task
}

// Key says what the cell in row r and column c measures.
func (t Table) Key(r, c int) Key {
	cell := t.Rows[r].Cells[c]
	return Key{cell.Preset, cell.Settings, t.Columns[c].CorpusName(), t.Columns[c].Task}
}

// CorpusName tells a part of a corpus from the whole.
func (c Column) CorpusName() string {
	if c.Every > 0 {
		return fmt.Sprintf("%s (1/%d)", c.Corpus, c.Every)
	}
	if c.share > 0 {
		return fmt.Sprintf("%s (%g%%)", c.Corpus, 100*c.share)
	}
	return c.Corpus
}

// Figures are runs, by what they measure.
type Figures map[Key]*result.Figure

func (c Column) measure() string {
	switch {
	case c.Task == corpus.POS:
		return string(metric.Accuracy)
	case c.Unlabelled:
		return "UAS"
	case c.Task == corpus.Dependency:
		return string(metric.LAS)
	default:
		return string(metric.F1)
	}
}

// read is a figure by the column's measure.
func (c Column) read(figure *result.Figure) *result.Figure {
	if figure == nil || !c.Unlabelled {
		return figure
	}
	return result.FigureBy(figure.Runs, result.Run.UAS)
}

// Show gives the table with its published and recorded figures.
func (t Table) Show() (result.Table, error) {
	recorded, err := Recorded()
	if err != nil {
		return result.Table{}, err
	}
	return t.Fill(recorded, nil)
}

// Fill gives the table with its published figures and with these, and tests its claims on each set.
func (t Table) Fill(recorded, yours Figures) (result.Table, error) {
	out := result.Table{FormatVersion: result.FormatVersion, Name: t.Name, Title: t.Title, Source: t.Source, Paired: t.Paired, Folds: t.folds, Notes: slices.Clone(t.Notes)}
	for _, c := range t.Columns {
		out.Columns = append(out.Columns, result.Column{
			Name: c.Name, Measure: c.measure(), Corpus: c.Corpus, Share: c.share, Synthetic: c.Corpus == "toy",
			PublishedOn: cmp.Or(c.PublishedOn, c.Corpus), StandIn: c.PublishedOn != "",
		})
		if c.Every > 0 {
			out.Columns[len(out.Columns)-1].Share = 1 / float64(c.Every)
		}
	}
	unrecorded := false
	early := false
	for r, row := range t.Rows {
		line := result.Row{Name: row.Name, Label: row.Label}
		for c, cell := range row.Cells {
			filled := result.Cell{Recorded: t.Columns[c].read(recorded[t.Key(r, c)]), Yours: t.Columns[c].read(yours[t.Key(r, c)])}
			filled.Plan = t.plan(r, c)
			filled.Apart = cell.Apart
			if cell.Published != 0 {
				filled.Published = &cell.Published
			}
			unrecorded = unrecorded || cell.Preset != "" && filled.Recorded == nil && t.Columns[c].Folder == ""
			early = early || filled.Recorded != nil && slices.ContainsFunc(filled.Recorded.Runs, isFirstRelease)
			line.Cells = append(line.Cells, filled)
		}
		out.Rows = append(out.Rows, line)
	}
	if early {
		out.Notes = append(out.Notes, firstReleaseNote)
	}
	if unrecorded && !t.own {
		out.Notes = append(out.Notes, "Some of this table's runs have not been recorded: `trellis table "+t.Name+" --run` trains them.")
	}
	for i, among := range []Figures{recorded, yours} {
		for _, claim := range t.Claims {
			tested, ok, err := t.test(claim, among)
			if err != nil {
				return out, err
			}
			if tested.Yours = i == 1; ok {
				out.Claims = append(out.Claims, tested)
			}
		}
	}
	return out, nil
}

// test gives a claim its gain and verdict, if both its figures exist.
func (t Table) test(claim Claim, among Figures) (tested result.Claim, ok bool, err error) {
	c := slices.IndexFunc(t.Columns, func(c Column) bool { return c.Name == claim.Column })
	var sides [2][]metric.Tally
	for side, name := range []string{claim.Better, claim.Worse} {
		r := slices.IndexFunc(t.Rows, func(r Row) bool { return r.Name == name })
		if r < 0 || c < 0 || among[t.Key(r, c)] == nil {
			return tested, false, nil
		}
		sides[side] = talliesBySeed(among[t.Key(r, c)].Runs, max(t.folds, 1))
	}
	if tested.Text = claim.Text; len(t.Columns) > 1 {
		tested.Text = claim.Column + ": " + claim.Text
	}
	tested.Gain, err = metric.GainOf(sides[0], sides[1])
	return tested, err == nil, err
}

// talliesBySeed joins the test sets of each seed's runs, which come fold by fold.
func talliesBySeed(runs []result.Run, folds int) []metric.Tally {
	tallies := make([]metric.Tally, len(runs)/folds)
	for i, run := range runs {
		own := &tallies[i%len(tallies)]
		own.Measure = run.TestCounts.Measure
		own.Sentences = append(own.Sentences, run.TestCounts.Sentences...)
	}
	return tallies
}
