package experiments

import (
	"strings"

	"github.com/trellis/trellis/lib/study"
)

// The role labellers write IOB2, which has half as many tags as the paper's IOBES.
const roleScheme = "scheme=iob2"

// roleGloVe is scaled down; roleGloVeNote says why.
const roleGloVe = commonGloVe + " vector-length=1.3"

// The runs that several tables have.
var (
	linearCRF      = study.Run(3, "linear-crf")
	linearForRoles = study.Run(3, "linear-crf", roleScheme, "cutoff=2 epochs=8")
)

// collobertNetwork is the paper's network for a column: that over the sentence for roles, and over a window for the rest.
func collobertNetwork(c study.Column, seeds int, settings string) study.Trial {
	if c == roleColumn {
		return runOn(c, seeds, "sentence-cnn", settings)
	}
	return runOn(c, seeds, "window", settings)
}

// runOn is the trial of one of Collobert's networks in a column. For roles, it scales GloVe and writes IOB2.
func runOn(c study.Column, seeds int, preset, settings string) study.Trial {
	if c == roleColumn {
		return study.Run(seeds, preset, strings.Replace(settings, commonGloVe, roleGloVe, 1), roleScheme)
	}
	return study.Run(seeds, preset, settings)
}

var collobertColumns = []study.Column{posColumn, chunkColumn, entityColumn, roleColumn}

// globalRow is NN+SLL. A figure of 0 means that the paper has no such cell, and then neither do we.
func globalRow(name, label, settings string, published [4]float64) study.Row {
	row := study.Row{Name: name, Label: label, Cells: make([]study.Cell, len(published))}
	for c, figure := range published {
		if figure != 0 {
			row.Cells[c] = study.Cell{Published: figure, Trial: collobertNetwork(collobertColumns[c], 3, "loss=sll "+settings)}
		}
	}
	return row
}

// localRows is NN+WLL under two decoders: the paper's, word by word, and that of SLL.
func localRows(suffix, label, settings string, seeds int, published [4]float64) []study.Row {
	byWords := study.Row{Name: "wll" + suffix, Label: label + ", word by word"}
	constrained := study.Row{Name: "constrained" + suffix, Label: label + ", constrained"}
	for c, column := range collobertColumns {
		if column == posColumn { // Parts of speech have no scheme to break, so the two decoders agree.
			byWords.Cells = append(byWords.Cells, study.Cell{Published: published[c], Trial: collobertNetwork(column, seeds, wordByWord+" "+settings)})
			constrained.Cells = append(constrained.Cells, study.Cell{})
			continue
		}
		trial := collobertNetwork(column, seeds, "loss=wll "+settings)
		byWords.Cells = append(byWords.Cells, study.Cell{Published: published[c], Trial: byWord(trial)})
		constrained.Cells = append(constrained.Cells, study.Cell{Trial: trial})
	}
	return []study.Row{byWords, constrained}
}

const bestCollobert = "loss=sll " + commonGloVe

func collobertRows() []study.Row {
	rows := []study.Row{{Name: "benchmark", Label: "Benchmark systems", Cells: []study.Cell{
		{Published: 97.24, Trial: linearCRF},
		{Published: 94.29, Trial: linearCRF},
		{Published: 89.31, Trial: linearCRF},
		{Published: 77.92, Trial: linearForRoles, Apart: study.GoldTags},
	}}}
	rows = append(rows, localRows("", "NN+WLL", "", 3, [4]float64{96.31, 89.13, 79.53, 55.40})...)
	rows = append(rows, globalRow("sll", "NN+SLL", "", [4]float64{96.37, 90.33, 81.47, 70.99}))
	rows = append(rows, localRows("-lm1", "NN+WLL+LM1", study.RankingVectors, 1, [4]float64{97.05, 91.91, 85.68, 58.18})...)
	rows = append(rows, globalRow("sll-lm1", "NN+SLL+LM1", study.RankingVectors, [4]float64{97.10, 93.65, 87.58, 73.84}))
	rows = append(rows, localRows("-lm2", "NN+WLL+LM2", commonGloVe, 1, [4]float64{97.14, 92.04, 86.96, 58.34})...)
	return append(rows,
		globalRow("sll-lm2", "NN+SLL+LM2", commonGloVe, [4]float64{97.20, 93.63, 88.67, 74.15}),
		globalRow("suffix2", "NN+SLL+LM2+Suffix2", commonGloVe+" features=caps,suffix", [4]float64{97.29, 0, 0, 0}),
		globalRow("gazetteer", "NN+SLL+LM2+Gazetteer", commonGloVe+" features=caps,gazetteer", [4]float64{0, 0, 89.59, 0}),
		globalRow("pos", "NN+SLL+LM2+POS", commonGloVe+" features=caps,pos", [4]float64{0, 94.32, 88.67, 0}),
		globalRow("chunk", "NN+SLL+LM2+CHUNK", commonGloVe+" features=caps,chunk", [4]float64{0, 0, 0, 74.72}))
}

func collobert() study.Table {
	t := study.Table{
		Name: "collobert", Title: "How far does a network get almost from scratch?", Source: collobertSource,
		Varies: "preset loss constrained vectors vector-length features steps", Shares: "batch",
		Columns: collobertColumns,
		Rows:    collobertRows(),
		Claims: []study.Claim{
			{Text: "suffixes help", Column: "POS", Better: "suffix2", Worse: "sll-lm2", About: "features"},
			{Text: "parts of speech help", Column: "Chunks", Better: "pos", Worse: "sll-lm2", About: "features"},
			{Text: "gazetteers help", Column: "Entities", Better: "gazetteer", Worse: "sll-lm2", About: "features"},
			{Text: "chunks help", Column: "Roles", Better: "chunk", Worse: "sll-lm2", About: "features"},
		},
		Notes: []string{
			"Stand-ins: `linear-crf` for the benchmark systems; `ranking-lm`, on 1.5 million tokens, for LM1; GloVe for LM2; US Census and GATE name lists for the gazetteer.",
			"Roles use the sentence network, with IOB2 tags and gold predicates; the other tasks use the window network, with IOBES.",
			"The POS tags for entities are jackknifed in training. The chunks for roles come from a CoNLL-2000 chunker. For roles, `linear-crf` reads gold POS tags and takes eight epochs, but lacks the benchmark's parse trees.",
			wordByWordNote, adamNote, commonGloVeNote, roleGloVeNote,
		},
	}
	for _, c := range t.Columns {
		t.Claims = append(t.Claims,
			study.Claim{Text: "SLL beats word-by-word WLL", Column: c.Name, Better: "sll", Worse: "wll", About: "loss"},
			study.Claim{Text: "LM1 helps", Column: c.Name, Better: "sll-lm1", Worse: "sll", About: "vectors"},
			study.Claim{Text: "LM2 helps", Column: c.Name, Better: "sll-lm2", Worse: "sll", About: "vectors vector-length"},
			study.Claim{Text: "the benchmark beats the network from scratch", Column: c.Name, Better: "benchmark", Worse: "sll", About: "preset"})
		if c != posColumn {
			t.Claims = append(t.Claims, study.Claim{Text: "SLL beats constrained WLL", Column: c.Name, Better: "sll", Worse: "constrained", About: "loss"})
		}
	}
	return t
}
