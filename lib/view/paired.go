package view

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/result"
)

// A change is a paired table's comparison of an earlier row with its last, by the figures of one origin.
type change struct {
	title   string
	timed   machine
	pairs   []pair
	lacking []string // the columns in which it is planned, but has no figures
}

// A pair is the two figures of one column.
type pair struct {
	result.Column
	before, after *result.Figure
}

func (p pair) gain() float64 { return p.after.Mean - p.before.Mean }

// isPaired reports whether t is to be laid out as changes from its earlier rows to its last.
func isPaired(t result.Table) bool { return t.Paired && len(t.Rows) >= 2 }

// changesOf lists the changes that have some figures.
func changesOf(t result.Table) (changes []change) {
	last := t.Rows[len(t.Rows)-1]
	for _, o := range origins {
		for _, row := range t.Rows[:len(t.Rows)-1] {
			own := change{title: fmt.Sprintf("%s: %s → %s", o.heading, rowLabel(row), rowLabel(last)), timed: timedOn(t, o)}
			for c, column := range t.Columns {
				p := pair{column, o.figure(row.Cells[c]), o.figure(last.Cells[c])}
				if p.before != nil && p.after != nil {
					own.pairs = append(own.pairs, p)
				} else if row.Cells[c].Plan != nil {
					own.lacking = append(own.lacking, column.Name)
				}
			}
			if own.pairs != nil {
				changes = append(changes, own)
			}
		}
	}
	return changes
}

// pairedGrids has a grid for each change, with a line for each of t's columns.
func pairedGrids(t result.Table) (grids []grid) {
	for _, c := range changesOf(t) {
		g := grid{Title: c.title, Header: cells("Structure")}
		for _, p := range c.pairs {
			g.Rows = append(g.Rows, []cell{{Text: p.Name, Note: "(" + p.Measure + " on " + ourCorpus(p.Column) + ")"}})
		}
		both := func(heading cell, of func(*result.Figure) string) {
			g.addColumn(heading, func(row int) cell { return fromTo(of(c.pairs[row].before), of(c.pairs[row].after)) })
		}
		both(cell{Text: "Score"}, func(f *result.Figure) string { return score(f.Mean) })
		g.addColumn(cell{Text: "Gain"}, func(row int) cell { return cell{Text: signed(c.pairs[row].gain())} })
		g.addColumn(cell{Text: "Steps", Note: "planned"}, func(row int) cell {
			before := shownAs(grouped, steps(c.pairs[row].before))
			after := shownAs(grouped, steps(c.pairs[row].after))
			if before == after {
				return cell{Text: cmp.Or(before, missing)}
			}
			return fromTo(before, after)
		})
		both(cell{Text: "Time", Note: "a run"}, func(f *result.Figure) string { return shownAs(duration, c.timed.seconds(f)) })
		costs := len(g.Header)
		for _, m := range diagnoses {
			both(cell{Text: m.heading, Note: m.unit}, func(f *result.Figure) string {
				if mean, taken := m.mean(f); taken {
					return fmt.Sprintf("%.1f", mean)
				}
				return ""
			})
		}
		if costs < len(g.Header) {
			g.seam = costs
		}
		if c.lacking != nil {
			g.Caption = "Planned, but with no figures yet: " + strings.Join(slices.Compact(c.lacking), "; ") + "."
		}
		grids = append(grids, g)
	}
	return grids
}

func fromTo(before, after string) cell {
	if before == "" && after == "" {
		return cell{Text: missing}
	}
	return cell{Text: cmp.Or(before, missing) + " → " + cmp.Or(after, missing), Unbroken: true}
}

// A diagnosis is one of the measures of a result.Diagnosis.
type diagnosis struct {
	heading, unit string
	of            func(result.Diagnosis) float64
	optional      bool // 0 means that it could not be taken
}

var diagnoses = []diagnosis{
	{"Wholly right", "% of sentences", func(d result.Diagnosis) float64 { return d.Whole }, false},
	{"Illegal", "% of sentences", func(d result.Diagnosis) float64 { return d.Illegal }, false},
	{"Calibration error", "%", func(d result.Diagnosis) float64 { return d.CalibrationError }, true},
}

// mean is the measure's mean over a figure's runs, if it was taken.
func (d diagnosis) mean(f *result.Figure) (mean float64, taken bool) {
	mean = meanOf(f, func(run result.Run) float64 { return d.of(run.Diagnosis) })
	diagnosed := slices.ContainsFunc(f.Runs, func(run result.Run) bool { return run.Diagnosis != result.Diagnosis{} })
	return mean, diagnosed && (mean != 0 || !d.optional)
}

// pairedCharts draws each column's gain and, where columns train on shares of one corpus, the gain against that share.
func pairedCharts(t result.Table) (views []View) {
	for _, c := range changesOf(t) {
		var labels []string
		gains := Series{Name: "gain"}
		var lines []Series
		for _, p := range c.pairs {
			if p.Share == 0 {
				labels = append(labels, p.Name)
				gains.Values = append(gains.Values, math.Round(100*p.gain())/100) // as in the grid
			}
			if !slices.ContainsFunc(c.pairs, func(other pair) bool { return other.Name == p.Name && other.Share > 0 }) {
				continue
			}
			if len(lines) == 0 || lines[len(lines)-1].Name != p.Name {
				lines = append(lines, Series{Name: p.Name})
			}
			line := &lines[len(lines)-1]
			line.At = append(line.At, 100*cmp.Or(p.Share, 1))
			line.Values = append(line.Values, p.gain())
		}
		var charts []View
		if labels != nil {
			charts = append(charts, Bars("The gain in the main score", labels, gains))
		}
		if lines != nil {
			charts = append(charts, Lines("The gain, by the size of the training set", "% of its sentences", lines...))
		}
		views = append(views, Titled(c.title, charts...))
	}
	return views
}
