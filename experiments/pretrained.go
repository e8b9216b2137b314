package experiments

import (
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/study"
)

const frozenRoBERTa = "pretrained=FacebookAI/roberta-base freeze=true pooling=mean pretrained-dropout=0.4"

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
	for _, encoder := range []struct{ name, label, preset, settings, onAll, onATenth string }{
		{"scratch", "Small BiLSTM", "bilstm", "layers=1 hidden=100", "steps=2000", "steps=1000"},
		{"glove", "Small BiLSTM with GloVe", "bilstm", "layers=1 hidden=100 " + commonGloVe, "steps=2000", "steps=1000"},
		{"transformer", "Small BiLSTM with RoBERTa", "bilstm", "layers=1 hidden=100 " + frozenRoBERTa, "steps=2000", "steps=400"},
	} {
		wll := study.Row{Name: encoder.name + "-wll", Label: encoder.label + ", WLL, word by word"}
		constrained := study.Row{Name: encoder.name + "-constrained", Label: encoder.label + ", WLL, constrained"}
		sll := study.Row{Name: encoder.name + "-sll", Label: encoder.label + ", SLL"}
		for _, column := range t.Columns {
			steps := encoder.onAll
			if column.Every > 0 {
				steps = encoder.onATenth
			}
			local := study.Run(3, encoder.preset, encoder.settings, steps, "loss=wll")
			wll.Cells = append(wll.Cells, study.Cell{Trial: byWord(local)})
			constrained.Cells = append(constrained.Cells, study.Cell{Trial: local})
			sll.Cells = append(sll.Cells, study.Cell{Trial: study.Run(3, encoder.preset, encoder.settings, steps, "loss=sll")})
		}
		t.Rows = append(t.Rows, wll, constrained, sll)
	}
	for _, column := range t.Columns {
		for _, c := range []struct{ text, better, worse, about string }{
			{"SLL beats constrained WLL over the BiLSTM", "scratch-sll", "scratch-constrained", "loss"},
			{"SLL beats constrained WLL over the BiLSTM with GloVe", "glove-sll", "glove-constrained", "loss"},
			{"SLL beats constrained WLL over the transformer", "transformer-sll", "transformer-constrained", "loss"},
			{"constraints help WLL over the transformer", "transformer-constrained", "transformer-wll", "constrained"},
		} {
			t.Claims = append(t.Claims, study.Claim{Text: c.text, Column: column.Name, Better: c.better, Worse: c.worse, About: c.about})
		}
	}
	return t
}
