package study

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/result"
)

// against is a table that claims that its first row beats each other one.
func against(task corpus.Task, varies, about string, cells ...Cell) Table {
	t := Table{Name: "t", Varies: varies, Shares: "batch", Columns: []Column{{Name: "c", Corpus: "toy", Task: task}}}
	for i, cell := range cells {
		t.Rows = append(t.Rows, Row{Name: fmt.Sprint(i), Cells: []Cell{cell}})
		if i > 0 {
			t.Claims = append(t.Claims, Claim{Column: "c", Better: "0", Worse: fmt.Sprint(i), About: about})
		}
	}
	return t
}

func TestCheckFindsEachKindOfUnfairness(t *testing.T) {
	cell := func(preset, settings string) Cell { return Cell{Trial: Run(1, preset, settings)} }
	sll := cell("window", "loss=sll")
	local := cell("window", "constrained=false")
	longer := cell("window", "steps=9")
	longer.Apart = "fewer steps"
	for want, tables := range map[string][]Table{
		"<nil>": {
			against(corpus.Chunk, "loss constrained", "loss", sll, local, cell("window", "")),
			against(corpus.POS, "loss", "loss", sll, local),
			against(corpus.Chunk, "loss", "loss", sll, longer, cell("window", "")),
		},
		"differ in steps":     {against(corpus.Chunk, "loss", "loss", sll, cell("window", "steps=9")), against(corpus.Chunk, "preset", "preset", sll, cell("bilstm", ""))},
		"differ in batch":     {against(corpus.Chunk, "loss batch", "loss", sll, cell("window", "batch=9"))},
		"differ in tags":      {against(corpus.Dependency, "tags", "tags", cell("biaffine", ""), cell("biaffine", "tags=gold"))},
		"is about no setting": {against(corpus.Chunk, "loss", "hidden", sll, cell("window", ""))},
		"compares its presets fairly": {
			against(corpus.Chunk, "loss constrained", "loss", sll, local),
			against(corpus.Chunk, "loss", "loss", sll, longer),
			against(corpus.Dependency, "loss decoder", "loss", cell("biaffine", "loss=sll"), cell("biaffine", "then decoder=greedy")),
			against(corpus.Constituency, "preset best-tree", "preset loss", cell("span-crf", ""), cell("local-span", "")),
		},
	} {
		for i, table := range tables {
			if got := fmt.Sprint(table.Check()); !strings.Contains(got, want) {
				t.Errorf("table %d: got %s, want %s", i, got, want)
			}
		}
	}
}

func TestAnExperimentsPresetsShowTheirUnequalBudgets(t *testing.T) {
	table := must(Experiment{Presets: []string{"window", "bilstm"}, Settings: []string{"vectors=my file.txt"}}.Table(data.Must("toy")))
	if _, got, err := table.confounds(table.Claims[0], model.Standard); !slices.Equal(got, []string{"steps=4500 against 5000"}) {
		t.Errorf("got %q, and %v", got, err)
	}
}

func figureOf(scores ...float64) *result.Figure {
	var runs []result.Run
	for _, score := range scores {
		runs = append(runs, result.Run{Test: metric.Scores{Measure: metric.F1, F1: score}})
	}
	return result.FigureOf(runs...)
}

func TestANewFigureIsCheckedAgainstTheRecordedSeeds(t *testing.T) {
	recorded := figureOf(89, 90, 91)
	const margin = 4.302653 * 1.154701 // t with 2 degrees of freedom, and √(1/3 + 1)
	for yours, want := range map[float64]Outcome{94.9: Within, 95: Above, 85.1: Within, 85: Below} {
		c := CheckOf(recorded, figureOf(yours))
		if c.Outcome != want || math.Abs(c.High-90-margin) > 1e-4 || (Checks{c}.Err() == nil) != (want == Within) {
			t.Errorf("got %+v, want %s", c, want)
		}
	}
	if c := CheckOf(figureOf(90), figureOf(50)); c.Outcome != NoSpread || (Checks{c}).Err() != nil {
		t.Errorf("with one recorded seed, got %+v", c)
	}
}

func TestRecordingReplacesOnlyAFigureWithTooFewSeeds(t *testing.T) {
	table := against(corpus.Chunk, "", "", Cell{Trial: Run(1, "window")}, Cell{Trial: Run(1, "bilstm")})
	recorded := Figures{table.Key(0, 0): figureOf(1), table.Key(1, 0): figureOf(1, 2, 3)}
	for seeds, want := range map[int]string{0: "1 true, 3 true", 3: "3 false, 3 true"} {
		cells := (&Runner{Profile: model.Standard, Record: "reports", Seeds: seeds}).cells(table, recorded)
		if got := fmt.Sprintf("%d %v, %d %v", cells[0].seeds, cells[0].skipped, cells[1].seeds, cells[1].skipped); got != want {
			t.Errorf("with %d seeds asked for, the seeds and whether each is skipped are %s", seeds, got)
		}
	}
}
