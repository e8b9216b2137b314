package view

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/result"
)

// Table shows a results table: for each of its columns the published, recorded and user's own figures, with a chart;
// then its claims and notes; and, folded away, how each figure was run. The title is left to the caller.
func Table(t result.Table) View {
	if err := checkTable(t); err != nil {
		return failf("view.Table: %w", err)
	}
	t = t.WithMeans()
	var views []View
	for i, g := range figureGrids(t) {
		if views = append(views, g.view()); !isPaired(t) {
			views = append(views, columnChart(t, i))
		}
	}
	if isPaired(t) {
		views = append(views, pairedCharts(t)...)
	}
	if hasSeeds(t) {
		views = append(views, note("A tick beside a dot is the score of one seed."))
	}
	views = append(views, Claims(t.Claims, t.Untested...))
	for _, n := range tableNotes(t) {
		views = append(views, remark(n))
	}
	views = append(views, provenance(t))
	return Stack(views...)
}

func checkTable(t result.Table) error {
	for _, row := range t.Rows {
		if len(row.Cells) != len(t.Columns) {
			return fmt.Errorf("the row %q has %d cells for %d columns", row.Name, len(row.Cells), len(t.Columns))
		}
	}
	return nil
}

// An origin is one of the two sources of our own figures.
type origin struct {
	name    string // in a CSV file
	heading string
	figure  func(result.Cell) *result.Figure
}

var (
	recordedOrigin = origin{"recorded", "Ours, recorded", func(c result.Cell) *result.Figure { return c.Recorded }}
	yourOrigin     = origin{"yours", "Yours", func(c result.Cell) *result.Figure { return c.Yours }}
	origins        = []origin{recordedOrigin, yourOrigin}
)

func rowLabel(row result.Row) string { return cmp.Or(row.Label, row.Name) }

// filledRows are the rows that have some figure in a column.
func filledRows(t result.Table, column int) []result.Row {
	return slices.DeleteFunc(slices.Clone(t.Rows), func(row result.Row) bool {
		c := row.Cells[column]
		return c.Published == nil && c.Recorded == nil && c.Yours == nil
	})
}

// plannedRows are those, and the rows whose runs are still to be made.
func plannedRows(t result.Table, column int) []result.Row {
	return slices.DeleteFunc(slices.Clone(t.Rows), func(row result.Row) bool { return row.Cells[column] == result.Cell{} })
}

func ourCorpus(c result.Column) string {
	label := corpusLabel(c.Corpus, c.Synthetic)
	switch parts := 1 / c.Share; {
	case c.Share == 0:
	case math.Abs(parts-math.Round(parts)) < 1e-9:
		label += fmt.Sprintf(", 1/%.0f of it", parts)
	default:
		label += fmt.Sprintf(", %.4g%% of it", 100*c.Share)
	}
	if c.StandIn {
		label += ", a stand-in"
	}
	return label
}

// figureGrids lays out all the figures of t.
func figureGrids(t result.Table) (grids []grid) {
	if isPaired(t) {
		return pairedGrids(t)
	}
	for i := range t.Columns {
		grids = append(grids, columnGrid(t, i))
	}
	return grids
}

// columnGrid lays out one column of t. It leaves out a source of figures that no row has.
func columnGrid(t result.Table, column int) grid {
	about := t.Columns[column]
	g := grid{Title: about.Name + ": " + about.Measure, Header: cells("Model")}
	if len(filledRows(t, column)) == 0 {
		return grid{Title: g.Title + " (no figures yet)"}
	}
	var own []result.Cell
	for _, row := range plannedRows(t, column) {
		g.Rows = append(g.Rows, []cell{{Text: rowLabel(row), Note: apartNote(row.Cells[column])}})
		own = append(own, row.Cells[column])
	}
	g.addColumn(cell{Text: "Published", Note: about.PublishedOn}, func(row int) cell {
		if own[row].Published == nil {
			return cell{Text: missing}
		}
		return cell{Text: score(*own[row].Published)}
	})
	before := len(g.Header)
	addFigures(&g, t, about, own, recordedOrigin)
	between := len(g.Header)
	addFigures(&g, t, about, own, yourOrigin)
	if before < between && between < len(g.Header) {
		g.seam = between
	}
	if about.Shared != nil {
		g.Caption = "The ranked rows share `" + distinct(about.Shared, "`, `", result.Setting.String) + "`."
	}
	return g
}

func apartNote(c result.Cell) string {
	if c.Apart == "" {
		return ""
	}
	return "(not ranked: " + c.Apart + ")"
}

// addFigures adds the columns of one origin: the scores, and what they took.
func addFigures(g *grid, t result.Table, about result.Column, own []result.Cell, o origin) {
	if !slices.ContainsFunc(own, func(c result.Cell) bool { return o.figure(c) != nil }) {
		return
	}
	var ranked []float64
	for _, c := range own {
		if f := o.figure(c); f != nil && c.Apart == "" {
			ranked = append(ranked, f.Mean)
		}
	}
	g.addColumn(cell{Text: o.heading, Note: ourCorpus(about)}, func(row int) cell {
		f := o.figure(own[row])
		switch {
		case f == nil && own[row].Plan != nil && o.name == recordedOrigin.name:
			return cell{Text: missing, Note: "not recorded"}
		case f == nil:
			return cell{Text: missing}
		}
		mean := cell{Text: score(f.Mean), Strong: own[row].Apart == "" && len(ranked) > 1 && f.Mean == slices.Max(ranked)}
		if len(f.Runs) > 1 {
			mean.Note = "±" + score(f.Spread)
		}
		return mean
	})
	add := func(heading cell, of func(*result.Figure) string) {
		g.addColumn(heading, func(row int) cell {
			if f := o.figure(own[row]); f != nil {
				return cell{Text: cmp.Or(of(f), missing)}
			}
			return cell{Text: missing}
		})
	}
	counted := "Seeds"
	if t.Folds > 0 {
		counted = "Runs"
	}
	add(cell{Text: counted}, func(f *result.Figure) string { return fmt.Sprint(len(f.Runs)) })
	add(cell{Text: "Steps", Note: "planned"}, func(f *result.Figure) string { return shownAs(grouped, steps(f)) })
	add(cell{Text: "Epochs", Note: "taken"}, func(f *result.Figure) string { return shownAs(grouped, epochs(f)) })
	timed := timedOn(t, o)
	add(cell{Text: "Time", Note: "a run"}, func(f *result.Figure) string { return shownAs(duration, timed.seconds(f)) })
}

func columnChart(t result.Table, column int) View {
	about, rows := t.Columns[column], filledRows(t, column)
	if len(rows) == 0 {
		return View{}
	}
	recorded, published, yours := Series{Name: "ours, recorded"}, Series{Name: "published"}, Series{Name: "yours"}
	if about.StandIn {
		published.Name += " on " + cmp.Or(about.PublishedOn, "another corpus")
	}
	mean := func(f *result.Figure) float64 {
		if f == nil {
			return math.NaN()
		}
		return f.Mean
	}
	var labels []string
	samples := map[string][][]float64{}
	for _, row := range rows {
		c, figure := row.Cells[column], math.NaN()
		if c.Published != nil {
			figure = *c.Published
		}
		labels = append(labels, strings.TrimSpace(rowLabel(row)+" "+apartNote(c)))
		published.Values = append(published.Values, figure)
		recorded.Values, yours.Values = append(recorded.Values, mean(c.Recorded)), append(yours.Values, mean(c.Yours))
		samples[recorded.Name] = append(samples[recorded.Name], seedScores(about, c.Recorded))
		samples[yours.Name] = append(samples[yours.Name], seedScores(about, c.Yours))
	}
	series := []Series{recorded, published, yours}
	return dotChart{
		fileTitle: about.Name + ": test " + about.Measure + " on " + ourCorpus(about),
		alt:       describeRows(labels, series, score), rows: labels, series: series, samples: samples,
	}.view()
}

// testScore is what a run adds to a column's figure.
func testScore(c result.Column, run result.Run) float64 {
	if c.Measure == "UAS" {
		return run.UAS()
	}
	return run.Test.Main()
}

// seedScores are the scores that f is the mean of. It has none for a figure that is not a mean of test scores.
func seedScores(c result.Column, f *result.Figure) (scores []float64) {
	if f == nil {
		return nil
	}
	for _, run := range f.Runs {
		scores = append(scores, testScore(c, run))
	}
	if len(scores) == 0 || f.Mean < slices.Min(scores) || f.Mean > slices.Max(scores) {
		return nil
	}
	return scores
}

func tableNotes(t result.Table) (notes []string) {
	if t.Source != "" {
		notes = append(notes, "Published figures: "+strings.TrimSuffix(t.Source, ".")+".")
	}
	if hasFigures(t, recordedOrigin) {
		notes = append(notes, "“Ours, recorded” are Trellis's own runs, which the project made and keeps in its folder `reports`.")
	}
	if len(t.Varies) > 0 {
		notes = append(notes, variesNote(t.Varies))
	}
	if t.Folds > 0 {
		notes = append(notes, fmt.Sprintf("Figures are means of test scores over %d folds and all seeds, ± their standard deviation. A gain is over the sentences of all folds together.", t.Folds))
	} else if hasSeeds(t) {
		notes = append(notes, "Our figures are means of test scores over seeds, ± their standard deviation.")
	}
	if len(t.Claims) > 0 {
		notes = append(notes, metric.VerdictRule)
	}
	notes = append(notes, timeNotes(t)...)
	if slices.ContainsFunc(t.Columns, func(c result.Column) bool { return c.StandIn }) {
		notes = append(notes, "A stand-in is not the corpus of the published figures: compare the order of the rows, not the scores.")
	}
	if slices.ContainsFunc(t.Columns, func(c result.Column) bool { return c.Synthetic }) {
		notes = append(notes, syntheticWarning)
	}
	return append(notes, t.Notes...)
}

func variesNote(keys []string) string {
	text := "The rows of a column vary in `" + strings.Join(keys, "`, `") + "`."
	if slices.Contains(keys, "preset") {
		text += " A preset brings its own features, layers, loss and optimiser."
	}
	return text + " Where a claim's two rows differ in more than it is about, it says so."
}

// hasSeeds reports whether any figure is a mean of several runs.
func hasSeeds(t result.Table) bool {
	all := slices.Concat(figuresOf(t, recordedOrigin), figuresOf(t, yourOrigin))
	return slices.ContainsFunc(all, func(f *result.Figure) bool { return len(f.Runs) > 1 })
}

func hasFigures(t result.Table, o origin) bool { return len(figuresOf(t, o)) > 0 }

func figuresOf(t result.Table, o origin) (figures []*result.Figure) {
	for _, row := range t.Rows {
		for _, c := range row.Cells {
			if f := o.figure(c); f != nil {
				figures = append(figures, f)
			}
		}
	}
	return figures
}
