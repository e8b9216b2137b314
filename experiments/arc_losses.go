package experiments

// smallBiaffine is the network that every row of arc-losses has.
const smallBiaffine = "hidden=125 top=100 steps=2500"

func arcLosses() Table {
	t := Table{
		Name: "arc-losses", Title: "What do a parser's loss and its decoder each bring?", source: "the lectures describe these losses, but give no figures for them",
		columns: []column{treebank("English", "ewt"), treebank("Old Italian", "it-old")},
		notes: []string{
			"Every row is a small `biaffine` network. The rows of one loss are one model, trained over all trees and then decoded in three ways. " +
				"The projective CRFs train on lifted trees. The hinge runs take their first 30% of steps under the local loss.",
			"A third of the trees of `it-old` are not projective, against 2% of `ewt`'s. Greedy heads are scored as they are, and each such run's notes say how often they are no tree.",
			"The English parsers read GloVe.", punctuationNote, taggerNote, gloveNote,
		},
	}
	add := func(name, label, settings, decoding string) {
		r := row{name, label, []cell{{0, run(1, "biaffine", smallBiaffine, settings, englishVectors)}, {0, run(1, "biaffine", smallBiaffine, settings)}}}
		for c := 0; c < len(r.cells) && decoding != ""; c++ {
			r.cells[c].trial = r.cells[c].then(decoding)
		}
		t.rows = append(t.rows, r)
	}
	for _, loss := range []struct{ name, label, setting string }{{"local", "Local", "loss=wll"}, {"hinge", "Hinge", "loss=hinge"}, {"crf", "CRF", "loss=sll"}} {
		add(loss.name+"-greedy", loss.label+", greedy", loss.setting, "decoder=greedy")
		add(loss.name+"-eisner", loss.label+", Eisner", loss.setting, "decoder=eisner")
		add(loss.name+"-mst", loss.label+", MST", loss.setting, "")
	}
	add("projective-crf", "Projective CRF", "loss=sll decoder=eisner", "")
	add("sibling-crf", "Projective CRF with siblings", "loss=sll decoder=eisner order=2", "")
	for _, c := range t.columns {
		t.claims = append(t.claims,
			claim{"MST beats greedy heads", c.name, "local-mst", "local-greedy"},
			claim{"MST beats Eisner", c.name, "local-mst", "local-eisner"},
			claim{"the CRF beats the local loss", c.name, "crf-mst", "local-mst"},
			claim{"the CRF beats the hinge loss", c.name, "crf-mst", "hinge-mst"},
			claim{"siblings help", c.name, "sibling-crf", "projective-crf"})
	}
	return t
}
