package experiments

import "github.com/trellis/trellis/lib/corpus"

func segmentation() Table {
	const (
		bigrams   = "features=bigram,shape"
		templates = "templates=words,shape,lower[-2]|lower[-1],lower[1]|lower[2],lower[-1]|lower[1]"
	)
	entry := func(name, label string, published float64, ours trial) row {
		return row{name, label, []cell{{published, ours}}}
	}
	return Table{
		Name: "segmentation", Title: "Where do Chinese words end?", source: "the manuals of UDPipe 1 (UD 2.5) and Stanza (UD 2.12); the lectures give none",
		columns: []column{{name: "Words", corpus: "gsdsimp-zh", task: corpus.Segment}},
		rows: []row{
			entry("udpipe", "UDPipe 1", 90.3, trial{}),
			entry("stanza", "Stanza", 92.14, trial{}),
			entry("linear-crf", "Linear CRF", 0, run(3, "linear-crf", templates)),
			entry("bilstm", "BiLSTM, WLL", 0, run(1, "bilstm", "layers=1 steps=3000", bigrams)),
			entry("bilstm-crf", "BiLSTM-CRF", 0, run(1, "bilstm-crf", "layers=1 steps=3000", bigrams)),
			entry("semi-crf", "Semi-Markov CRF", 0, run(1, "semi-crf", bigrams)),
		},
		claims: []claim{
			{"the CRF helps the BiLSTM", "Words", "bilstm-crf", "bilstm"},
			{"the BiLSTM-CRF beats the linear CRF", "Words", "bilstm-crf", "linear-crf"},
			{"scoring whole words helps", "Words", "semi-crf", "bilstm-crf"},
		},
		notes: []string{"Our models tag characters, read pairs of them too, and have no pretrained vectors. They are given the sentence boundaries, which the published systems also predict."},
	}
}
