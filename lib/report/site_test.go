package report

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/experiments"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/notebook/ipynb"
	"github.com/trellis/trellis/lib/preset"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/study"
	"github.com/trellis/trellis/lib/view"
)

func TestEveryPresetTableAndLessonIsInTheIndex(t *testing.T) {
	for _, p := range preset.List() {
		if !indexed(p.Name, func(t topic) string { return t.presets }) {
			t.Errorf("add the preset %s to a topic in lectures.go", p.Name)
		}
	}
	for _, table := range experiments.Tables() {
		if !indexed(table.Name, func(t topic) string { return t.tables }) {
			t.Errorf("add the table %s to a topic in lectures.go", table.Name)
		}
	}
	for _, path := range must(filepath.Glob("../../notebooks/[0-9][0-9]*-*.ipynb")) {
		if !indexed(strings.TrimSuffix(filepath.Base(path), ".ipynb"), func(t topic) string { return t.lessons }) {
			t.Errorf("add the lesson %s to a topic in lectures.go", path)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestTheSiteLinksOnlyWhatExistsAndQuotesOnlyOpenCorpora(t *testing.T) {
	quoting := func(word string) *result.Figure {
		gold := corpus.Sentence{Words: []string{word}, POS: []string{"NOUN"}}
		mistake := result.Mistake{Gold: gold, Predicted: corpus.Sentence{Words: gold.Words, POS: []string{"VERB"}}}
		return &result.Figure{Runs: []result.Run{{Task: corpus.POS, Mistakes: []result.Mistake{mistake}}}}
	}
	table := study.Table{Name: "taggers", Columns: []study.Column{{Name: "POS", Corpus: "ewt", Task: corpus.POS}, {Name: "Chunks", Corpus: "conll2000", Task: corpus.Chunk}}, Rows: []study.Row{
		{Name: "new", Label: "New", Cells: []study.Cell{{Trial: study.Run(1, "window")}, {Trial: study.Run(1, "window")}}}, {Name: "old", Label: "Old", Cells: []study.Cell{{Trial: study.Run(1, "lstm")}, {}}},
	}}
	lesson := filepath.Join(t.TempDir(), "lesson.ipynb")
	must(0, ipynb.New(ipynb.Cell{Type: ipynb.Markdown, Source: "[again](00-start-here.ipynb)"}).WriteFile(lesson))
	s := site{
		Site: view.Site{Dir: t.TempDir()}, tables: []study.Table{table}, presets: preset.List()[:2], lessons: map[string]string{"00-start-here": lesson},
		recorded: study.Figures{
			table.Key(0, 0): quoting("quotable"), table.Key(0, 1): quoting("licensed"), table.Key(1, 0): {Runs: []result.Run{{}}},
		},
	}
	must(0, s.write(t.Context()))
	read := func(name string) string { return string(must(os.ReadFile(filepath.Join(s.Dir, name)))) }
	var targets []string
	for _, page := range must(filepath.Glob(filepath.Join(s.Dir, "*.html"))) {
		for _, link := range regexp.MustCompile(`<a href="([^"#]+)#?([^"]*)"`).FindAllStringSubmatch(read(filepath.Base(page)), -1) {
			if targets = append(targets, link[1]); !strings.Contains(read(link[1]), link[2]) {
				t.Errorf("%s leads nowhere", link[0])
			}
		}
	}
	for _, want := range []string{"00-start-here.html", "presets.html", "taggers.html", "taggers-errors.html", "tables/taggers.tex", "index.html", "contents.html"} {
		if !slices.Contains(targets, want) {
			t.Errorf("nothing leads to %s", want)
		}
	}
	if index := read("contents.html"); !strings.Contains(index, "<span>biaffine</span>") {
		t.Error("the index does not name what it cannot link")
	}
	if lesson := read("00-start-here.html"); !strings.Contains(lesson, `href="index.html"`) || !strings.Contains(lesson, `href="contents.html"`) {
		t.Error("a lesson does not lead home")
	}
	page := read("taggers-errors.html")
	if !strings.Contains(page, "quotable") || !strings.Contains(page, "CC BY-SA") || strings.Contains(page, "licensed") || !strings.Contains(page, "without sentences: Old") {
		t.Errorf("got %s", page)
	}
}

func TestOwnRunsShowHowTheyDifferAndWhatTheyGain(t *testing.T) {
	scoring := func(name, loss string, correct int) result.Run {
		counts := slices.Repeat([]metric.Counts{{Correct: correct, Gold: 4, Predicted: 4}}, 30)
		return result.Run{Name: name, Settings: []result.Setting{{Key: "hidden", Value: "8"}, {Key: "loss", Value: loss}}, TestCounts: metric.Tally{Measure: metric.F1, Sentences: counts}}
	}
	elsewhere := scoring("c", "sll", 4)
	elsewhere.DataHash = "other"
	runs := []result.Run{scoring("a", "wll", 2), scoring("b", "sll", 3), elsewhere}
	if _, rows := differences(runs); len(rows) != 1 || !slices.Equal(rows[0], []string{"loss", "wll", "sll", "sll"}) {
		t.Errorf("they differ in %v", rows)
	}
	if rows := gains(runs); len(rows) != 1 || rows[0][2] != "+25.00" || rows[0][4] != "none: one seed" {
		t.Errorf("they gain %v", rows)
	}
	for _, run := range runs[:2] {
		run.Seed = 2
		runs = append(runs, run)
	}
	if rows := gains(runs); len(rows) != 1 || rows[0][1] != "2" || rows[0][4] != "holds" {
		t.Errorf("with two seeds they gain %v", rows)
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

func TestATableWithNothingToQuoteHasNoPageOfErrors(t *testing.T) {
	table := study.Table{Name: "chunks", Columns: []study.Column{{Corpus: "conll2000"}}, Rows: []study.Row{{Cells: []study.Cell{{Trial: study.Run(1, "window")}}}}}
	s := site{Site: view.Site{Dir: t.TempDir()}, tables: []study.Table{table}}
	s.recorded = study.Figures{table.Key(0, 0): {Runs: []result.Run{{Mistakes: make([]result.Mistake, 1)}}}}
	must(0, s.write(t.Context()))
	for _, page := range must(filepath.Glob(filepath.Join(s.Dir, "*.html"))) {
		if strings.Contains(page+string(must(os.ReadFile(page))), "-errors.html") {
			t.Errorf("%s is a page of errors, or leads to one", page)
		}
	}
}

func TestEveryClaimOfTheLecturesIsTestedByATable(t *testing.T) {
	for _, part := range theses {
		for _, thesis := range part.all {
			for _, test := range thesis.tests {
				if !slices.ContainsFunc(must(experiments.Find(test.table)).Claims, test.names) {
					t.Errorf("%s: no claim is %+v", thesis.text, test)
				}
			}
		}
	}
	s := site{tables: experiments.Tables(), recorded: recorded()}
	f, _, err := s.findingsOn(thesis{tests: []test{{"collobert", "sll", "wll"}}})
	if err != nil || len(f.tested) != 4 || fmt.Sprintf("%.2f", *f.tested[1].Published) != "1.20" || f.tested[1].Verdict == metric.NoVerdict || f.tested[1].Confounds == nil {
		t.Errorf("got %+v, and %v", f, err)
	}
}

func TestTheComparisonGivesAVerdictOnlyWithSeveralSeeds(t *testing.T) {
	scoring := func(correct int) metric.Tally {
		return metric.Tally{Measure: metric.F1, Sentences: slices.Repeat([]metric.Counts{{Correct: correct, Gold: 4, Predicted: 4}}, 30)}
	}
	of := func(correct int) *model.Model { return &model.Model{Run: result.Run{TestCounts: scoring(correct)}} }
	var scores lossTallies
	for _, want := range []string{
		"alike +0.00 none: one seed window: constraints help WLL +25.00 none: one seed",
		"cannot tell window: constraints help WLL +25.00 +25.00 to +25.00 holds",
	} {
		scores.add(networks{wordByWord: of(2), wll: of(3), sll: of(3)})
		c := Comparison{seeds: len(scores.sll), claims: must(scores.claims("window"))}
		if got := strings.Join(strings.Fields(c.Gains().String()), " "); !strings.Contains(got, want) {
			t.Errorf("got %s", got)
		}
	}
}
