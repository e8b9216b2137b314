package experiments

import (
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/study"
)

// A frozen transformer's vectors are computed once for all the runs on a corpus, so a laptop can afford a large one.
const (
	frozenRoBERTa = "pretrained=FacebookAI/roberta-base freeze=true pooling=mean pretrained-dropout=0.4"
	frozenChinese = "pretrained=google-bert/bert-base-chinese freeze=true pretrained-dropout=0.4"
	frozenNote    = "The transformer is frozen, and a learned mix of its top four layers joins the word embeddings under the LSTM. " +
		"The first run on a corpus computes its vectors, in about 12 minutes of one core, which count in its time. Later runs reuse them."
)

func transformers() study.Table {
	t := study.Table{
		Name: "transformers", Title: "How accurate is each task over a frozen transformer?",
		Varies: "preset", Shares: "steps batch",
		Rows: []study.Row{{Name: "frozen", Label: "An LSTM over a frozen transformer"}},
		Notes: []string{
			frozenNote, "It is RoBERTa-base, and for Chinese BERT-base. No model reads tags; that for roles is given the predicate.",
			punctuationNote, evalbNote + " GUM's trees are a parser's output.",
		},
	}
	add := func(c study.Column, trial study.Trial) {
		c.PublishedOn = ""
		c.Licensed = ""
		t.Columns = append(t.Columns, c)
		t.Rows[0].Cells = append(t.Rows[0].Cells, study.Cell{Trial: trial})
	}
	tagger := func(seeds int, transformer, features string) study.Trial {
		return study.Run(seeds, "bilstm", "layers=1 hidden=100", transformer, "steps=2000 loss=sll", features)
	}
	add(chunkColumn, tagger(3, frozenRoBERTa, ""))
	add(posColumn, tagger(1, frozenRoBERTa, "features=caps,suffix"))
	add(entityColumn, tagger(3, frozenRoBERTa, ""))
	add(study.Column{Name: "Chinese words", Corpus: "gsdsimp-zh", Task: corpus.Segment}, tagger(1, frozenChinese, "features=bigram,shape"))
	add(roleColumn, study.Run(1, "he2017", frozenRoBERTa, "hidden=160 steps=8000 loss=sll", roleScheme))
	add(treebank("Dependencies", "ewt"),
		study.Run(1, "biaffine", frozenRoBERTa, "tags=none features=caps,suffix steps=4000 rate=0.003 beta2=0.99 dropout=0.25 scorer.dropout=0.15"))
	add(study.Column{Name: "Phrases", Corpus: "gum", Task: corpus.Constituency},
		study.Run(1, "span-crf", frozenRoBERTa, "tags=none characters=none features=caps,suffix hidden=200 top=200 steps=3000 rate=0.003"))
	return t
}
