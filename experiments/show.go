package experiments

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/reports"
)

// A key says what a figure measures, whichever tables show it.
type key struct {
	preset, settings, corpus string
	task                     corpus.Task
}

func (t Table) key(r, c int) key {
	cell := t.rows[r].cells[c]
	return key{cell.preset, cell.settings, t.columns[c].corpusName(), t.columns[c].task}
}

// corpusName tells a part of a corpus from the whole.
func (c column) corpusName() string {
	if c.every > 0 {
		return fmt.Sprintf("%s (1/%d)", c.corpus, c.every)
	}
	return c.corpus
}

type figures map[key]*result.Figure

func mainScore(run result.Run) float64 { return run.Test.Main() }

func summarise(runs []result.Run, score func(result.Run) float64) *result.Figure {
	var scores, seconds []float64
	for _, run := range runs {
		scores, seconds = append(scores, score(run)), append(seconds, run.Duration())
	}
	figure := &result.Figure{Mean: stat.Mean(scores, nil), Seconds: stat.Mean(seconds, nil), Runs: runs}
	if len(runs) > 1 {
		figure.Spread = stat.StdDev(scores, nil)
	}
	return figure
}

func (c column) measure() string {
	switch {
	case c.task == corpus.POS:
		return string(metric.Accuracy)
	case c.unlabelled:
		return "UAS"
	case c.task == corpus.Dependency:
		return string(metric.LAS)
	default:
		return string(metric.F1)
	}
}

// read is a figure by the column's measure.
func (c column) read(figure *result.Figure) *result.Figure {
	if figure == nil || !c.unlabelled {
		return figure
	}
	return summarise(figure.Runs, func(run result.Run) float64 { return cmp.Or(run.Attachment, run.Test.UAS) })
}

// Show gives the table with its published and recorded figures.
func (t Table) Show() (result.Table, error) {
	recorded, err := readRecorded(reports.Files)
	if err != nil {
		return result.Table{}, err
	}
	return t.fill(recorded, nil)
}

func (t Table) fill(recorded, yours figures) (result.Table, error) {
	out := result.Table{FormatVersion: result.FormatVersion, Name: t.Name, Title: t.Title, Source: t.source, Paired: t.paired, Notes: slices.Clone(t.notes)}
	for _, c := range t.columns {
		out.Columns = append(out.Columns, result.Column{
			Name: c.name, Measure: c.measure(), Corpus: c.corpus, Synthetic: c.corpus == "toy",
			PublishedOn: cmp.Or(c.publishedOn, c.corpus), StandIn: c.publishedOn != "",
		})
		if c.every > 0 {
			out.Columns[len(out.Columns)-1].Share = 1 / float64(c.every)
		}
	}
	unrecorded := false
	for r, row := range t.rows {
		line := result.Row{Name: row.name, Label: row.label}
		for c, cell := range row.cells {
			filled := result.Cell{Recorded: t.columns[c].read(recorded[t.key(r, c)]), Yours: t.columns[c].read(yours[t.key(r, c)])}
			if cell.published != 0 {
				filled.Published = &cell.published
			}
			unrecorded = unrecorded || cell.preset != "" && filled.Recorded == nil && t.columns[c].folder == ""
			line.Cells = append(line.Cells, filled)
		}
		out.Rows = append(out.Rows, line)
	}
	if unrecorded {
		out.Notes = append(out.Notes, "Some of this table's runs have not been recorded: `trellis table "+t.Name+" --run` trains them.")
	}
	for i, among := range []figures{recorded, yours} {
		for _, claim := range t.claims {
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

// test puts a claim to the paired bootstrap, if both its figures exist.
func (t Table) test(claim claim, among figures) (tested result.Claim, ok bool, err error) {
	c := slices.IndexFunc(t.columns, func(c column) bool { return c.name == claim.column })
	var sides [2][]metric.Tally
	for side, name := range []string{claim.better, claim.worse} {
		r := slices.IndexFunc(t.rows, func(r row) bool { return r.name == name })
		if r < 0 || c < 0 || among[t.key(r, c)] == nil {
			return tested, false, nil
		}
		for _, run := range among[t.key(r, c)].Runs {
			sides[side] = append(sides[side], run.TestCounts)
		}
	}
	if tested.Text = claim.text; len(t.columns) > 1 {
		tested.Text = claim.column + ": " + claim.text
	}
	tested.Gain, tested.P, err = metric.Bootstrap(sides[0], sides[1], rand.New(rand.NewPCG(1, 0)))
	tested.Holds = tested.Gain > 0 && tested.P < 0.05
	return tested, err == nil, err
}
