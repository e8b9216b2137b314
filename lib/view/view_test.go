package view_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/view"
)

func wantIn(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

func wantLabels(t *testing.T, v view.View, wants ...string) {
	t.Helper()
	got := shown(t, v)[1:]
	for _, want := range wants {
		if !slices.Contains(got, want) {
			t.Errorf("no label %q among %q", want, got)
		}
	}
}

var seven = strings.Fields("I saw the man with a telescope")

func TestBadInputIsAnErrorThatSaysWhy(t *testing.T) {
	ab := []string{"a", "b"}
	crossing := []corpus.Span{span(0, 2, "A"), span(1, 3, "B")}
	for want, v := range map[string]view.View{
		"view.Curves: no runs":         view.Curves(),
		"view.Compare: no runs":        view.Compare(),
		"row 1 has 1 cells, not 2":     view.Grid(ab, [][]string{{"x"}}),
		"has 1 values for 2 labels":    view.Bars("", ab, view.Series{Values: []float64{1}}),
		"has 0 values at 1 places":     view.Lines("", "", view.Series{At: []float64{1}}),
		"values[1] has 1 values":       view.Heat("", ab, ab, [][]float64{{1, 2}, {3}}),
		"Scores has 0 rows, not 2":     view.Transitions(result.Transitions{TagSet: ab}),
		"view.Trellis: no words":       view.Trellis(result.Tagging{}),
		`"b" is not in TagSet`:         view.Trellis(result.Tagging{Words: ab, Tags: ab, TagSet: ab[:1]}),
		"B 1:3 is empty, crosses":      view.Contrasts([]result.Contrast{{Words: seven, Lines: []result.Reading{{Spans: crossing}}}}),
		"A 8:9 is empty, crosses":      view.Contrasts([]result.Contrast{{Words: ab, Lines: []result.Reading{{Spans: []corpus.Span{span(8, 9, "A")}}}}}),
		"has 0 cells for 1 columns":    view.Table(result.Table{Columns: make([]result.Column, 1), Rows: make([]result.Row, 1)}),
		"cannot have the head 3":       view.Arcs(result.Dependencies{Words: ab, Heads: []int{0, 3}}),
		"has 2 values, not 3":          view.ArcMarginals(result.Dependencies{Words: ab, Marginals: [][]float64{{0, 1}, {1, 0}}}),
		"a tree is nil":                view.Tree(result.Constituents{Tree: phrase("S", nil)}),
		"1:3 is not a span of 2 words": view.CKY(result.Chart{Words: ab, Entries: []result.ChartEntry{{Start: 1, End: 3}}}),
		"view.Steps: no steps":         view.Steps(nil),
		"has the parent 1":             view.Beam(result.Beam{{{}}, {{Parent: 1}}}),
	} {
		var page strings.Builder
		err := view.Page{Sections: []view.Section{{Views: []view.View{view.Text("fine"), v}}}}.WriteHTML(t.Context(), &page)
		if err == nil || !strings.Contains(err.Error(), want) || page.Len() > 0 {
			t.Errorf("got the error %v and %d bytes, want %q and none", err, page.Len(), want)
		}
	}
}

func TestASyntheticCorpusIsLabelledWhereverItShows(t *testing.T) {
	run := sampleRun("window WLL", 99, 1)
	run.Corpus, run.Synthetic = "toy", true
	table := sampleTable()
	table.Columns[0].Corpus, table.Columns[0].Synthetic = "toy", true
	var text strings.Builder
	if err := view.WriteComparison(&text, run); err != nil {
		t.Fatal(err)
	}
	for _, got := range []string{
		text.String(), shown(t, view.Curves(run))[0], shown(t, view.Compare(run))[0],
		written(t, table, "text"), written(t, table, "md"), written(t, table, "tex"), written(t, table, "html"),
	} {
		wantIn(t, got, "toy (synthetic)")
	}
}

func TestCompareTakesRunsThatLackThings(t *testing.T) {
	diverged, unscored := sampleRun("a", 90, 1), sampleRun("a", 91, 2)
	diverged.Curve[2].Loss, diverged.Curve[3].Loss = math.NaN(), math.Inf(1)
	diverged.Test, unscored.Test, unscored.Dev = metric.Scores{}, metric.Scores{}, metric.Scores{}
	v := view.Compare(diverged, unscored, result.Run{Dev: metric.Scores{Measure: metric.F1, F1: 80}, Corpus: "conll2000"})
	wantLabels(t, v, "a (seed 1)", "a (seed 2)", "90.40")
	wantIn(t, v.String(), "Dev F1 on conll2000. Dot chart")
	wantIn(t, view.Curves(result.Run{}).String(), "No epoch")
}

func TestTableShowsEachFigureAndItsOrigin(t *testing.T) {
	wantIn(t, strings.Join(strings.Fields(view.Table(sampleTable()).String()), " "),
		"Window, WLL 89.13 89.40 ±0.12 3 6 48 s 89.30 1 6 46 s", "Window, SLL 81.47 – – – –", "uner-ewt, a stand-in",
		"SLL beats WLL with the window network +1.20 +0.90 to +1.50 holds", "Dev is every 20th",
		"Ours, recorded", "Commit: a82febb.")
}

func TestAnUnknownFormatListsTheRightOnes(t *testing.T) {
	err := view.WriteTable(&strings.Builder{}, sampleTable(), "xls")
	wantIn(t, fmt.Sprint(err), `"xls"`, "text, json, csv, md, tex and html")
}

func TestTrellisOfALargeTagSetShowsTheTagsThatMatter(t *testing.T) {
	v := view.Trellis(sampleTagging())
	wantLabels(t, v, "B-VP", "0.35", "B-ADJP", "0.07")
	wantIn(t, v.String(), "Only 5 of the 23 tags", "passes 0.003", "probability 0.58")
	if slices.Contains(shown(t, v), "B-PP") {
		t.Error("a negligible tag has a row")
	}
}

func TestTransitionsCrossOutExactlyTheForbiddenMoves(t *testing.T) {
	labels := shown(t, view.Transitions(result.Transitions{TagSet: []string{"O", "I"}, Scores: [][]float64{{0.5, math.Inf(-1)}, {-1.25, -0.001}}}))
	if got := strings.Join(labels, " "); !strings.Contains(got, "0.50 × -1.25 0.00") {
		t.Errorf("got %q", labels)
	}
}

func TestStructuresMarkWhatDiffersFromGold(t *testing.T) {
	wantLabels(t, view.Arcs(sampleDependencies(seven...)), "✗ nmod 0.61", "obl", "obj 1.00")
	wantLabels(t, view.ArcMarginals(sampleDependencies(seven...)), "ROOT", "0.39", "0.61")
	wantIn(t, view.Tree(sampleConstituents(seven...)).String(), "(✗ NP 0.61 (NP (DT the) (NN man))", "Only gold has [VP saw the man].")
	wantLabels(t, view.Beam(sampleBeam()), "★ SHIFT ✗", "★ LEFT-ARC-nsubj")
}

func TestBeamFollowsParentsBackFromTheBestItem(t *testing.T) {
	wantIn(t, view.Beam(sampleBeam()).String(), "best sequence is SHIFT SHIFT RIGHT-ARC-obj SHIFT]")
}

func TestAFullCellOfAChartKeepsTheBestTreesEntry(t *testing.T) {
	chart := result.Chart{Words: seven[:1]}
	for i, label := range strings.Fields("A B C D E") {
		chart.Entries = append(chart.Entries, result.ChartEntry{End: 1, Label: label, Value: float64(2 + i), Best: label == "A"})
	}
	wantLabels(t, view.CKY(chart), "E 6", "D 5", "C 4", "A 2")
	wantIn(t, view.CKY(chart).String(), "left out: 1 in all")
}

func TestCurvesAreSmallAndTheSameEachTime(t *testing.T) {
	first, err := view.Curves(sampleRuns()[0]).HTML()
	if err != nil {
		t.Fatal(err)
	}
	if second, _ := view.Curves(sampleRuns()[0]).HTML(); first != second || len(first) > 25_000 {
		t.Errorf("drawn twice, they take %d and %d bytes, and are equal: %v", len(first), len(second), first == second)
	}
}
