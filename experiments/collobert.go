package experiments

import "github.com/trellis/trellis/lib/study"

// The role labellers write IOB2, which has half as many tags as the paper's IOBES.
const roleSettings = "scheme=iob2"

// collobertRow has the window network for the first three tasks and the sentence network for roles.
// A figure of 0 means that the paper has no such cell, and then neither do we.
func collobertRow(name, label, settings string, roleSeeds int, published [4]float64) study.Row {
	r := study.Row{Name: name, Label: label}
	for c, figure := range published {
		switch {
		case figure == 0:
			r.Cells = append(r.Cells, study.Cell{})
		case c == 3:
			r.Cells = append(r.Cells, study.Cell{Published: figure, Trial: study.Run(roleSeeds, "sentence-cnn", settings, roleSettings)})
		default:
			r.Cells = append(r.Cells, study.Cell{Published: figure, Trial: study.Run(3, "window", settings)})
		}
	}
	return r
}

// constrainedRow is NN+WLL under the decoder of SLL, which the paper lacks. Parts of speech have no scheme to break.
func constrainedRow(name, label, vectors string) study.Row {
	window := study.Cell{Trial: study.Run(3, "window", "loss=wll", vectors)}
	sentence := study.Cell{Trial: study.Run(3, "sentence-cnn", "loss=wll", vectors, roleSettings)}
	return study.Row{Name: name, Label: label, Cells: []study.Cell{{}, window, window, sentence}}
}

const bestCollobert = "loss=sll vectors=glove"

var (
	linearCRF      = study.Run(3, "linear-crf")
	linearForRoles = study.Run(1, "linear-crf", roleSettings, "cutoff=2")
)

func collobert() study.Table {
	wll := collobertRow("wll", "NN+WLL, word by word", wordByWord, 3, [4]float64{96.31, 89.13, 79.53, 55.40})
	wll.Cells[1].Trial = byWord(localWindow)
	t := study.Table{
		Name: "collobert", Title: "How far does a network get almost from scratch?", Source: collobertSource,
		Varies: "preset loss constrained vectors features steps", Shares: "batch",
		Columns: []study.Column{posColumn, chunkColumn, entityColumn, roleColumn},
		Rows: []study.Row{
			{Name: "benchmark", Label: "Benchmark systems", Cells: []study.Cell{{Published: 97.24, Trial: linearCRF}, {Published: 94.29, Trial: linearCRF}, {Published: 89.31, Trial: linearCRF}, {Published: 77.92, Trial: linearForRoles, Apart: study.GoldTags}}},
			wll,
			constrainedRow("constrained", "NN+WLL, constrained", ""),
			collobertRow("sll", "NN+SLL", "loss=sll", 1, [4]float64{96.37, 90.33, 81.47, 70.99}),
			collobertRow("wll-lm1", "NN+WLL+LM1, word by word", wordByWord+" "+study.RankingVectors, 1, [4]float64{97.05, 91.91, 85.68, 58.18}),
			constrainedRow("constrained-lm1", "NN+WLL+LM1, constrained", study.RankingVectors),
			collobertRow("sll-lm1", "NN+SLL+LM1", "loss=sll "+study.RankingVectors, 1, [4]float64{97.10, 93.65, 87.58, 73.84}),
			collobertRow("wll-lm2", "NN+WLL+LM2, word by word", wordByWord+" vectors=glove", 1, [4]float64{97.14, 92.04, 86.96, 58.34}),
			constrainedRow("constrained-lm2", "NN+WLL+LM2, constrained", glove),
			collobertRow("sll-lm2", "NN+SLL+LM2", bestCollobert, 1, [4]float64{97.20, 93.63, 88.67, 74.15}),
			collobertRow("suffix2", "NN+SLL+LM2+Suffix2", bestCollobert+" features=caps,suffix", 1, [4]float64{97.29, 0, 0, 0}),
			collobertRow("gazetteer", "NN+SLL+LM2+Gazetteer", bestCollobert+" features=caps,gazetteer", 1, [4]float64{0, 0, 89.59, 0}),
			collobertRow("pos", "NN+SLL+LM2+POS", bestCollobert+" features=caps,pos", 1, [4]float64{0, 94.32, 88.67, 0}),
			collobertRow("chunk", "NN+SLL+LM2+CHUNK", bestCollobert+" features=caps,chunk", 1, [4]float64{0, 0, 0, 74.72}),
		},
		Claims: []study.Claim{
			{Text: "suffixes help", Column: "POS", Better: "suffix2", Worse: "sll-lm2", About: "features"},
			{Text: "parts of speech help", Column: "Chunks", Better: "pos", Worse: "sll-lm2", About: "features"},
			{Text: "gazetteers help", Column: "Entities", Better: "gazetteer", Worse: "sll-lm2", About: "features"},
			{Text: "chunks help", Column: "Roles", Better: "chunk", Worse: "sll-lm2", About: "features"},
		},
		Notes: []string{
			"Stand-ins: `linear-crf` for the benchmark systems; `ranking-lm`, on 1.5 million tokens, for LM1; GloVe for LM2; US Census and GATE name lists for the gazetteer.",
			"Roles use the sentence network, with IOB2 tags and gold predicates; the other tasks use the window network, with IOBES.",
			"In your runs, the POS tags for entities are jackknifed in training. In the recorded ones they were not, and so were better there than on test. The chunks for roles come from a CoNLL-2000 chunker. For roles, `linear-crf` reads gold POS tags.",
			wordByWordNote, adamNote, gloveNote,
		},
	}
	for _, c := range t.Columns {
		t.Claims = append(t.Claims,
			study.Claim{Text: "SLL beats word-by-word WLL", Column: c.Name, Better: "sll", Worse: "wll", About: "loss"},
			study.Claim{Text: "LM1 helps", Column: c.Name, Better: "sll-lm1", Worse: "sll", About: "vectors"},
			study.Claim{Text: "LM2 helps", Column: c.Name, Better: "sll-lm2", Worse: "sll", About: "vectors"},
			study.Claim{Text: "the benchmark beats the network from scratch", Column: c.Name, Better: "benchmark", Worse: "sll", About: "preset"})
		if c != posColumn {
			t.Claims = append(t.Claims, study.Claim{Text: "SLL beats constrained WLL", Column: c.Name, Better: "sll", Worse: "constrained", About: "loss"})
		}
	}
	return t
}
