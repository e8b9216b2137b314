package experiments

func ner() Table {
	const glove = "vectors=glove"
	entry := func(name, label string, published float64, ours trial) row {
		return row{name, label, []cell{{published, ours}}}
	}
	return Table{
		Name: "ner", Title: "What does a named-entity tagger need?", source: "Lample et al. (2016), as quoted in Durrett's lecture",
		columns: []column{entityColumn},
		rows: []row{
			entry("collobert", "Collobert et al. (2011)*", 89.59, run(3, "window", bestCollobert, "features=caps,gazetteer")),
			entry("lin", "Lin and Wu (2009)", 83.78, trial{}),
			entry("lin-clusters", "Lin and Wu (2009)*", 90.90, trial{}),
			entry("huang", "Huang et al. (2015)*", 90.10, run(1, "huang2015", glove)),
			entry("passos", "Passos et al. (2014)", 90.05, trial{}),
			entry("passos-lexicons", "Passos et al. (2014)*", 90.90, trial{}),
			entry("luo", "Luo et al. (2015)* + gaz", 89.9, trial{}),
			entry("luo-linking", "Luo et al. (2015)* + gaz + linking", 91.2, trial{}),
			entry("chiu", "Chiu and Nichols (2015)", 90.69, run(1, "chiu2016", glove)),
			entry("chiu-lexicons", "Chiu and Nichols (2015)*", 90.77, run(1, "chiu2016", glove, "features=caps,gazetteer")),
			entry("lample-no-characters", "LSTM-CRF (no char)", 90.20, run(1, "lample2016", glove, "characters=none")),
			entry("lample", "LSTM-CRF", 90.94, run(1, "lample2016", glove)),
			entry("linear-crf", "Linear CRF (not in the lecture)", 0, linearCRF),
		},
		claims: []claim{
			{"characters help the LSTM-CRF", "Entities", "lample", "lample-no-characters"},
			{"lexicons help Chiu and Nichols's model", "Entities", "chiu-lexicons", "chiu"},
			{"the LSTM-CRF beats the window network with gazetteers", "Entities", "lample", "collobert"},
			{"the LSTM-CRF beats the linear CRF", "Entities", "lample", "linear-crf"},
		},
		notes: []string{
			"A star marks a system that used outside labelled data. Lin, Passos and Luo have no preset, and show only their published figures.",
			"GloVe stands in for each paper's own vectors, and US Census and GATE name lists for its gazetteers. GloVe is lower case, so the LSTM-CRF without characters sees no capitals.",
			"Our LSTMs have an uncoupled forget gate, and `chiu2016` joins its two directions before one output layer and matches whole names only.",
			adamNote, gloveNote,
		},
	}
}
