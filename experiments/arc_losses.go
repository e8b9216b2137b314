package experiments

import "github.com/trellis/trellis/lib/study"

func arcLosses() study.Table {
	t := study.Table{
		Name: "arc-losses", Title: "What do a parser's loss and its decoder each bring?", Source: "the lectures describe these losses, but give no figures for them",
		Varies: "loss decoder order min-risk", Shares: "steps batch vectors tags hidden layers",
		Columns: []study.Column{englishColumn, treebank("Old Italian", "it-old")},
		Notes: []string{
			"Every row is a small `biaffine` network. The rows of one loss are one model, trained over all trees and then decoded in several ways. Eisner and MST give the most probable tree, and minimum risk that with the most heads expected to be right. " +
				"The projective CRFs train on lifted trees. The hinge runs take their first 30% of steps under the local loss.",
			"The small `it-old` gets half the steps. A third of its trees are not projective, against 2% of `ewt`'s. Greedy heads are scored as they are, and each such run's notes say how often they are no tree.",
			punctuationNote, taggerNote, parserGloVeNote,
		},
	}
	add := func(name, label string, seeds int, settings, decoding string) {
		network := smallBiaffine + " " + settings
		r := study.Row{Name: name, Label: label, Cells: []study.Cell{{Trial: english(seeds, "biaffine", network)}, {Trial: study.Run(seeds, "biaffine", network, "steps=1500")}}}
		for c := 0; c < len(r.Cells) && decoding != ""; c++ {
			r.Cells[c].Trial = r.Cells[c].Then(decoding)
		}
		t.Rows = append(t.Rows, r)
	}
	for _, loss := range []struct {
		name, label, setting string
		seeds                int
	}{{"local", "Local", "", 3}, {"hinge", "Hinge", "loss=hinge", 1}, {"crf", "CRF", "loss=sll", 3}} {
		add(loss.name+"-greedy", loss.label+", greedy", loss.seeds, loss.setting, "decoder=greedy")
		add(loss.name+"-eisner", loss.label+", Eisner", loss.seeds, loss.setting, "decoder=eisner")
		add(loss.name+"-mst", loss.label+", MST", loss.seeds, loss.setting, "")
		if loss.name != "hinge" {
			add(loss.name+"-risk", loss.label+", minimum risk", loss.seeds, loss.setting, minRisk)
		}
	}
	add("projective-crf", "Projective CRF", 1, "loss=sll decoder=eisner", "")
	add("sibling-crf", "Projective CRF with siblings", 1, "loss=sll decoder=eisner order=2", "")
	for _, c := range t.Columns {
		t.Claims = append(t.Claims,
			study.Claim{Text: "MST beats greedy heads", Column: c.Name, Better: "local-mst", Worse: "local-greedy", About: "decoder"},
			study.Claim{Text: "MST beats Eisner", Column: c.Name, Better: "local-mst", Worse: "local-eisner", About: "decoder"},
			study.Claim{Text: "the CRF beats the local loss", Column: c.Name, Better: "crf-mst", Worse: "local-mst", About: "loss"},
			study.Claim{Text: "the CRF beats the local loss, by minimum risk", Column: c.Name, Better: "crf-risk", Worse: "local-risk", About: "loss"},
			study.Claim{Text: "the CRF beats the hinge loss", Column: c.Name, Better: "crf-mst", Worse: "hinge-mst", About: "loss"},
			study.Claim{Text: "siblings help", Column: c.Name, Better: "sibling-crf", Worse: "projective-crf", About: "order"})
	}
	return t
}
