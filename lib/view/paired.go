package view

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/trellis/trellis/lib/result"
)

// A pair is the two runs of one column of a paired table.
type pair struct {
	result.Column
	before, after *result.Figure
}

func (p pair) gain() float64 { return p.after.Mean - p.before.Mean }

func pairsOf(t result.Table, o origin) (pairs []pair) {
	for c, column := range t.Columns {
		if p := (pair{column, o.figure(t.Rows[0].Cells[c]), o.figure(t.Rows[1].Cells[c])}); p.before != nil && p.after != nil {
			pairs = append(pairs, p)
		}
	}
	return pairs
}

// isPaired reports whether t is to be laid out as changes from its first row to its second.
func isPaired(t result.Table) bool { return t.Paired && len(t.Rows) == 2 }

// pairedGrids has a line for each of t's columns: one grid for the recorded figures, and one for the user's.
func pairedGrids(t result.Table) (grids []grid) {
	for _, o := range origins {
		g := grid{
			Title: fmt.Sprintf("%s: %s → %s", o.name, rowLabel(t.Rows[0]), rowLabel(t.Rows[1])),
			Header: []cell{{Text: "Structure"}, {Text: "Corpus"}, {Text: "Score"}, {Text: "Gain"}, {Text: "Wholly right", Note: "% of sentences"},
				{Text: "Illegal", Note: "% of sentences"}, {Text: "Calibration error", Note: "%"}, {Text: "Time"}},
		}
		for _, p := range pairsOf(t, o) {
			change := func(of func(result.Diagnosis) float64) string {
				return fmt.Sprintf("%.1f → %.1f", meanOf(p.before, of), meanOf(p.after, of))
			}
			g.Rows = append(g.Rows, cells(p.Name, ourCorpus(p.Column), fmt.Sprintf("%s → %s %s", score(p.before.Mean), score(p.after.Mean), p.Measure),
				fmt.Sprintf("%+.2f", p.gain()), change(func(d result.Diagnosis) float64 { return d.Whole }), change(func(d result.Diagnosis) float64 { return d.Illegal }),
				calibration(p.before)+" → "+calibration(p.after), duration(p.before.Seconds)+" → "+duration(p.after.Seconds)))
		}
		if g.Rows != nil {
			grids = append(grids, g)
		}
	}
	return grids
}

// calibration is a figure's calibration error. A model without probabilities has none.
func calibration(f *result.Figure) string {
	mean := meanOf(f, func(d result.Diagnosis) float64 { return d.CalibrationError })
	if mean == 0 {
		return missing
	}
	return fmt.Sprintf("%.1f", mean)
}

func meanOf(f *result.Figure, of func(result.Diagnosis) float64) (mean float64) {
	for _, run := range f.Runs {
		mean += of(run.Diagnosis) / float64(len(f.Runs))
	}
	return mean
}

// pairedCharts draws each column's gain and, where columns train on shares of one corpus, the gain against that share.
func pairedCharts(t result.Table) (views []View) {
	for _, o := range origins {
		var labels []string
		var gains Series
		var lines []Series
		for _, p := range pairsOf(t, o) {
			if p.Share == 0 {
				labels, gains.Values = append(labels, p.Name), append(gains.Values, math.Round(100*p.gain())/100) // as in the grid
			}
			if !slices.ContainsFunc(t.Columns, func(c result.Column) bool { return c.Name == p.Name && c.Share > 0 }) {
				continue
			}
			if len(lines) == 0 || lines[len(lines)-1].Name != p.Name {
				lines = append(lines, Series{Name: p.Name})
			}
			line := &lines[len(lines)-1]
			line.At, line.Values = append(line.At, 100*cmp.Or(p.Share, 1)), append(line.Values, p.gain())
		}
		if gains.Name = "gain"; labels != nil {
			views = append(views, Bars(o.name+": the gain in the main score", labels, gains))
		}
		if lines != nil {
			views = append(views, Lines(o.name+": the gain, by the size of the training set", "% of its sentences", lines...))
		}
	}
	return views
}
