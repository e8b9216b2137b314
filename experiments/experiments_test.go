package experiments

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/xla"
	"github.com/trellis/trellis/reports"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func emptyStore(t *testing.T) {
	must(xla.Open())
	t.Setenv("TRELLIS_HOME", t.TempDir())
}

func ExampleFind() {
	table, _ := Find("wll-vs-sll")
	shown, _ := table.Show()
	fmt.Println(shown.Rows[1].Label, *shown.Rows[1].Cells[0].Published)
	// Output: Window, SLL 90.33
}

func TestEveryTableIsWellFormed(t *testing.T) {
	runner, planned := Runner{Profile: model.Standard}, map[key]int{}
	for _, table := range Tables() {
		for r, row := range table.rows {
			if len(row.cells) != len(table.columns) {
				t.Fatalf("%s: the row %s has %d cells", table.Name, row.name, len(row.cells))
			}
			for c, cell := range row.cells {
				if cell.preset == "" {
					continue
				}
				settings := slices.DeleteFunc(slices.Concat(phases(cell.settings)), isMeasurement)
				if _, err := runner.recipe(cell.preset, 1, settings); err != nil {
					t.Errorf("%s, %s: %v", table.Name, row.name, err)
				}
				if seeds, shared := planned[table.key(r, c)]; shared && seeds != cell.seeds {
					t.Errorf("%s, %s: another table has this cell with %d seeds", table.Name, row.name, seeds)
				}
				planned[table.key(r, c)] = cell.seeds
			}
		}
		for _, claim := range table.claims {
			if _, err := table.Only([]string{claim.better, claim.worse}); err != nil || !slices.ContainsFunc(table.columns, func(c column) bool { return c.name == claim.column }) {
				t.Errorf("%s: the claim %q has no cells: %v", table.Name, claim.text, err)
			}
		}
		must(table.Show())
	}
	for k, figure := range must(readRecorded(reports.Files)) {
		if len(figure.Runs) != planned[k] {
			t.Errorf("%+v has %d recorded runs, and its tables plan %d", k, len(figure.Runs), planned[k])
		}
		for _, run := range figure.Runs {
			if run.Commit == "" || strings.Contains(run.Commit, "dirty") || run.DataHash == "" || run.Hardware == "" || run.Test != run.TestCounts.Scores() {
				t.Errorf("%+v, seed %d, lacks its provenance, or its score is not that of its counts", k, run.Seed)
			}
		}
	}
}

func TestAnOwnersCorpusGetsItsOwnColumn(t *testing.T) {
	emptyStore(t)
	toy, dir := data.Must("toy"), t.TempDir()
	for name, sentences := range map[string][]corpus.Sentence{"eng.train": toy.Train, "eng.testa": toy.Dev, "eng.testb": toy.Test} {
		text := []byte("-DOCSTART- -X- -X- O\n\n")
		for _, s := range sentences {
			chunks, entities := corpus.IOB1.Tags(s.Chunks, len(s.Words)), corpus.IOB1.Tags(s.Entities, len(s.Words))
			for i, word := range s.Words {
				text = fmt.Appendln(text, word, s.POS[i], chunks[i], entities[i])
			}
			text = fmt.Appendln(text)
		}
		must(0, os.WriteFile(filepath.Join(dir, name), text, 0o600))
	}
	standIn := entityColumn
	standIn.corpus = "toy"
	table := must(Table{
		columns: []column{standIn},
		rows: []row{
			{"trained", "", []cell{{89, run(2, "linear-crf", "loss=wll epochs=2")}}},
			{"untrained", "", []cell{{0, run(1, "linear-crf", "loss=wll epochs=1 rate=0")}}},
		},
		claims: []claim{{"training helps", "Entities", "trained", "untrained"}, {"training harms", "Entities", "untrained", "trained"}},
	}.WithCorpus("conll2003", dir))
	var log strings.Builder
	runner := Runner{Profile: model.Quick, Log: &log}
	shown := must(runner.Run(t.Context(), table))
	if own := shown.Rows[0].Cells[1]; !shown.Columns[0].StandIn || !shown.Columns[0].Synthetic || shown.Columns[1].StandIn || *own.Published != 89 || own.Yours.Mean < 70 || len(own.Yours.Runs) != 2 {
		t.Errorf("got %+v, with %+v", shown.Columns, own.Yours)
	}
	var holds []bool
	for _, claim := range shown.Claims {
		holds = append(holds, claim.Holds && claim.Yours)
	}
	if !slices.Equal(holds, []bool{true, false, true, false}) {
		t.Errorf("got %+v", shown.Claims)
	}
	log.Reset()
	if must(runner.Run(t.Context(), table)); !strings.Contains(log.String(), "0 of 6 runs") || strings.Contains(log.String(), "Training") {
		t.Errorf("the second time it said %s", log.String())
	}
}

func TestTablesShareRecordedRuns(t *testing.T) {
	t.Setenv("TRELLIS_HOME", t.TempDir())
	dir := t.TempDir()
	scoring := func(f1 ...float64) *result.Figure {
		var runs []result.Run
		for _, score := range f1 {
			runs = append(runs, result.Run{Name: `{"preset":`, Test: metric.Scores{Measure: metric.F1, F1: score}})
		}
		return summarise(runs, mainScore)
	}
	shared, other := collobert().key(2, 1), wllVsSLL().key(2, 0)
	must(0, record(dir, shared, scoring(1)))
	must(0, record(dir, other, scoring(5)))
	must(0, record(dir, shared, scoring(89, 90, 91)))
	recorded := must(readRecorded(os.DirFS(dir)))
	if got := recorded[wllVsSLL().key(1, 0)]; len(recorded) != 2 || got.Mean != 90 || got.Spread != 1 || len(must(os.ReadDir(dir))) != 1 {
		t.Errorf("got %+v among %d", got, len(recorded))
	}
}

func TestWithoutTheCorpusTheComparisonUsesToy(t *testing.T) {
	// A cache folder that cannot be made fails before any download is tried.
	blocked := filepath.Join(t.TempDir(), "file")
	must(0, os.WriteFile(blocked, nil, 0o600))
	t.Setenv("TRELLIS_HOME", blocked)
	var log strings.Builder
	if c := must(CorpusOrToy(t.Context(), &log)); !c.Synthetic || !strings.Contains(log.String(), "not a directory") {
		t.Errorf("got %s, after %q", c.Name, log.String())
	}
}

func TestColumnsAreChosenByHeadingOrByTask(t *testing.T) {
	gold := must(transitionModels().Under([]string{"Gold tags"}))
	if len(gold.columns) != 1 || !strings.Contains(gold.rows[0].cells[0].settings, goldTags) {
		t.Errorf("got %+v", gold)
	}
	if roles := must(collobert().On([]corpus.Task{corpus.SRL})); len(roles.columns) != 1 || roles.rows[1].cells[0].preset != "sentence-cnn" {
		t.Errorf("got %+v", roles)
	}
	if _, err := beam().Under([]string{"gold"}); err == nil || !strings.Contains(err.Error(), "Gold tags") {
		t.Errorf("got %v", err)
	}
}
