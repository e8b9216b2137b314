package experiments

import (
	"fmt"

	"github.com/trellis/trellis/lib/study"
)

func beam() study.Table {
	column := englishColumn
	column.PublishedOn = "PTB-SD 3.3.0"
	t := study.Table{
		Name: "beam", Title: "Does a beam help more if the parser was trained for it?", Source: "Andor et al. (2016), whose global parser trained with a beam of 32",
		Varies: "preset loss beam steps vectors", Shares: "batch tags",
		Columns: []study.Column{column},
		Claims: []study.Claim{
			{Text: "global training beats local training, at beam 8", Column: column.Name, Better: "global-8", Worse: "local-8", About: "loss"},
			{Text: "global training beats local training, at beam 32", Column: column.Name, Better: "global-32", Worse: "local-32", About: "loss"},
			{Text: "a beam helps the local model", Column: column.Name, Better: "local-8", Worse: "local-1", About: "beam"},
			{Text: "the network beats sparse features", Column: column.Name, Better: "global-8", Worse: "linear", About: "preset"},
		},
		Notes: []string{
			"The local and the global rows are each one `andor2016` network, trained for the same number of steps and then decoded at every width. " +
				"The global one trains locally at first, with a penalty that draws each state's log Z to 0, and then over a beam of 8. Its gain is that of the two together. The sparse parser trains in the same two phases.",
			punctuationNote, taggerNote, adamNote, parserGloVeNote,
		},
	}
	published := map[string]float64{"local-1": 91.02, "local-32": 91.70, "global-32": 92.79}
	for _, training := range []struct {
		name, label string
		trial       study.Trial
	}{{"local", "Local", localActions}, {"global", "Global", globalActions}} {
		for width := 1; width <= 32; width *= 2 {
			name := fmt.Sprint(training.name, "-", width)
			cell := study.Cell{Published: published[name], Trial: training.trial}
			if width != 8 { // 8 is the preset's own.
				cell.Trial = cell.Then(fmt.Sprint("beam=", width))
			}
			t.Rows = append(t.Rows, study.Row{Name: name, Label: fmt.Sprintf("%s, beam %d", training.label, width), Cells: []study.Cell{cell}})
		}
	}
	t.Rows = append(t.Rows, study.Row{Name: "linear", Label: "Sparse features, global, beam 8", Cells: []study.Cell{{Trial: study.Run(3, "linear-beam")}}})
	return t
}
