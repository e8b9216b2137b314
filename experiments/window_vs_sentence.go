package experiments

import "github.com/trellis/trellis/lib/study"

func windowVsSentence() study.Table {
	window, sentence := study.Run(3, "window", bestCollobert), study.Run(1, "sentence-cnn", bestCollobert)
	t := study.Table{
		Name: "window-vs-sentence", Title: "When does a tagger need to see the whole sentence?", Source: collobertSource,
		Varies: "preset", Shares: "steps batch vectors loss scheme",
		Columns: []study.Column{posColumn, chunkColumn, entityColumn, roleColumn},
		Rows: []study.Row{
			{Name: "window", Label: "Window approach", Cells: []study.Cell{{Published: 97.20, Trial: window}, {Published: 93.63, Trial: window}, {Published: 88.67, Trial: window}, {Trial: study.Run(1, "window", bestCollobert, roleSettings)}}},
			{Name: "sentence", Label: "Sentence approach", Cells: []study.Cell{{Published: 97.12, Trial: sentence}, {Published: 93.37, Trial: sentence}, {Published: 88.78, Trial: sentence}, {Published: 74.15, Trial: study.Run(1, "sentence-cnn", bestCollobert, roleSettings)}}},
		},
		Notes: []string{
			"Both rows are NN+SLL+LM2, with GloVe standing in for LM2. The lecture finds them level, except on roles.",
			"Our sentence network's filters start out favouring near words, which the paper's do not.",
			adamNote, gloveNote,
		},
	}
	for _, c := range t.Columns {
		t.Claims = append(t.Claims, study.Claim{Text: "the sentence approach beats the window", Column: c.Name, Better: "sentence", Worse: "window", About: "preset"})
	}
	return t
}
