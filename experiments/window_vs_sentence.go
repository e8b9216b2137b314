package experiments

import "github.com/trellis/trellis/lib/study"

func windowVsSentence() study.Table {
	row := func(name, label, preset string, published [4]float64) study.Row {
		r := study.Row{Name: name, Label: label}
		for c, column := range collobertColumns {
			r.Cells = append(r.Cells, study.Cell{Published: published[c], Trial: runOn(column, 3, preset, bestCollobert)})
		}
		return r
	}
	t := study.Table{
		Name: "window-vs-sentence", Title: "When does a tagger need to see the whole sentence?", Source: collobertSource,
		Varies: "preset", Shares: "steps batch vectors loss scheme",
		Columns: collobertColumns,
		Rows: []study.Row{
			row("window", "Window approach", "window", [4]float64{97.20, 93.63, 88.67, 0}),
			row("sentence", "Sentence approach", "sentence-cnn", [4]float64{97.12, 93.37, 88.78, 74.15}),
		},
		Notes: []string{
			"Both rows are NN+SLL+LM2, with GloVe standing in for LM2. The lecture finds them level, except on roles.",
			"Our sentence network's filters start out favouring near words, which the paper's do not.",
			adamNote, commonGloVeNote, roleGloVeNote,
		},
	}
	for _, c := range t.Columns {
		t.Claims = append(t.Claims, study.Claim{Text: "the sentence approach beats the window", Column: c.Name, Better: "sentence", Worse: "window", About: "preset"})
	}
	return t
}
