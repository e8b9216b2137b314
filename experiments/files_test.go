package experiments

import (
	"encoding/csv"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/study"
	"github.com/trellis/trellis/lib/view"
)

func written(table study.Table, format string) string {
	var text strings.Builder
	table.Claims = nil // Their tests take time.
	must(0, view.WriteTable(&text, must(table.Fill(recorded(), nil)), format))
	return text.String()
}

func TestEachFigureInCSVHasAKeyOfItsOwn(t *testing.T) {
	for _, table := range Tables() {
		seen := map[[5]string]bool{}
		for _, r := range must(csv.NewReader(strings.NewReader(written(table, "csv"))).ReadAll()) {
			key := [5]string{r[0], r[2], r[3], r[4], r[12]}
			if seen[key] {
				t.Errorf("%s has two figures for %q", table.Name, key)
			}
			seen[key] = true
		}
		for _, measure := range []string{"F1", "wholly right", "illegal", "calibration error"} {
			if table.Paired && !seen[[5]string{"global", "Chunks, chain", measure, "recorded", "0.25"}] {
				t.Errorf("%s lacks the measure %s", table.Name, measure)
			}
		}
	}
}
