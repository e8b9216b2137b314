package experiments

func windowVsSentence() Table {
	window, sentence := run(3, "window", bestCollobert), run(1, "sentence-cnn", bestCollobert)
	t := Table{
		Name: "window-vs-sentence", Title: "When does a tagger need to see the whole sentence?", source: collobertSource,
		columns: []column{posColumn, chunkColumn, entityColumn, roleColumn},
		rows: []row{
			{"window", "Window approach", []cell{{97.20, window}, {93.63, window}, {88.67, window}, {0, run(1, "window", bestCollobert, roleSettings)}}},
			{"sentence", "Sentence approach", []cell{{97.12, sentence}, {93.37, sentence}, {88.78, sentence}, {74.15, run(1, "sentence-cnn", bestCollobert, roleSettings)}}},
		},
		notes: []string{
			"Both rows are NN+SLL+LM2, with GloVe standing in for LM2. The lecture finds them level, except on roles.",
			"Our sentence network's filters start out favouring near words, which the paper's do not.",
			adamNote, gloveNote,
		},
	}
	for _, c := range t.columns {
		t.claims = append(t.claims, claim{"the sentence approach beats the window", c.name, "sentence", "window"})
	}
	return t
}
