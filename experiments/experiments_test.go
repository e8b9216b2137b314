package experiments

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/preset"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/study"
	"github.com/trellis/trellis/lib/view"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var recorded = sync.OnceValue(func() study.Figures { return must(study.Recorded()) })

func ExampleFind() {
	table, _ := Find("wll-vs-sll")
	shown, _ := table.Show()
	fmt.Println(shown.Rows[2].Label, *shown.Rows[2].Cells[0].Published)
	// Output: Window, SLL 90.33
}

// recipeOf takes a trial's settings as a run does: those of training, and then those of decoding.
func recipeOf(trial study.Trial, profile model.Profile) model.Recipe {
	training, decoding, _ := strings.Cut(trial.Settings, "then")
	changes := slices.DeleteFunc(strings.Fields(decoding), func(word string) bool { return word == study.Diagnose || word == study.Attach })
	recipe, _ := must(preset.Find(trial.Preset)).Recipe(profile, 1, strings.Fields(training)...) // It keeps its error.
	return recipe.Using(changes...)
}

// A change of a preset's default must not leave a recorded figure beside settings that now give another model.
func TestRecordedRunsHadTheSettingsThatTheirCellsGiveToday(t *testing.T) {
	recorded := recorded()
	incomparable := []string{"templates", "longest"} // A run records what they came to on its corpus.
	compared := 0
	for _, table := range Tables() {
		for r, row := range table.Rows {
			for c, cell := range row.Cells {
				figure := recorded[table.Key(r, c)]
				if figure == nil {
					continue
				}
				today := recipeOf(cell.Trial, model.Standard).Settings()
				for _, then := range figure.Runs[0].Settings {
					i := slices.IndexFunc(today, func(s result.Setting) bool { return s.Key == then.Key })
					if i < 0 || slices.Contains(incomparable, then.Key) {
						continue
					}
					compared++
					if !strings.EqualFold(today[i].Value, then.Value) {
						t.Errorf("%s, %s: %s was recorded with %s, and now has %s", table.Name, row.Name, cell.Preset, then, today[i])
					}
				}
			}
		}
	}
	if compared == 0 {
		t.Error("no setting was compared")
	}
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
				for _, profile := range []model.Profile{model.Quick, model.Standard, model.Paper} {
					if err := recipeOf(cell.Trial, profile).Err(); err != nil {
						t.Errorf("%s, %s, at the %s profile: %v", table.Name, row.Name, profile, err)
					}
				}
				if seeds, shared := planned[table.Key(r, c)]; shared && seeds != cell.Seeds {
					t.Errorf("%s, %s: another table has this cell with %d seeds", table.Name, row.Name, seeds)
				}
				planned[table.Key(r, c)] = cell.Seeds
			}
		}
	}
	recorded := recorded()
	if len(recorded) == 0 {
		t.Error("no figure is recorded")
	}
	for k, figure := range recorded {
		if len(figure.Runs) < planned[k] || planned[k] == 0 {
			t.Errorf("%+v has %d recorded runs, and its tables plan %d", k, len(figure.Runs), planned[k])
		}
		for _, run := range figure.Runs {
			if run.Commit == "" || strings.Contains(run.Commit, "dirty") || run.DataHash == "" || run.Hardware == "" || run.Test != run.TestCounts.Scores() {
				t.Errorf("%+v, seed %d, lacks its provenance, or its score is not that of its counts", k, run.Seed)
			}
		}
	}
}

func TestEveryTableKeepsToItsDesign(t *testing.T) {
	for _, table := range Tables() {
		if table.Varies == "" || table.Shares == "" {
			t.Errorf("%s does not declare what its rows share and what varies", table.Name)
		}
		if err := table.Check(); err != nil {
			t.Error(err)
		}
	}
}

func TestTheDependencyParsersAreRankedAtOneBudget(t *testing.T) {
	page := written(must(dependency().Under([]string{"English"})), "md")
	if !strings.Contains(page, "with characters (not ranked: "+largerBudget) || !strings.Contains(page, "share `steps=3000`") {
		t.Error(page)
	}
	table := dependency()
	claim, judged, err := table.Judge(table.Claims[1], recorded())
	if err != nil || !judged || len(claim.Confounds) > 0 {
		t.Errorf("got %+v, and %v", claim, err)
	}
}

func TestColumnsAreChosenByHeadingOrByTask(t *testing.T) {
	chinese := must(dependency().Under([]string{"Chinese"}))
	if len(chinese.Columns) != 1 || strings.Contains(chinese.Rows[0].Cells[0].Settings, commonGloVe) {
		t.Errorf("got %+v", chinese)
	}
	if roles := must(collobert().On([]corpus.Task{corpus.SRL})); len(roles.Columns) != 1 || roles.Rows[1].Cells[0].Preset != "sentence-cnn" {
		t.Errorf("got %+v", roles)
	}
	if _, err := dependency().Under([]string{"chinese"}); err == nil || !strings.Contains(err.Error(), "Chinese") {
		t.Errorf("got %v", err)
	}
}

func TestEveryRecordedRunShowsItsScore(t *testing.T) {
	var page strings.Builder
	table := must(must(constituency().Under([]string{"Web text, heads"})).Only([]string{"span-crf"}))
	must(0, view.WriteTable(&page, must(table.Fill(recorded(), nil)), "html"))
	score := fmt.Sprintf("Scores: %.2f", recorded()[table.Key(0, 0)].Runs[0].Attachment)
	if !strings.Contains(page.String(), score) || strings.Contains(page.String(), "Scores: 0.00") {
		t.Error("a constituency parser's attachment score is not shown beside its run")
	}
}
