package experiments

import (
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/study"
)

func fineTuned() study.Table {
	t := study.Table{
		Name: "fine-tuned", Title: "How accurate is a fine-tuned transformer on each task?",
		Varies: "preset", Shares: "batch",
		Rows: []study.Row{{Name: "transformer", Label: "Transformer"}},
		Notes: []string{
			"The transformer is RoBERTa-base, and for Chinese BERT-base. It reads only words; for roles it is also given the predicate.",
			punctuationNote, evalbNote + " GUM's trees are a parser's output.",
		},
	}
	add := func(c study.Column, preset, settings string) {
		c.PublishedOn = ""
		c.Licensed = ""
		t.Columns = append(t.Columns, c)
		t.Rows[0].Cells = append(t.Rows[0].Cells, study.Cell{Trial: study.Run(3, preset, settings)})
	}
	add(chunkColumn, "bert-crf", "loss=sll")
	add(posColumn, "bert-crf", "loss=sll")
	add(entityColumn, "bert-crf", "loss=sll")
	add(study.Column{Name: "Chinese words", Corpus: "gsdsimp-zh", Task: corpus.Segment}, "bert-crf", "pretrained=google-bert/bert-base-chinese")
	add(roleColumn, "bert-crf", "steps=2000 "+roleSettings)
	add(treebank("Dependencies", "ewt"), "bert-biaffine", "")
	add(study.Column{Name: "Phrases", Corpus: "gum", Task: corpus.Constituency}, "bert-span", "")
	return t
}
