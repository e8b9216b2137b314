package experiments

import (
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/study"
)

func pretrained() study.Table {
	t := study.Table{
		Name: "pretrained", Title: "Does SLL still beat WLL over a pretrained encoder?",
		Varies: "loss constrained vectors pretrained steps", Shares: "batch scheme hidden layers",
		Columns: []study.Column{
			{Name: "Chunks, a tenth", Corpus: "conll2000", Task: corpus.Chunk, Every: 10},
			chunkColumn,
			{Name: "Entities, a tenth", Corpus: "uner-ewt", Task: corpus.NER, Every: 10},
			{Name: "Entities", Corpus: "uner-ewt", Task: corpus.NER},
		},
		Notes: []string{
			"Every row is one BiLSTM layer of 100 units over words and capitals. Over RoBERTa-base it learns sooner, so on a tenth of the data it takes fewer steps.",
			frozenNote, wordByWordNote + " The two WLL rows of an encoder have the same weights.", commonGloVeNote,
		},
	}
	for _, encoder := range []struct{ name, label, settings, onATenth string }{
		{"scratch", "BiLSTM", "", "steps=1000"},
		{"glove", "BiLSTM with GloVe", commonGloVe, "steps=1000"},
		{"transformer", "BiLSTM with RoBERTa", frozenRoBERTa, "steps=400"},
	} {
		wll := study.Row{Name: encoder.name + "-wll", Label: encoder.label + ", WLL, word by word"}
		constrained := study.Row{Name: encoder.name + "-constrained", Label: encoder.label + ", WLL, constrained"}
		sll := study.Row{Name: encoder.name + "-sll", Label: encoder.label + ", SLL"}
		for _, column := range t.Columns {
			steps := "steps=2000"
			if column.Every > 0 {
				steps = encoder.onATenth
			}
			local := study.Run(3, "bilstm", "layers=1 hidden=100", encoder.settings, steps, "loss=wll")
			wll.Cells = append(wll.Cells, study.Cell{Trial: byWord(local)})
			constrained.Cells = append(constrained.Cells, study.Cell{Trial: local})
			sll.Cells = append(sll.Cells, study.Cell{Trial: study.Run(3, "bilstm", "layers=1 hidden=100", encoder.settings, steps, "loss=sll")})
		}
		t.Rows = append(t.Rows, wll, constrained, sll)
	}
	for _, column := range t.Columns {
		for _, c := range []struct{ text, better, worse, about string }{
			{"SLL beats constrained WLL over the BiLSTM", "scratch-sll", "scratch-constrained", "loss"},
			{"SLL beats constrained WLL over the BiLSTM with GloVe", "glove-sll", "glove-constrained", "loss"},
			{"SLL beats constrained WLL over the transformer", "transformer-sll", "transformer-constrained", "loss"},
			{"the transformer beats GloVe", "transformer-sll", "glove-sll", "vectors pretrained"},
			{"constraints help WLL over the transformer", "transformer-constrained", "transformer-wll", "constrained"},
		} {
			t.Claims = append(t.Claims, study.Claim{Text: c.text, Column: column.Name, Better: c.better, Worse: c.worse, About: c.about})
		}
	}
	return t
}
