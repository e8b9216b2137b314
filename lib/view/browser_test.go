//go:build integration

package view_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trellis/trellis/internal/browser"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/transition"
	"github.com/trellis/trellis/lib/view"
)

func check(t *testing.T, name string, page view.Page) *browser.Tab {
	t.Helper()
	var html strings.Builder
	if err := page.WriteHTML(t.Context(), &html); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), name+".html")
	if err := os.WriteFile(path, []byte(html.String()), 0o644); err != nil {
		t.Fatal(err)
	}
	return browser.Check(t, path)
}

func TestAReportDrawsItsChartsOffline(t *testing.T) {
	tab := check(t, "report", view.Page{
		Title: "Does scoring whole sentences help?", Intro: "Two networks, each trained with both losses. `make run` writes this page.",
		Sections: []view.Section{
			{Title: "Scores", Text: "These figures are made up.", Views: []view.View{view.Compare(sampleRuns()...)}},
			{Title: "The trellis", Views: []view.View{view.Trellis(sampleTagging())}},
			{Title: "Transitions", Views: []view.View{view.Transitions(sampleTransitions())}},
			{Title: "Where the losses differ", Views: []view.View{view.Contrasts([]result.Contrast{sampleContrast()})}},
		},
	})
	if got := tab.Charts(); got != 3 {
		t.Errorf("%d charts are drawn, want 3", got)
	}
}

func TestATableDrawsAChartAColumn(t *testing.T) {
	tab := check(t, "table", view.Page{Title: "A table", Sections: []view.Section{{Views: []view.View{
		view.Table(sampleTable()),
		view.Bars("Tokens a second", []string{"window", "bilstm"},
			view.Series{Name: "ours", Values: []float64{91000, 31000}}, view.Series{Name: "theirs", Values: []float64{52000, 15000}}),
		view.Heat("Emissions", []string{"fish", "can", "swim"}, []string{"N", "V"}, [][]float64{{2, 0.5}, {-1, 1.25}, {0, 2}}),
	}}}})
	if got := tab.Charts(); got != 3 {
		t.Errorf("%d charts are drawn, want 3", got)
	}
}

func TestStructuresAreDrawnWithoutAScript(t *testing.T) {
	var sections []view.Section
	for _, sentence := range []string{"I saw the man with a telescope", "我 看见 那个 男人 拿着 一架 天文望远镜"} {
		words := strings.Fields(sentence)
		d := sampleDependencies(words...)
		sections = append(sections, view.Section{Title: sentence, Views: []view.View{
			view.Arcs(d), view.ArcMarginals(d), view.Tree(sampleConstituents(words...)), view.CKY(sampleChart(words...)),
		}})
	}
	gold := corpus.Sentence{Words: strings.Fields("He does it"), Heads: []int{2, 0, 2}, Relations: strings.Fields("nsubj root obj")}
	parser := transition.NewArcStandard(transition.RelationsOf([]corpus.Sentence{gold}))
	actions, err := parser.Oracle(gold)
	if err != nil {
		t.Fatal(err)
	}
	steps, err := result.DerivationOf(parser, gold.Words, actions)
	if err != nil {
		t.Fatal(err)
	}
	sections = append(sections, view.Section{Title: "Search", Views: []view.View{view.Steps(steps), view.Beam(sampleBeam())}})
	tab := check(t, "structures", view.Page{Title: "Structures", Sections: sections})
	if scripts := browser.Eval[int](tab, "document.scripts.length"); scripts != 1 {
		t.Errorf("a page without charts has %d scripts, and needs only the one that marks what scrolls", scripts)
	}
}

func TestAwkwardWordsStayTextInABrowser(t *testing.T) {
	var views []view.View
	for _, word := range awkwardWords {
		views = append(views, everyViewOf(word)...)
	}
	all := strings.Join(awkwardWords, " ")
	tab := check(t, "awkward", view.Page{Title: all, Intro: all, Sections: []view.Section{{Title: all, Text: all, Views: views}}})

	// A tooltip is the one place where ECharts writes HTML.
	tooltips := browser.Eval[string](tab, `(async () => {
		let text = "";
		for (const live of document.querySelectorAll(".trellis-live")) {
			echarts.getInstanceByDom(live).dispatchAction({type: "showTip", seriesIndex: 0, dataIndex: 0});
			await new Promise(done => setTimeout(done));
			text += live.lastChild.textContent;
		}
		return text;
	})()`)
	for _, word := range awkwardWords {
		if !strings.Contains(tab.Text(), word) || !strings.Contains(tooltips, word) {
			t.Errorf("%q is not text both on the page and in a tooltip", word)
		}
	}
	if made := browser.Eval[int](tab, `document.querySelectorAll("s").length`); made != 0 {
		t.Errorf("the word <s> became %d elements", made)
	}
	if problems := tab.Problems(); len(problems) > 0 {
		t.Error(problems)
	}
}

func TestWhatScrollsOnAPhoneSaysSo(t *testing.T) {
	wide := view.Grid(nil, [][]string{strings.Fields(strings.Repeat("1234567 ", 10))})
	tab := check(t, "scrolling", view.Page{Title: "Scrolling", Sections: []view.Section{{Views: []view.View{wide, view.Grid(nil, [][]string{{"1"}})}}}})
	const hinted = `new Promise(done => {
		document.body.style.width = "%dpx";
		const count = () => done([...document.querySelectorAll(".trellis-scroll")].filter(box => getComputedStyle(box, "::before").content.includes("Scroll")).length);
		requestAnimationFrame(() => requestAnimationFrame(() => requestAnimationFrame(count)));
	})`
	for width, want := range map[int]int{360: 1, 940: 0} {
		if got := browser.Eval[int](tab, fmt.Sprintf(hinted, width)); got != want {
			t.Errorf("at %d pixels, %d tables say that they scroll", width, got)
		}
	}
}
