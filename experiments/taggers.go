package experiments

import "github.com/trellis/trellis/lib/study"

func taggers() study.Table {
	// Every network has GloVe, and those of the chunker its corpus's POS tags too.
	both := func(name, label string, seeds int, preset, settings string) study.Row {
		return study.Row{Name: name, Label: label, Cells: []study.Cell{{Trial: study.Run(seeds, preset, settings, glove)}, {Trial: study.Run(seeds, preset, settings, glove, chunkFeatures)}}}
	}
	chunks := func(name, label string, seeds int, preset, settings string) study.Row {
		r := both(name, label, seeds, preset, settings)
		r.Cells[0] = study.Cell{}
		return r
	}
	pos := posColumn
	pos.PublishedOn = ""
	bilstm := both("bilstm", "Bidirectional transducer, word by word", 3, "bilstm", wordByWord)
	bilstm.Cells[0].Seeds = 1
	bilstm.Cells[1].Trial = byWord(localBiLSTM)
	large := study.Run(1, "bilstm-crf", "characters=cnn hidden=200 dropout=0.4 input-dropout=0.5 rare=1 steps=7000 rate=0.004", commonGloVe, chunkFeatures+",suffix")
	return study.Table{
		Name: "taggers", Title: "How do the lectures' taggers compare on one corpus?", Source: "the lectures describe these models, but give no figures for them",
		Varies: "preset loss constrained scheme characters aligned transitions steps hidden layers vectors", Shares: "batch",
		Columns: []study.Column{pos, chunkColumn},
		Rows: []study.Row{
			{Name: "linear-crf", Label: "Linear CRF", Cells: []study.Cell{{Trial: linearCRF}, {Trial: linearCRF}}},
			chunks("ffnn-crf", "Feed-forward CRF, ±1", 3, "ffnn-crf", ""),
			chunks("tanh-crf", "Tanh CRF, ±2", 1, "tanh-crf", ""),
			chunks("encoder-decoder-unaligned", "Encoder-decoder", 1, "encoder-decoder", "aligned=false"),
			chunks("encoder-decoder", "Encoder-decoder, aligned", 1, "encoder-decoder", ""),
			chunks("lstm", "Transducer, IOBES, word by word", 1, "lstm", wordByWord+" scheme=iobes"),
			chunks("lstm-constrained", "Transducer, IOB2, constrained", 1, "lstm", ""),
			bilstm,
			{Name: "bilstm-constrained", Label: "Bidirectional transducer, constrained", Cells: []study.Cell{{}, {Trial: localBiLSTM}}},
			both("bilstm-characters", "Bidirectional transducer + character LSTM, word by word", 1, "bilstm", wordByWord+" characters=lstm"),
			{Name: "bilstm-crf", Label: "BiLSTM-CRF", Cells: []study.Cell{{}, {Trial: globalBiLSTM}}},
			chunks("bilstm-crf-characters", "BiLSTM-CRF + character CNN", 1, "bilstm-crf", "characters=cnn"),
			{Name: "bilstm-crf-large", Label: "BiLSTM-CRF + character CNN, 200 units, more dropout", Cells: []study.Cell{{}, {Trial: large, Apart: largerBudget}}},
			chunks("sparse-transitions", "BiLSTM-CRF, sparse transitions", 1, "bilstm-crf", "transitions=sparse"),
			chunks("label-embedding-crf", "BiLSTM-CRF, label embeddings", 1, "label-embedding-crf", ""),
			chunks("semi-crf", "Semi-Markov CRF", 1, "semi-crf", ""),
			chunks("beam-local", "Beam tagger, local", 1, "beam-tagger", "loss=wll"),
			chunks("beam-global", "Beam tagger, global", 1, "beam-tagger", "loss=sll"),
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
			"Every network reads GloVe: the three chunkers that `wll-vs-sll` has too, and the largest, read `glove-44k`, and the others `glove`. Every chunker reads the corpus's predicted POS tags.",
			wordByWordNote, commonGloVeNote, gloveNote,
		},
	}
}
