package experiments

func jointModelling() Table {
	return Table{
		Name: "joint-modelling", Title: "Do sparse features and a network help each other in one chart?", source: "Durrett and Klein (2015)",
		columns: []column{phrasesColumn},
		rows: []row{
			{"sparse", "Sparse features", []cell{{0, sparseRules}}},
			{"dense", "The network", []cell{{0, run(1, "durrett2015", englishVectors, "sparse=false")}}},
			{"both", "Both", []cell{{91.1, jointRules}}},
		},
		claims: []claim{
			{"both beat sparse features alone", phrasesColumn.name, "both", "sparse"},
			{"both beat the network alone", phrasesColumn.name, "both", "dense"},
		},
		notes: []string{
			evalbNote + " The lecture shows the two halves' figures only as a picture, so we give none for them.",
			"The sparse half is `hall2014`, with its own schedule. The network reads GloVe, which it goes on training, and the tags.",
			taggerNote, pruningNote, gloveNote,
		},
	}
}
