package experiments

import "fmt"

func beam() Table {
	t := Table{
		Name: "beam", Title: "Does a beam help more if the parser was trained for it?", source: "Andor et al. (2016), whose global parser trained with a beam of 32",
		columns: []column{tagColumns[0], tagColumns[1]},
		notes: []string{
			"The local and the global rows are each one `andor2016` network, trained for the same number of steps and then decoded at every width. " +
				"The global one trains locally at first, and then over a beam of 8.",
			"The networks read GloVe; `linear-beam` has no vectors.", punctuationNote, taggerNote, adamNote, gloveNote,
		},
	}
	t.columns[0].publishedOn = "PTB-SD 3.3.0"
	published := map[string]float64{"local-1": 91.02, "local-32": 91.70, "global-32": 92.79}
	for _, training := range []struct{ name, label, settings string }{{"local", "Local", "loss=wll"}, {"global", "Global", ""}} {
		for width := 1; width <= 32; width *= 2 {
			r := underBothTags(fmt.Sprint(training.name, "-", width), fmt.Sprintf("%s, beam %d", training.label, width), "andor2016", training.settings)
			for c := 0; c < len(r.cells) && width != 8; c++ { // 8 is the preset's own.
				r.cells[c].trial = r.cells[c].then(fmt.Sprint("beam=", width))
			}
			r.cells[0].published = published[r.name]
			t.rows = append(t.rows, r)
		}
	}
	t.rows = append(t.rows, row{"linear", "Sparse features, global, beam 8", []cell{{0, run(1, "linear-beam")}, {0, run(1, "linear-beam", goldTags)}}})
	for _, c := range t.columns {
		t.claims = append(t.claims,
			claim{"global training beats local training, at beam 8", c.name, "global-8", "local-8"},
			claim{"a beam helps the local model", c.name, "local-8", "local-1"},
			claim{"the network beats sparse features", c.name, "global-8", "linear"})
	}
	return t
}
