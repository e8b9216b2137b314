package experiments

import (
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/study"
)

func pretrained() study.Table {
	t := study.Table{
		Name: "pretrained", Title: "Does SLL still beat WLL over a pretrained encoder?",
		Varies: "preset loss constrained vectors steps batch", Shares: "scheme",
		Columns: []study.Column{
			{Name: "Chunks, a tenth", Corpus: "conll2000", Task: corpus.Chunk, Every: 10},
			chunkColumn,
			{Name: "Entities, a tenth", Corpus: "uner-ewt", Task: corpus.NER, Every: 10},
			{Name: "Entities", Corpus: "uner-ewt", Task: corpus.NER},
		},
		Notes: []string{
			"The transformer is that of `bert-crf`: RoBERTa-base, or MiniLM at the quick profile. It is fine-tuned, so this table is best run on a GPU.",
			wordByWordNote,
		},
	}
	for _, encoder := range []struct{ name, label, preset, settings string }{
		{"scratch", "BiLSTM", "bilstm", ""},
		{"glove", "BiLSTM with GloVe", "bilstm", "vectors=glove"},
		{"transformer", "Transformer", "bert-crf", ""},
	} {
		for _, loss := range []struct{ name, label, settings string }{
			{"wll", "WLL, word by word", wordByWord},
			{"constrained", "WLL, constrained", "loss=wll"},
			{"sll", "SLL", "loss=sll"},
		} {
			row := study.Row{Name: encoder.name + "-" + loss.name, Label: encoder.label + ", " + loss.label}
			for range t.Columns {
				row.Cells = append(row.Cells, study.Cell{Trial: study.Run(3, encoder.preset, loss.settings, encoder.settings)})
			}
			t.Rows = append(t.Rows, row)
		}
	}
	for _, column := range t.Columns {
		t.Claims = append(t.Claims, study.Claim{
			Text: "SLL beats constrained WLL over the transformer", Column: column.Name, Better: "transformer-sll", Worse: "transformer-constrained", About: "loss",
		})
	}
	return t
}
