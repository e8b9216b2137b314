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
// then its claims and notes; and, folded away, where each figure comes from. The title is left to the caller.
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
	if len(t.Claims) > 0 {
		views = append(views, claimGrid(t).view())
	}
	for _, n := range tableNotes(t) {
		views = append(views, remark(n))
	}
	if g := provenanceGrid(t); len(g.Rows) > 0 {
		views = append(views, Fold("Where these figures come from", g.view()))
	}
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
	name   string
	figure func(result.Cell) *result.Figure
}

var origins = []origin{
	{"Recorded", func(c result.Cell) *result.Figure { return c.Recorded }},
	{"Yours", func(c result.Cell) *result.Figure { return c.Yours }},
}

func rowLabel(row result.Row) string { return cmp.Or(row.Label, row.Name) }

// filledRows are the rows that have some figure in a column.
func filledRows(t result.Table, column int) []result.Row {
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
	about, rows := t.Columns[column], filledRows(t, column)
	g := grid{Title: about.Name + ": " + about.Measure, Header: cells("Model")}
	if len(rows) == 0 {
		return grid{Title: g.Title + " (no figures yet)"}
	}
	for _, row := range rows {
		g.Rows = append(g.Rows, cells(rowLabel(row)))
	}
	if slices.ContainsFunc(rows, func(row result.Row) bool { return row.Cells[column].Published != nil }) {
		g.Header = append(g.Header, cell{Text: "Published", Note: about.PublishedOn})
		for i, row := range rows {
			text := missing
			if published := row.Cells[column].Published; published != nil {
				text = score(*published)
			}
			g.Rows[i] = append(g.Rows[i], cell{Text: text})
		}
	}
	for _, o := range origins {
		best, figures := math.Inf(-1), 0
		for _, row := range rows {
			if f := o.figure(row.Cells[column]); f != nil {
				best, figures = max(best, f.Mean), figures+1
			}
		}
		if figures == 0 {
			continue
		}
		counted := "Seeds"
		if t.Folds > 0 {
			counted = "Runs"
		}
		g.Header = append(g.Header, cell{Text: o.name, Note: ourCorpus(about)}, cell{Text: counted}, cell{Text: "Time", Note: "a run"})
		for i, row := range rows {
			f := o.figure(row.Cells[column])
			if f == nil {
				g.Rows[i] = append(g.Rows[i], cells(missing, missing, missing)...)
				continue
			}
			mean := cell{Text: score(f.Mean), Strong: f.Mean == best && figures > 1}
			if len(f.Runs) > 1 {
				mean.Note = "±" + score(f.Spread)
			}
			g.Rows[i] = append(g.Rows[i], mean, cell{Text: fmt.Sprint(len(f.Runs))}, cell{Text: duration(f.Seconds)})
		}
	}
	return g
}

func columnChart(t result.Table, column int) View {
	about, rows := t.Columns[column], filledRows(t, column)
	if len(rows) == 0 {
		return View{}
	}
	recorded, published, yours := Series{Name: "recorded"}, Series{Name: "published"}, Series{Name: "yours"}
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
		labels = append(labels, rowLabel(row))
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

func claimGrid(t result.Table) grid {
	g := grid{Header: cells("Claim", "Verdict", "Gain", "95% interval", "Runs")}
	for _, claim := range t.Claims {
		runs := "recorded"
		if claim.Yours {
			runs = "yours"
		}
		g.Rows = append(g.Rows, cells(claim.Text, claim.Verdict.String(), fmt.Sprintf("%+.2f", claim.Mean), claim.Interval(), runs))
	}
	return g
}

func tableNotes(t result.Table) (notes []string) {
	if t.Source != "" {
		notes = append(notes, "Published figures: "+strings.TrimSuffix(t.Source, ".")+".")
	}
	if t.Folds > 0 {
		notes = append(notes, fmt.Sprintf("Figures are means of test scores over %d folds and all seeds, ± their standard deviation. A gain is over the sentences of all folds together.", t.Folds))
	} else if hasSeeds(t) {
		notes = append(notes, "Our figures are means of test scores over seeds, ± their standard deviation.")
	}
	if len(t.Claims) > 0 {
		notes = append(notes, metric.VerdictRule)
	}
	if slices.ContainsFunc(t.Columns, func(c result.Column) bool { return c.StandIn }) {
		notes = append(notes, "A stand-in is not the corpus of the published figures: compare the order of the rows, not the scores.")
	}
	if slices.ContainsFunc(t.Columns, func(c result.Column) bool { return c.Synthetic }) {
		notes = append(notes, syntheticWarning)
	}
	return append(notes, t.Notes...)
}

// hasSeeds reports whether any figure is a mean of several runs.
func hasSeeds(t result.Table) (several bool) {
	eachFigure(t, func(_ result.Row, _ result.Column, _ origin, f result.Figure) { several = several || len(f.Runs) > 1 })
	return several
}

func eachFigure(t result.Table, visit func(result.Row, result.Column, origin, result.Figure)) {
	for _, row := range t.Rows {
		for i, c := range row.Cells {
			for _, o := range origins {
				if f := o.figure(c); f != nil {
					visit(row, t.Columns[i], o, *f)
				}
			}
		}
	}
}

// provenanceGrid has two columns only, so that it wraps on a phone.
func provenanceGrid(t result.Table) (g grid) {
	eachFigure(t, func(row result.Row, column result.Column, o origin, f result.Figure) {
		var facts []string
		fact := func(name string, of func(result.Run) string) {
			if values := distinct(f.Runs, ", ", of); values != "" {
				facts = append(facts, name+": "+strings.TrimSuffix(values, ".")+".")
			}
		}
		fact("Scores", func(r result.Run) string { return fmt.Sprintf("%s (seed %d)", score(testScore(column, r)), r.Seed) })
		fact("Preset", func(r result.Run) string { return r.Preset })
		fact("Profile", func(r result.Run) string { return r.Profile })
		fact("Settings", func(r result.Run) string {
			return distinct(r.Settings, " ", func(s result.Setting) string { return s.Key + "=" + s.Value })
		})
		fact("Device", func(r result.Run) string { return r.Device })
		fact("Hardware", func(r result.Run) string { return r.Hardware })
		fact("Commit", func(r result.Run) string { return fmt.Sprintf("%.12s", r.Commit) })
		fact("Data", func(r result.Run) string { return fmt.Sprintf("%.12s", r.DataHash) })
		fact("Notes", func(r result.Run) string { return strings.Join(r.Notes, " ") })
		if facts != nil {
			g.Rows = append(g.Rows, []cell{
				{Text: rowLabel(row), Note: column.Name + ", " + strings.ToLower(o.name)}, {Text: strings.Join(facts, " ")},
			})
		}
	})
	return g
}
