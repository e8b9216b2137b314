package view_test

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/view"
)

func TestASiteSharesItsScriptAndSavesItsCharts(t *testing.T) {
	site, title := view.Site{Dir: t.TempDir()}, "../"+awkwardWords[0]
	chart := view.Fold("more", view.Lines(title, "x", view.Series{Values: []float64{1, 2}}))
	if err := site.WritePage(t.Context(), "a", view.Page{Sections: []view.Section{{Views: []view.View{chart}}}}); err != nil {
		t.Fatal(err)
	}
	read := func(name string) string {
		content, err := os.ReadFile(filepath.Join(site.Dir, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(content)
	}
	const file = "charts/a-1-script-s-lt.svg"
	page := read("a.html")
	if wantIn(t, page, `src="charts.js"`, `href="`+file+`"`); len(page) > len(read("charts.js"))/10 {
		t.Errorf("the page has %d bytes", len(page))
	}
	var svg struct {
		Title string `xml:"text"`
	}
	if err := xml.Unmarshal([]byte(read(file)), &svg); err != nil || svg.Title != title {
		t.Errorf("the chart has the title %q: %v", svg.Title, err)
	}
}

func TestBackticksInNotesMarkCode(t *testing.T) {
	table := result.Table{Notes: []string{"See `a_b --c`, not *this*."}}
	for format, want := range map[string]string{
		"html": "See <code>a_b --c</code>, not", "text": "See 'a_b --c', not", "md": "See `a_b --c`, not \\*this", "tex": `See \texttt{a\_b -{}-c}, not`,
	} {
		var out strings.Builder
		if err := view.WriteTable(&out, table, format); err != nil {
			t.Fatal(err)
		}
		wantIn(t, out.String(), want)
	}
}

func TestMistakesOfEveryTaskAreMarked(t *testing.T) {
	type s = corpus.Sentence
	words := []string{"old", "men"}
	frame := func(label string) []corpus.Frame {
		return []corpus.Frame{{Predicate: 0, Arguments: []corpus.Span{span(0, 1, "V")}}, {Predicate: 1, Arguments: []corpus.Span{span(0, 1, label), span(1, 2, "V")}}}
	}
	tree := func(label string) *corpus.Tree {
		return &corpus.Tree{Label: label, Children: []*corpus.Tree{{Label: "A", Word: "old"}, {Label: "N", Word: "men"}}}
	}
	for task, c := range map[corpus.Task]struct {
		gold, predicted s
		want            string
	}{
		corpus.POS:          {s{Words: words, POS: []string{"A", "N"}}, s{POS: []string{"N", "N"}}, "✗ 1 mislabelled<"},
		corpus.Chunk:        {s{Words: words, Chunks: []corpus.Span{span(0, 2, "NP")}}, s{Chunks: []corpus.Span{span(1, 2, "NP")}}, "✗ 1 wrong, 1 missed<"},
		corpus.NER:          {s{Words: words, Entities: []corpus.Span{span(0, 2, "ORG")}}, s{}, "✗ 1 missed<"},
		corpus.Segment:      {s{Words: []string{"天文", "台"}}, s{Words: []string{"天文台"}}, "✗ 1 wrong, 2 missed<"},
		corpus.SRL:          {s{Words: words, Frames: frame("ARG0")}, s{Frames: frame("ARG1")}, "✗ ARG1"},
		corpus.Dependency:   {s{Words: words, Heads: []int{2, 0}, Relations: []string{"amod", "root:x"}}, s{Heads: []int{2, 0}, Relations: []string{"det", "root"}}, "1 of 2 words"},
		corpus.Constituency: {s{Words: words, Tree: tree("NP")}, s{Tree: tree("S")}, "Only gold has [NP old men]"},
	} {
		html, err := view.Mistakes(result.Run{Task: task, Mistakes: []result.Mistake{{Gold: c.gold, Predicted: c.predicted}}}).HTML()
		if err != nil || !strings.Contains(string(html), c.want) || strings.Contains(string(html), "all right") {
			t.Errorf("%s: no %q in %s (%v)", task, c.want, html, err)
		}
	}
}
