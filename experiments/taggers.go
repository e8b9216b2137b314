package experiments

import "github.com/trellis/trellis/lib/study"

// chunker is three seeds of a network that reads GloVe and its corpus's POS tags.
func chunker(preset, settings string) study.Trial {
	return study.Run(3, preset, settings, commonGloVe, chunkFeatures)
}

// The taggers that local-vs-global has too.
var (
	localBeamTagger  = chunker("beam-tagger", "loss=wll")
	globalBeamTagger = chunker("beam-tagger", "loss=sll")
)

func taggers() study.Table {
	both := func(name, label string, onPOS, onChunks study.Trial) study.Row {
		return study.Row{Name: name, Label: label, Cells: []study.Cell{{Trial: onPOS}, {Trial: onChunks}}}
	}
	chunks := func(name, label string, ours study.Trial) study.Row {
		return both(name, label, study.Trial{}, ours)
	}
	pos := posColumn
	pos.PublishedOn = ""
	posTagger := func(settings string) study.Trial {
		return study.Run(3, "bilstm", "loss=wll layers=1 steps=3000", settings, commonGloVe)
	}
	once := func(preset, settings string) study.Trial {
		return study.Run(1, preset, settings, commonGloVe, chunkFeatures)
	}
	transducer := chunker("lstm", "")
	large := study.Run(1, "bilstm-crf", "characters=cnn hidden=200 dropout=0.4 input-dropout=0.5 rare=1 steps=7000 rate=0.004", commonGloVe, chunkFeatures+",suffix")
	return study.Table{
		Name: "taggers", Title: "How do the lectures' taggers compare on one corpus?", Source: "the lectures describe these models, but give no figures for them",
		Varies: "preset loss constrained scheme characters aligned transitions steps hidden layers vectors", Shares: "batch",
		Columns: []study.Column{pos, chunkColumn},
		Rows: []study.Row{
			both("linear-crf", "Linear CRF", linearCRF, linearCRF),
			chunks("ffnn-crf", "Feed-forward CRF, ±1", once("ffnn-crf", "")),
			chunks("tanh-crf", "Tanh CRF, ±2", chunker("tanh-crf", "")),
			chunks("encoder-decoder-unaligned", "Encoder-decoder", chunker("encoder-decoder", "aligned=false")),
			chunks("encoder-decoder", "Encoder-decoder, aligned", once("encoder-decoder", "")),
			chunks("lstm", "Transducer, word by word", byWord(transducer)),
			chunks("lstm-constrained", "Transducer, constrained", transducer),
			both("bilstm", "Bidirectional transducer, word by word", posTagger(""), byWord(localBiLSTM)),
			chunks("bilstm-constrained", "Bidirectional transducer, constrained", localBiLSTM),
			both("bilstm-characters", "Bidirectional transducer + character LSTM, word by word", posTagger("characters=lstm"), byWord(once("bilstm", "loss=wll characters=lstm"))),
			chunks("bilstm-crf", "BiLSTM-CRF", globalBiLSTM),
			chunks("bilstm-crf-characters", "BiLSTM-CRF + character CNN", once("bilstm-crf", "characters=cnn")),
			{Name: "bilstm-crf-large", Label: "BiLSTM-CRF + character CNN, 200 units, more dropout", Cells: []study.Cell{{}, {Trial: large, Apart: largerBudget}}},
			chunks("sparse-transitions", "BiLSTM-CRF, sparse transitions", once("bilstm-crf", "transitions=sparse")),
			chunks("label-embedding-crf", "BiLSTM-CRF, label embeddings", once("label-embedding-crf", "")),
			chunks("semi-crf", "Semi-Markov CRF", once("semi-crf", "")),
			chunks("beam-local", "Beam tagger, local", localBeamTagger),
			chunks("beam-global", "Beam tagger, global", globalBeamTagger),
		},
		Claims: []study.Claim{
			{Text: "characters help", Column: "POS", Better: "bilstm-characters", Worse: "bilstm", About: "characters"},
			{Text: "the BiLSTM beats the linear CRF", Column: "POS", Better: "bilstm-characters", Worse: "linear-crf", About: "preset"},
			{Text: "the BiLSTM beats the linear CRF", Column: "Chunks", Better: "bilstm", Worse: "linear-crf", About: "preset constrained"},
			{Text: "the BiLSTM-CRF beats the CRF over five words", Column: "Chunks", Better: "bilstm-crf", Worse: "tanh-crf", About: "preset"},
			{Text: "the transducer beats the encoder-decoder", Column: "Chunks", Better: "lstm", Worse: "encoder-decoder-unaligned", About: "preset"},
			{Text: "reading both ways helps", Column: "Chunks", Better: "bilstm", Worse: "lstm", About: "preset"},
			{Text: "the CRF helps the BiLSTM", Column: "Chunks", Better: "bilstm-crf", Worse: "bilstm", About: "loss"},
			{Text: "the CRF helps the constrained BiLSTM", Column: "Chunks", Better: "bilstm-crf", Worse: "bilstm-constrained", About: "loss"},
			{Text: "the BiLSTM-CRF beats the linear CRF", Column: "Chunks", Better: "bilstm-crf", Worse: "linear-crf", About: "preset"},
			{Text: "normalising over the beam helps", Column: "Chunks", Better: "beam-global", Worse: "beam-local", About: "loss"},
		},
		Notes: []string{
			"The networks read GloVe, and every chunker reads the corpus's predicted POS tags. For parts of speech the BiLSTMs have one layer.",
			"The transducer writes IOB2 tags, since IOBES would ask it to know at each word whether the chunk ends there.",
			wordByWordNote, commonGloVeNote,
		},
	}
}
