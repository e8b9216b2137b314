package experiments

import (
	"fmt"

	"github.com/trellis/trellis/lib/study"
)

func beam() study.Table {
	t := study.Table{
		Name: "beam", Title: "Does a beam help more if the parser was trained for it?", Source: "Andor et al. (2016), whose global parser trained with a beam of 32",
		Varies: "preset loss beam steps vectors", Shares: "batch tags",
		Columns: []study.Column{tagColumns[0], tagColumns[1]},
		Notes: []string{
			"The local and the global rows are each one `andor2016` network, trained for the same number of steps and then decoded at every width. " +
				"The global one trains locally at first, and then over a beam of 8. In the recorded runs, unlike yours, that second phase had no dropout on the hidden layers, so they differ in that as well as in the loss.",
			"The networks read GloVe; `linear-beam` has no vectors.", punctuationNote, taggerNote, adamNote, gloveNote,
		},
	}
	t.Columns[0].PublishedOn = "PTB-SD 3.3.0"
	published := map[string]float64{"local-1": 91.02, "local-32": 91.70, "global-32": 92.79}
	for _, training := range []struct{ name, label, settings string }{{"local", "Local", "loss=wll"}, {"global", "Global", ""}} {
		for width := 1; width <= 32; width *= 2 {
			r := underBothTags(fmt.Sprint(training.name, "-", width), fmt.Sprintf("%s, beam %d", training.label, width), "andor2016", training.settings)
			for c := 0; c < len(r.Cells) && width != 8; c++ { // 8 is the preset's own.
				r.Cells[c].Trial = r.Cells[c].Then(fmt.Sprint("beam=", width))
			}
			r.Cells[0].Published = published[r.Name]
			t.Rows = append(t.Rows, r)
		}
	}
	t.Rows = append(t.Rows, study.Row{Name: "linear", Label: "Sparse features, global, beam 8", Cells: []study.Cell{{Trial: study.Run(1, "linear-beam")}, {Trial: study.Run(1, "linear-beam", goldTags)}}})
	for _, c := range t.Columns {
		t.Claims = append(t.Claims,
			study.Claim{Text: "global training beats local training, at beam 8", Column: c.Name, Better: "global-8", Worse: "local-8", About: "loss"},
			study.Claim{Text: "global training beats local training, at beam 32", Column: c.Name, Better: "global-32", Worse: "local-32", About: "loss"},
			study.Claim{Text: "a beam helps the local model", Column: c.Name, Better: "local-8", Worse: "local-1", About: "beam"},
			study.Claim{Text: "the network beats sparse features", Column: c.Name, Better: "global-8", Worse: "linear", About: "preset"})
	}
	return t
}
