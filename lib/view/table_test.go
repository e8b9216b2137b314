package view_test

import (
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/view"
)

// oneColumn has a row, named a, b and so on, for each cell.
func oneColumn(cells ...result.Cell) result.Table {
	t := result.Table{Columns: []result.Column{{Name: "Chunks", Measure: "F1"}}}
	for i, c := range cells {
		t.Rows = append(t.Rows, result.Row{Name: string(rune('a' + i)), Cells: []result.Cell{c}})
	}
	return t
}

func scoring(f1 float64) *result.Figure { return result.FigureOf(sampleRun("window", f1, 1)) }

func TestARowThatIsSetApartIsNeverTheBest(t *testing.T) {
	table := oneColumn(result.Cell{Recorded: scoring(90)}, result.Cell{Recorded: scoring(91)}, result.Cell{Recorded: scoring(95), Apart: "gold tags"})
	wantIn(t, written(t, table, "md"), "| b | **91.00** |", "| c (not ranked: gold tags) | 95.00 |")
}

func TestTimesComeFromOneMachine(t *testing.T) {
	elsewhere := scoring(92)
	elsewhere.Runs[0].Hardware = "A slower one"
	elsewhere.Runs[0].Settings = []result.Setting{{Key: "steps", Value: "4500"}}
	unmeasured := scoring(88)
	unmeasured.Runs[0].Threads = 1
	table := oneColumn(result.Cell{Recorded: elsewhere}, result.Cell{Recorded: unmeasured}, result.Cell{Recorded: scoring(90)}, result.Cell{Recorded: scoring(91)})
	wantIn(t, written(t, table, "md"), "| 1 | 4,500 | 6 | – |", "| b | 88.00 | 1 | – | 6 | – |", "| 60 s |", "| 80 s |", "only for runs on A processor")
}

func TestHowItWasRunGivesTheChangesAndTheCommand(t *testing.T) {
	plan := &result.Plan{Preset: "window", Changes: []string{"loss=sll"}, Decoding: []string{"beam=2"}, Command: "trellis table x --run"}
	text := view.Table(oneColumn(result.Cell{Recorded: scoring(90), Plan: plan}, result.Cell{Plan: plan})).String()
	wantIn(t, text, "The preset window with loss=sll, then decoded with beam=2", "trellis table x --run --profile quick", "– not recorded")
	if strings.Contains(text, "hidden=100") {
		t.Errorf("it lists the preset's own settings: %s", text)
	}
}

func TestBothTreesOfAMistakeAreNamedAndMarked(t *testing.T) {
	tree := func(label string) corpus.Sentence {
		return corpus.Sentence{Tree: &corpus.Tree{Label: label, Children: []*corpus.Tree{{Label: "N", Word: "men"}}}}
	}
	v := view.Mistakes(result.Run{Task: corpus.Constituency, Mistakes: []result.Mistake{{Gold: tree("NP"), Predicted: tree("S")}}})
	wantIn(t, v.String(), "Predicted: ✗ marks a wrong phrase. Tree: (✗ S", "Gold: ✗ marks a missed phrase. Tree: (✗ NP")
}

func TestAClaimSaysWhatElseDiffers(t *testing.T) {
	table := oneColumn(result.Cell{Recorded: scoring(90)})
	table.Varies = []string{"loss"}
	table.Columns[0].Shared = []result.Setting{{Key: "batch", Value: "768"}}
	table.Claims = []result.Claim{{Text: "it wins", Published: new(1.2), Confounds: []string{"steps=6000 against 3000"}}}
	table.Untested = []string{"it wins at equal steps"}
	for _, format := range []string{"text", "md", "tex", "html"} {
		wantIn(t, written(t, table, format), "also differs: steps=6000 against 3000", "1.20", "not yet recorded: it wins at equal steps", "batch=768", "vary in")
	}
}
