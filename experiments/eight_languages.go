package experiments

import "github.com/trellis/trellis/lib/corpus"

func eightLanguages() Table {
	t := Table{
		Name: "eight-languages", Title: "Does the network help beyond English?", source: "Durrett and Klein (2015)",
		rows: []row{{name: "hall", label: "Hall et al. (2014)"}, {name: "durrett", label: "Durrett and Klein (2015)"}},
		notes: []string{
			"These eight treebanks stand in for the SPMRL set of the lecture, which is licensed and has other languages. So no published figure applies.",
			"They have no pretrained vectors: the network learns its embeddings from the treebank, where the paper's came from unlabelled text.",
			evalbNote + " Each treebank has its own list of punctuation tags.", taggerNote, pruningNote,
		},
	}
	for _, c := range [][2]string{
		{"Indonesian", "id-icon"}, {"Icelandic", "is-greynir"}, {"Old Icelandic", "is-icepahc"}, {"Faroese", "fo-farpahc"},
		{"Japanese", "ja-keyaki"}, {"Yiddish", "yi-ppchy"}, {"Middle French", "fr-mcvf"}, {"Spanish", "es-cess"},
	} {
		t.columns = append(t.columns, column{name: c[0], corpus: c[1], task: corpus.Constituency})
		t.rows[0].cells = append(t.rows[0].cells, cell{0, run(1, "hall2014", "epochs=5")})
		t.rows[1].cells = append(t.rows[1].cells, cell{0, run(1, "durrett2015", "epochs=5")})
		t.claims = append(t.claims, claim{"the joint parser beats the sparse one", c[0], "durrett", "hall"})
	}
	return t
}
