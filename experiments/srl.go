package experiments

import "github.com/trellis/trellis/lib/study"

func srl() study.Table {
	large := study.Run(1, "he2017", "loss=sll", commonGloVe, "hidden=160 dropout=0.2 input-dropout=0.3 steps=27000")
	return study.Table{
		Name: "srl", Title: "Who did what to whom?", Source: collobertSource,
		Varies: "preset scheme vector-length", Shares: "steps batch vectors loss",
		Columns: []study.Column{roleColumn},
		Rows: []study.Row{
			{Name: "linear-crf", Label: "Linear CRF", Cells: []study.Cell{{Trial: linearForRoles, Apart: study.GoldTags}}},
			{Name: "window", Label: "Window, SLL", Cells: []study.Cell{{Trial: runOn(roleColumn, 3, "window", bestCollobert)}}},
			{Name: "sentence-cnn", Label: "Sentence network, SLL", Cells: []study.Cell{{Published: 74.15, Trial: runOn(roleColumn, 3, "sentence-cnn", bestCollobert)}}},
			{Name: "he2017", Label: "Highway LSTM (He et al. 2017), SLL, 2 layers", Cells: []study.Cell{{Trial: study.Run(3, "he2017", "layers=2 steps=5000 loss=sll", commonGloVe)}}},
			{Name: "he2017-large", Label: "Highway LSTM, SLL, 4 layers", Cells: []study.Cell{{Trial: large, Apart: largerBudget}}},
		},
		Claims: []study.Claim{
			{Text: "the sentence network beats the window", Column: "Roles", Better: "sentence-cnn", Worse: "window", About: "preset"},
			{Text: "the highway LSTM beats the sentence network", Column: "Roles", Better: "he2017", Worse: "sentence-cnn", About: "preset"},
		},
		Notes: []string{
			"Predicates are given, and include nouns and adjectives. `linear-crf` reads gold POS tags, and takes eight epochs; the networks read GloVe.",
			"The highway LSTMs have 2 layers of 128 and 4 of 160, where the paper has 8 of 300 and trains under WLL. Ours also read capitals and suffixes, write IOBES in the place of IOB2, and start from uniform rather than orthonormal weights.",
			adamNote, commonGloVeNote, roleGloVeNote,
		},
	}
}
