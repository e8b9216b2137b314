package view

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"github.com/trellis/trellis/lib/result"
)

// writeCSV writes a record for each figure, the shape that a data frame or a pivot table wants.
func writeCSV(w io.Writer, t result.Table) error {
	records := [][]string{{
		"row", "label", "column", "measure", "source", "corpus", "synthetic", "stand_in", "score", "spread", "seeds", "seconds",
	}}
	number := func(v float64) string { return strconv.FormatFloat(v, 'g', 8, 64) }
	for _, row := range t.Rows {
		for i, c := range row.Cells {
			column := t.Columns[i]
			add := func(source, corpus string, rest ...string) {
				records = append(records, append([]string{
					inert(row.Name), inert(row.Label), inert(column.Name), inert(column.Measure), source, inert(corpus),
				}, rest...))
			}
			if c.Published != nil {
				add("published", column.PublishedOn, "false", "false", number(*c.Published), "", "", "")
			}
			for _, o := range origins {
				if f := o.figure(c); f != nil {
					spread := ""
					if len(f.Runs) > 1 {
						spread = number(f.Spread)
					}
					add(strings.ToLower(o.name), column.Corpus, strconv.FormatBool(column.Synthetic), strconv.FormatBool(column.StandIn),
						number(f.Mean), spread, strconv.Itoa(len(f.Runs)), number(f.Seconds))
				}
			}
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}

// inert puts an apostrophe before text that a spreadsheet would run as a formula.
func inert(text string) string {
	if trimmed := strings.TrimSpace(text); trimmed != "" && strings.ContainsRune("=+-@", rune(trimmed[0])) {
		return "'" + text
	}
	return text
}
