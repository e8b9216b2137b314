package experiments

import "github.com/trellis/trellis/lib/study"

func srl() study.Table {
	return study.Table{
		Name: "srl", Title: "Who did what to whom?", Source: collobertSource,
		Varies: "preset steps scheme", Shares: "batch vectors",
		Columns: []study.Column{roleColumn},
		Rows: []study.Row{
			{Name: "linear-crf", Label: "Linear CRF", Cells: []study.Cell{{Trial: linearForRoles, Apart: study.GoldTags}}},
			{Name: "window", Label: "Window, SLL", Cells: []study.Cell{{Trial: study.Run(3, "window", forRoles(bestCollobert))}}},
			{Name: "sentence-cnn", Label: "Sentence network, SLL", Cells: []study.Cell{{Published: 74.15, Trial: study.Run(3, "sentence-cnn", forRoles(bestCollobert))}}},
			{Name: "he2017", Label: "Highway LSTM (He et al. 2017)", Cells: []study.Cell{{Trial: study.Run(1, "he2017", roleGloVe)}}},
		},
		Claims: []study.Claim{
			{Text: "the sentence network beats the window", Column: "Roles", Better: "sentence-cnn", Worse: "window", About: "preset"},
			{Text: "the highway LSTM beats the sentence network", Column: "Roles", Better: "he2017", Worse: "sentence-cnn", About: "preset"},
		},
		Notes: []string{
			"Predicates are given, and include nouns and adjectives. `linear-crf` reads gold POS tags; the networks read GloVe.",
			"`he2017` has 4 layers of 128, where the paper has 8 of 300. It also reads capitals and suffixes, writes IOBES in the place of IOB2, and starts from uniform rather than orthonormal weights.",
			adamNote, commonGloVeNote, roleGloVeNote,
		},
	}
}
