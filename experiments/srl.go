package experiments

func srl() Table {
	return Table{
		Name: "srl", Title: "Who did what to whom?", source: collobertSource,
		columns: []column{roleColumn},
		rows: []row{
			{"linear-crf", "Linear CRF", []cell{{0, linearForRoles}}},
			{"window", "Window, SLL", []cell{{0, run(1, "window", bestCollobert, roleSettings)}}},
			{"sentence-cnn", "Sentence network, SLL", []cell{{74.15, run(1, "sentence-cnn", bestCollobert, roleSettings)}}},
			{"he2017", "Highway LSTM (He et al. 2017)", []cell{{0, run(1, "he2017", "vectors=glove")}}},
		},
		claims: []claim{
			{"the sentence network beats the window", "Roles", "sentence-cnn", "window"},
			{"the highway LSTM beats the sentence network", "Roles", "he2017", "sentence-cnn"},
		},
		notes: []string{
			"Predicates are given, and include nouns and adjectives. `linear-crf` reads gold POS tags; the networks read GloVe.",
			"`he2017` has 4 layers of 128, where the paper has 8 of 300. It also reads capitals and suffixes, writes IOBES in the place of IOB2, and starts from uniform rather than orthonormal weights.",
			adamNote, gloveNote,
		},
	}
}
