package cli

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/result"
)

func TestAnExperimentFileCrossesSettingsSeedsFoldsAndShares(t *testing.T) {
	ownStore(t)
	sentences := toyFile(t, data.Must("toy").Train[:60])
	dir := filepath.Dir(sentences)
	file := filepath.Join(dir, "experiment.txt")
	plan := "# Does it learn?\npresets: linear-crf\ntrain: " + filepath.Base(sentences) + "\ngrid: rate=0,0.1\nset: epochs=2\nfolds: 2\nshares: 1,0.2\nseeds: 2\nout: results\n"
	must(0, os.WriteFile(file, []byte(plan), 0o600))
	stdout, _ := outputs(t, program(t, "sweep", "--file", file, "--jobs", "1", "--json"), 0)
	table := decode[result.Table](t, stdout)
	if len(table.Rows) != 2 || len(table.Columns) != 2 || len(table.Claims) != 2 || table.Claims[1].Verdict != metric.Holds {
		t.Fatalf("%d rows, %d columns, and the claims %+v", len(table.Rows), len(table.Columns), table.Claims)
	}
	some := table.Rows[1].Cells[0].Yours
	all := table.Rows[1].Cells[1].Yours
	if len(all.Runs) != 4 || all.Mean <= some.Mean || all.Spread == 0 {
		t.Fatalf("%d runs score %v ±%v, and %v with a fifth of the data", len(all.Runs), all.Mean, all.Spread, some.Mean)
	}
	pooled := func(f *result.Figure) (mean float64) {
		for seed := range 2 {
			both := f.Runs[seed].TestCounts
			both.Sentences = append(append([]metric.Counts{}, both.Sentences...), f.Runs[2+seed].TestCounts.Sentences...)
			mean += both.Scores().Main() / 2
		}
		return mean
	}
	if want := pooled(all) - pooled(table.Rows[0].Cells[1].Yours); math.Abs(table.Claims[1].Mean-want) > 1e-9 {
		t.Errorf("the gain is %v, and %v over the sentences of both folds", table.Claims[1].Mean, want)
	}
	for name, want := range map[string]string{"table.csv": "20% of the data", "table.tex": `\begin{tabular}`, "index.html": "By the amount of data"} {
		if !strings.Contains(string(must(os.ReadFile(filepath.Join(dir, "results", name)))), want) {
			t.Errorf("%s lacks %q", name, want)
		}
	}

	must(0, os.WriteFile(file, []byte(plan+"fold: 3\n"), 0o600))
	if _, stderr := outputs(t, program(t, "sweep", "--file", file), 2); !strings.Contains(stderr, "experiment.txt:10") {
		t.Errorf("a misspelt line gave %q", stderr)
	}
}
