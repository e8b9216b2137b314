package experiments

import (
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/study"
)

func segmentation() study.Table {
	const (
		bigrams   = "features=bigram,shape"
		templates = "templates=words,shape,lower[-2]|lower[-1],lower[1]|lower[2],lower[-1]|lower[1]"
	)
	entry := func(name, label string, published float64, ours study.Trial) study.Row {
		return study.Row{Name: name, Label: label, Cells: []study.Cell{{Published: published, Trial: ours}}}
	}
	local := study.Run(3, "bilstm", "loss=wll layers=1 steps=3000", bigrams)
	return study.Table{
		Name: "segmentation", Title: "Where do Chinese words end?", Source: "the manuals of UDPipe 1 (UD 2.5) and Stanza (UD 2.12); the lectures give none",
		Varies: "preset constrained steps", Shares: "batch vectors",
		Columns: []study.Column{{Name: "Words", Corpus: "gsdsimp-zh", Task: corpus.Segment}},
		Rows: []study.Row{
			entry("udpipe", "UDPipe 1", 90.3, study.Trial{}),
			entry("stanza", "Stanza", 92.14, study.Trial{}),
			entry("linear-crf", "Linear CRF", 0, study.Run(3, "linear-crf", templates)),
			entry("bilstm", "BiLSTM, WLL, word by word", 0, byWord(local)),
			entry("bilstm-constrained", "BiLSTM, WLL, constrained", 0, local),
			entry("bilstm-crf", "BiLSTM-CRF", 0, study.Run(3, "bilstm-crf", "layers=1 steps=3000", bigrams)),
			entry("semi-crf", "Semi-Markov CRF", 0, study.Run(3, "semi-crf", bigrams)),
		},
		Claims: []study.Claim{
			{Text: "the CRF helps the BiLSTM", Column: "Words", Better: "bilstm-crf", Worse: "bilstm", About: "preset loss"},
			{Text: "the CRF helps the constrained BiLSTM", Column: "Words", Better: "bilstm-crf", Worse: "bilstm-constrained", About: "preset loss"},
			{Text: "the BiLSTM-CRF beats the linear CRF", Column: "Words", Better: "bilstm-crf", Worse: "linear-crf", About: "preset"},
			{Text: "scoring whole words helps", Column: "Words", Better: "semi-crf", Worse: "bilstm-crf", About: "preset"},
		},
		Notes: []string{"Our models tag characters, read pairs of them too, and have no pretrained vectors. They are given the sentence boundaries, which the published systems also predict.", wordByWordNote},
	}
}
