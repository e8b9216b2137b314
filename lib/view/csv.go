package view

import (
	"cmp"
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"github.com/trellis/trellis/lib/result"
)

// A record is one figure in a CSV file. Its row, column, share, measure and source are its key.
type record struct {
	row    result.Row
	column result.Column
	source string

	score, spread, seeds, seconds, steps, epochs string
	machine, apart                               string
}

var csvHeader = []string{
	"row", "label", "column", "measure", "source", "corpus", "synthetic", "stand_in", "score", "spread", "seeds", "seconds",
	"share", "steps", "epochs", "machine", "not_ranked",
}

func (r record) fields() []string {
	c := r.column
	return []string{
		inert(r.row.Name), inert(r.row.Label), inert(c.Name), inert(c.Measure), r.source, inert(c.Corpus),
		strconv.FormatBool(c.Synthetic), strconv.FormatBool(c.StandIn), r.score, r.spread, r.seeds, r.seconds,
		csvNumber(cmp.Or(c.Share, 1)), r.steps, r.epochs, inert(r.machine), inert(r.apart),
	}
}

func csvNumber(v float64) string { return strconv.FormatFloat(v, 'g', 8, 64) }

// writeCSV writes a record for each figure, the shape that a data frame or a pivot table wants.
func writeCSV(w io.Writer, t result.Table) error {
	lines := [][]string{csvHeader}
	for _, row := range t.Rows {
		for i, c := range row.Cells {
			column := t.Columns[i]
			if c.Published != nil {
				theirs := result.Column{Name: column.Name, Measure: column.Measure, Corpus: column.PublishedOn}
				lines = append(lines, record{row: row, column: theirs, source: "published", score: csvNumber(*c.Published)}.fields())
			}
			for _, o := range origins {
				if f := o.figure(c); f != nil {
					lines = append(lines, record{row: row, column: column, source: o.name, apart: c.Apart}.measures(f, timedOn(t, o))...)
				}
			}
		}
	}
	return csv.NewWriter(w).WriteAll(lines)
}

// measures gives a line for a figure's main score, and one for each other measure that its runs have.
func (r record) measures(f *result.Figure, timed machine) (lines [][]string) {
	r.seeds = strconv.Itoa(len(f.Runs))
	r.steps = shownAs(csvNumber, steps(f))
	r.epochs = shownAs(csvNumber, epochs(f))
	r.seconds = shownAs(csvNumber, timed.seconds(f))
	if r.seconds != "" {
		r.machine = timed.String()
	}
	add := func(measure string, f *result.Figure) {
		r.column.Measure = measure
		r.score = csvNumber(f.Mean)
		if len(f.Runs) > 1 {
			r.spread = csvNumber(f.Spread)
		}
		lines = append(lines, r.fields())
	}
	add(r.column.Measure, f)
	for _, d := range diagnoses {
		if _, taken := d.mean(f); taken {
			add(strings.ToLower(d.heading), result.FigureBy(f.Runs, func(run result.Run) float64 { return d.of(run.Diagnosis) }))
		}
	}
	return lines
}

// inert puts an apostrophe before text that a spreadsheet would run as a formula.
func inert(text string) string {
	if trimmed := strings.TrimSpace(text); trimmed != "" && strings.ContainsRune("=+-@", rune(trimmed[0])) {
		return "'" + text
	}
	return text
}
