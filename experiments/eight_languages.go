package experiments

import (
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/study"
)

func eightLanguages() study.Table {
	t := study.Table{
		Name: "eight-languages", Title: "Does the network help beyond English?", Source: "Durrett and Klein (2015)",
		Varies: "preset", Shares: "epochs batch vectors tags",
		Rows: []study.Row{{Name: "hall", Label: "Hall et al. (2014)"}, {Name: "durrett", Label: "Durrett and Klein (2015)"}},
		Notes: []string{
			"These eight treebanks stand in for the SPMRL set of the lecture, which is licensed and has other languages. So no published figure applies.",
			"They have no pretrained vectors: the network learns its embeddings from the treebank, where the paper's came from unlabelled text.",
			evalbNote + " Each treebank has its own list of punctuation tags.", taggerNote, pruningNote,
		},
	}
	for _, c := range [][2]string{
		{"Indonesian", "id-icon"}, {"Icelandic", "is-greynir"}, {"Old Icelandic", "is-icepahc"}, {"Faroese", "fo-farpahc"},
		{"Japanese", "ja-keyaki"}, {"Yiddish", "yi-ppchy"}, {"Middle French", "fr-mcvf"}, {"Spanish", "es-cess"},
	} {
		t.Columns = append(t.Columns, study.Column{Name: c[0], Corpus: c[1], Task: corpus.Constituency})
		t.Rows[0].Cells = append(t.Rows[0].Cells, study.Cell{Trial: study.Run(3, "hall2014", "epochs=5")})
		t.Rows[1].Cells = append(t.Rows[1].Cells, study.Cell{Trial: study.Run(3, "durrett2015", "epochs=5")})
		t.Claims = append(t.Claims, study.Claim{Text: "the joint parser beats the sparse one", Column: c[0], Better: "durrett", Worse: "hall", About: "preset"})
	}
	return t
}
