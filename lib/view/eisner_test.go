package view_test

import (
	"math"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/view"
)

// eisnerTables are the chart of two words whose arcs score: root → 1: 1, root → 2: 5, 1 → 2: 2, and 2 → 1: 3.
func eisnerTables() (complete, incomplete [][]view.EisnerItem) {
	never := view.EisnerItem{Score: math.Inf(-1)}
	complete = [][]view.EisnerItem{
		{{}, {Score: 1, Split: 1}, {Score: 8, Split: 2}},
		{never, {}, {Score: 2, Split: 2}},
		{never, {Score: 3, Split: 1}, {}},
	}
	incomplete = [][]view.EisnerItem{
		{never, {Score: 1}, {Score: 8}},
		{never, never, {Score: 2, Split: 1}},
		{never, {Score: 3, Split: 1}, never},
	}
	return complete, incomplete
}

func TestEisnerShowsTheStepsOfTheBestTree(t *testing.T) {
	complete, incomplete := eisnerTables()
	picture := view.Eisner([]string{"<s>", "hunt"}, complete, incomplete)
	wantLabels(t, picture, "width 2", "0 to 2", "1 <s>", "2", "3 = 0 + 0 + 3 (hunt → <s>)", "3 = 3 + 0", "8 = 0 + 3 + 5 (ROOT → hunt)", "8 = 8 + 0")
	wantIn(t, picture.String(), "with the arcs hunt → <s>, ROOT → hunt]")
	if markup, _ := picture.HTML(); strings.Contains(string(markup), "<s>") {
		t.Error("a word became markup")
	}
}

func TestEisnerSaysWhatIsWrongWithAChart(t *testing.T) {
	words := []string{"owls", "hunt"}
	for want, spoil := range map[string]func(complete, incomplete [][]view.EisnerItem){
		"2 words need tables of 3 rows and 3 columns": func(c, _ [][]view.EisnerItem) { c[1] = nil },
		": complete[0][2] cannot be split at 0":       func(c, _ [][]view.EisnerItem) { c[0][2].Split = 0 },
		"incomplete[2][1] cannot be split at 2":       func(_, i [][]view.EisnerItem) { i[2][1].Split = 2 },
		"incomplete[0][2] cannot be split at -1":      func(_, i [][]view.EisnerItem) { i[0][2].Split = -1 },
		"needs incomplete[0][2], whose score is NaN":  func(_, i [][]view.EisnerItem) { i[0][2].Score = math.NaN() },
	} {
		complete, incomplete := eisnerTables()
		spoil(complete, incomplete)
		wantIn(t, view.Eisner(words, complete, incomplete).String(), want)
	}
	wantIn(t, view.Eisner(nil, nil, nil).String(), "no words")
}
