package experiments

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/preset"
	"github.com/trellis/trellis/lib/study"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ExampleFind() {
	table, _ := Find("wll-vs-sll")
	shown, _ := table.Show()
	fmt.Println(shown.Rows[1].Label, *shown.Rows[1].Cells[0].Published)
	// Output: Window, SLL 90.33
}

func TestEveryTableIsWellFormed(t *testing.T) {
	planned := map[study.Key]int{}
	for _, table := range Tables() {
		for r, row := range table.Rows {
			if len(row.Cells) != len(table.Columns) {
				t.Fatalf("%s: the row %s has %d cells", table.Name, row.Name, len(row.Cells))
			}
			for c, cell := range row.Cells {
				if cell.Preset == "" {
					continue
				}
				settings := slices.DeleteFunc(strings.Fields(cell.Settings), func(word string) bool {
					return word == "then" || word == study.Diagnose || word == study.Attach
				})
				if _, err := must(preset.Find(cell.Preset)).Recipe(model.Standard, 1, settings...); err != nil {
					t.Errorf("%s, %s: %v", table.Name, row.Name, err)
				}
				if seeds, shared := planned[table.Key(r, c)]; shared && seeds != cell.Seeds {
					t.Errorf("%s, %s: another table has this cell with %d seeds", table.Name, row.Name, seeds)
				}
				planned[table.Key(r, c)] = cell.Seeds
			}
		}
		for _, claim := range table.Claims {
			if _, err := table.Only([]string{claim.Better, claim.Worse}); err != nil || !slices.ContainsFunc(table.Columns, func(c study.Column) bool { return c.Name == claim.Column }) {
				t.Errorf("%s: the claim %q has no cells: %v", table.Name, claim.Text, err)
			}
		}
		must(table.Show())
	}
	recorded := must(study.Recorded())
	if len(recorded) == 0 {
		t.Error("no figure is recorded")
	}
	for k, figure := range recorded {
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

func TestColumnsAreChosenByHeadingOrByTask(t *testing.T) {
	gold := must(transitionModels().Under([]string{"Gold tags"}))
	if len(gold.Columns) != 1 || !strings.Contains(gold.Rows[0].Cells[0].Settings, goldTags) {
		t.Errorf("got %+v", gold)
	}
	if roles := must(collobert().On([]corpus.Task{corpus.SRL})); len(roles.Columns) != 1 || roles.Rows[1].Cells[0].Preset != "sentence-cnn" {
		t.Errorf("got %+v", roles)
	}
	if _, err := beam().Under([]string{"gold"}); err == nil || !strings.Contains(err.Error(), "Gold tags") {
		t.Errorf("got %v", err)
	}
}
