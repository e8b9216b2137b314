package view

import (
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/result"
)

func TestAHandBuiltTableComputesItsMeans(t *testing.T) {
	runs := []result.Run{{Test: metric.Scores{Measure: metric.F1, F1: 80}}, {Test: metric.Scores{Measure: metric.F1, F1: 83}}}
	table := result.Table{
		Columns: []result.Column{{Name: "Names"}},
		Rows:    []result.Row{{Name: "mine", Cells: []result.Cell{{Yours: &result.Figure{Runs: runs}}}}},
	}
	var csv strings.Builder
	if err := WriteTable(&csv, table, "csv"); err != nil || !strings.Contains(csv.String(), "81.5,2.12") {
		t.Errorf("%v, and wrote %s", err, csv.String())
	}
	if text := Table(table).String(); !strings.Contains(text, "81.50") {
		t.Errorf("the view is %s", text)
	}
}
