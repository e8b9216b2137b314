package experiments

import "github.com/trellis/trellis/lib/study"

func jointModelling() study.Table {
	return study.Table{
		Name: "joint-modelling", Title: "Do sparse features and a network help each other in one chart?", Source: "Durrett and Klein (2015)",
		Varies: "preset sparse vectors", Shares: "steps batch tags",
		Columns: []study.Column{phrasesColumn},
		Rows: []study.Row{
			{Name: "sparse", Label: "Sparse features", Cells: []study.Cell{{Trial: sparseRules}}},
			{Name: "dense", Label: "The network", Cells: []study.Cell{{Trial: study.Run(3, "durrett2015", commonGloVe, "sparse=false")}}},
			{Name: "both", Label: "Both", Cells: []study.Cell{{Published: 91.1, Trial: jointRules}}},
		},
		Claims: []study.Claim{
			{Text: "both beat sparse features alone", Column: phrasesColumn.Name, Better: "both", Worse: "sparse", About: "preset"},
			{Text: "both beat the network alone", Column: phrasesColumn.Name, Better: "both", Worse: "dense", About: "sparse"},
		},
		Notes: []string{
			evalbNote + " The lecture shows the two halves' figures only as a picture, so we give none for them.",
			"The sparse half is `hall2014`, with its own schedule. The network reads GloVe, which it goes on training, and the tags.",
			taggerNote, pruningNote, commonGloVeNote,
		},
	}
}
