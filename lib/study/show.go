package study

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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
func (t Table) Fill(recorded, yours Figures) (out result.Table, err error) {
	out = result.Table{FormatVersion: result.FormatVersion, Name: t.Name, Title: t.Title, Source: t.Source, Paired: t.Paired}
	out.Varies = strings.Fields(t.Varies)
	out.Notes = slices.Concat(t.Notes, t.recordNotes(recorded))
	if t.folds() > 1 {
		out.Folds = t.folds()
	}
	for i, c := range t.Columns {
		column := result.Column{
			Name: c.Name, Measure: c.measure(), Corpus: c.Corpus, Share: c.share, Synthetic: c.Corpus == "toy",
			PublishedOn: cmp.Or(c.PublishedOn, c.Corpus), StandIn: c.PublishedOn != "",
		}
		if c.Every > 0 {
			column.Share = 1 / float64(c.Every)
		}
		if column.Shared, err = t.shared(i); err != nil {
			return out, err
		}
		out.Columns = append(out.Columns, column)
	}
	for r, row := range t.Rows {
		line := result.Row{Name: row.Name, Label: row.Label}
		for c, cell := range row.Cells {
			filled := result.Cell{Plan: t.plan(r, c), Apart: cell.Apart}
			filled.Recorded = t.Columns[c].read(recorded[t.Key(r, c)])
			filled.Yours = t.Columns[c].read(yours[t.Key(r, c)])
			if cell.Published != 0 {
				filled.Published = &cell.Published
			}
			line.Cells = append(line.Cells, filled)
		}
		out.Rows = append(out.Rows, line)
	}
	out.Claims, out.Untested, err = t.judgeAll(recorded, yours)
	return out, err
}

// recordNotes say if some of the table's runs have not been recorded.
func (t Table) recordNotes(recorded Figures) []string {
	if t.own() {
		return nil
	}
	for r, row := range t.Rows {
		for c, cell := range row.Cells {
			if cell.Preset != "" && recorded[t.Key(r, c)] == nil && t.Columns[c].Folder == "" {
				return []string{"Some of this table's runs have not been recorded: `trellis table " + t.Name + " --run` trains them."}
			}
		}
	}
	return nil
}
