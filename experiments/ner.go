package experiments

import "github.com/trellis/trellis/lib/study"

func ner() study.Table {
	entry := func(name, label string, published float64, ours study.Trial) study.Row {
		return study.Row{Name: name, Label: label, Cells: []study.Cell{{Published: published, Trial: ours}}}
	}
	return study.Table{
		Name: "ner", Title: "What does a named-entity tagger need?", Source: "Lample et al. (2016), as quoted in Durrett's lecture",
		Varies: "preset clusters infusion linking characters features steps hidden vectors", Shares: "batch loss",
		Columns: []study.Column{entityColumn},
		Rows: []study.Row{
			entry("collobert", "Collobert et al. (2011)*", 89.59, study.Run(3, "window", bestCollobert, "features=caps,gazetteer")),
			entry("lin", "Lin and Wu (2009)", 83.78, study.Run(3, "lin2009", "clusters=none")),
			entry("lin-clusters", "Lin and Wu (2009)*", 90.90, study.Run(3, "lin2009")),
			entry("huang", "Huang et al. (2015)*", 90.10, study.Run(1, "huang2015", commonGloVe)),
			entry("passos", "Passos et al. (2014)", 90.05, study.Run(3, "passos2014", "infusion=false")),
			entry("passos-lexicons", "Passos et al. (2014)*", 90.90, study.Run(3, "passos2014")),
			entry("luo", "Luo et al. (2015)* + gaz", 89.9, study.Run(3, "luo2015", "linking=false")),
			entry("luo-linking", "Luo et al. (2015)* + gaz + linking", 91.2, study.Run(3, "luo2015")),
			entry("chiu", "Chiu and Nichols (2015)", 90.69, study.Run(3, "chiu2016", commonGloVe)),
			entry("chiu-lexicons", "Chiu and Nichols (2015)*", 90.77, study.Run(3, "chiu2016", commonGloVe, "features=caps,gazetteer")),
			entry("lample-no-characters", "LSTM-CRF (no char)", 90.20, study.Run(3, "lample2016", commonGloVe, "characters=none")),
			entry("lample", "LSTM-CRF", 90.94, study.Run(3, "lample2016", commonGloVe)),
			entry("linear-crf", "Linear CRF (not in the lecture)", 0, linearCRF),
		},
		Claims: []study.Claim{
			{Text: "phrase clusters help Lin and Wu's CRF", Column: "Entities", Better: "lin-clusters", Worse: "lin", About: "clusters"},
			{Text: "lexicon infusion helps Passos's vectors", Column: "Entities", Better: "passos-lexicons", Worse: "passos", About: "infusion"},
			{Text: "linking helps Luo's model", Column: "Entities", Better: "luo-linking", Worse: "luo", About: "linking"},
			{Text: "characters help the LSTM-CRF", Column: "Entities", Better: "lample", Worse: "lample-no-characters", About: "characters"},
			{Text: "lexicons help Chiu and Nichols's model", Column: "Entities", Better: "chiu-lexicons", Worse: "chiu", About: "features"},
			{Text: "the LSTM-CRF beats the window network with gazetteers", Column: "Entities", Better: "lample", Worse: "collobert", About: "preset"},
			{Text: "the LSTM-CRF beats the linear CRF", Column: "Entities", Better: "lample", Worse: "linear-crf", About: "preset"},
		},
		Notes: []string{
			"A star marks a system that used outside labelled data.",
			"Our two rows for each of Lin, Passos and Luo differ in one setting: `clusters`, `infusion` and `linking`. So both of ours for Passos read gazetteers, though only one published row has a star.",
			"1.5 million tokens of Wikipedia and Wikinews stand in for the text that Lin's clusters and Passos's vectors are learned from; Lin and Wu had 700 billion. Phrases are chosen by mutual information, in the place of Lin's query logs.",
			"US Census and GATE name lists stand in for every gazetteer and lexicon, and for Luo's knowledge base. They have no descriptions or link counts, and the corpus has no gold links, so `luo2015` learns to link from the entity types alone.",
			"Every model of ours reads one sentence at a time, so none has features from the rest of a document. The three sparse systems use the templates of `linear-crf`, and are in part our reading of their papers: docs/taggers.md says where.",
			"GloVe stands in for each neural system's own vectors. It is lower case, so the LSTM-CRF without characters sees no capitals.",
			"Our LSTMs have an uncoupled forget gate, and `chiu2016` joins its two directions before one output layer and matches whole names only.",
			adamNote, commonGloVeNote,
		},
	}
}
