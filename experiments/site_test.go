package experiments

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/notebook/ipynb"
	"github.com/trellis/trellis/lib/preset"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/view"
)

func TestEveryPresetTableAndLessonIsInTheIndex(t *testing.T) {
	for _, p := range preset.List() {
		if !indexed(p.Name, func(t topic) string { return t.presets }) {
			t.Errorf("add the preset %s to a topic in lectures.go", p.Name)
		}
	}
	for _, table := range Tables() {
		if !indexed(table.Name, func(t topic) string { return t.tables }) {
			t.Errorf("add the table %s to a topic in lectures.go", table.Name)
		}
	}
	for _, path := range must(filepath.Glob("../notebooks/[0-9][0-9]-*.ipynb")) {
		if !indexed(strings.TrimSuffix(filepath.Base(path), ".ipynb"), func(t topic) string { return t.lessons }) {
			t.Errorf("add the lesson %s to a topic in lectures.go", path)
		}
	}
}

func TestTheSiteLinksOnlyWhatExistsAndQuotesOnlyOpenCorpora(t *testing.T) {
	quoting := func(word string) *result.Figure {
		gold := corpus.Sentence{Words: []string{word}, POS: []string{"NOUN"}}
		mistake := result.Mistake{Gold: gold, Predicted: corpus.Sentence{Words: gold.Words, POS: []string{"VERB"}}}
		return summarise([]result.Run{{Task: corpus.POS, Mistakes: []result.Mistake{mistake}}}, mainScore)
	}
	table := Table{Name: "taggers", columns: []column{posColumn, chunkColumn}, rows: []row{
		{"new", "New", []cell{{0, run(1, "window")}, {0, run(1, "window")}}}, {"old", "Old", []cell{{0, run(1, "lstm")}, {}}},
	}}
	lesson := filepath.Join(t.TempDir(), "lesson.ipynb")
	must(0, ipynb.New(ipynb.Cell{Type: ipynb.Markdown, Source: "[again](00-start-here.ipynb)"}).WriteFile(lesson))
	s := site{
		Site: view.Site{Dir: t.TempDir()}, tables: []Table{table}, presets: preset.List()[:2], lessons: map[string]string{"00-start-here": lesson},
		recorded: figures{
			table.key(0, 0): quoting("quotable"), table.key(0, 1): quoting("licensed"), table.key(1, 0): summarise([]result.Run{{}}, mainScore),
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
	for _, want := range []string{"00-start-here.html", "presets.html", "taggers.html", "taggers-errors.html", "tables/taggers.tex", "index.html"} {
		if !slices.Contains(targets, want) {
			t.Errorf("nothing leads to %s", want)
		}
	}
	if index := read("index.html"); !strings.Contains(index, "<span>biaffine</span>") {
		t.Error("the index does not name what it cannot link")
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
	if rows := gains(runs); len(rows) != 1 || rows[0][1] != "+25.00" {
		t.Errorf("they gain %v", rows)
	}
}
