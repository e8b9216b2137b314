package experiments

func taggers() Table {
	// Every network has GloVe, and those of the chunker its corpus's POS tags too.
	both := func(name, label string, seeds int, preset, settings string) row {
		return row{name, label, []cell{{0, run(seeds, preset, settings, "vectors=glove")}, {0, run(seeds, preset, settings, strongBiLSTM)}}}
	}
	chunks := func(name, label string, seeds int, preset, settings string) row {
		r := both(name, label, seeds, preset, settings)
		r.cells[0] = cell{}
		return r
	}
	pos := posColumn
	pos.publishedOn = ""
	bilstm := both("bilstm", "Bidirectional transducer", 3, "bilstm", "loss=wll")
	bilstm.cells[0].seeds = 1
	return Table{
		Name: "taggers", Title: "How do the lectures' taggers compare on equal terms?", source: "the lectures describe these models, but give no figures for them",
		columns: []column{pos, chunkColumn},
		rows: []row{
			{"linear-crf", "Linear CRF", []cell{{0, linearCRF}, {0, linearCRF}}},
			chunks("ffnn-crf", "Feed-forward CRF, ±1", 3, "ffnn-crf", ""),
			chunks("tanh-crf", "Tanh CRF, ±2", 1, "tanh-crf", ""),
			chunks("encoder-decoder-unaligned", "Encoder-decoder", 1, "encoder-decoder", "aligned=false"),
			chunks("encoder-decoder", "Encoder-decoder, aligned", 1, "encoder-decoder", ""),
			chunks("lstm", "Transducer", 1, "lstm", ""),
			bilstm,
			both("bilstm-characters", "Bidirectional transducer + character LSTM", 1, "bilstm", "characters=lstm"),
			chunks("bilstm-crf", "BiLSTM-CRF", 3, "bilstm", "loss=sll"),
			chunks("bilstm-crf-characters", "BiLSTM-CRF + character CNN", 1, "bilstm-crf", "characters=cnn"),
			chunks("bilstm-crf-large", "The same, with 200 units and more dropout", 1, "bilstm-crf", "characters=cnn hidden=200 dropout=0.4 input-dropout=0.5 steps=7000 rate=0.004"),
			chunks("sparse-transitions", "BiLSTM-CRF, sparse transitions", 1, "bilstm-crf", "transitions=sparse"),
			chunks("label-embedding-crf", "BiLSTM-CRF, label embeddings", 1, "label-embedding-crf", ""),
			chunks("semi-crf", "Semi-Markov CRF", 1, "semi-crf", ""),
			chunks("beam-local", "Beam tagger, local", 1, "beam-tagger", "loss=wll"),
			chunks("beam-global", "Beam tagger, global", 1, "beam-tagger", "loss=sll"),
		},
		claims: []claim{
			{"characters help", "POS", "bilstm-characters", "bilstm"},
			{"the BiLSTM beats the linear CRF", "POS", "bilstm-characters", "linear-crf"},
			{"the transducer beats the encoder-decoder", "Chunks", "lstm", "encoder-decoder-unaligned"},
			{"reading both ways helps", "Chunks", "bilstm", "lstm"},
			{"the CRF helps the BiLSTM", "Chunks", "bilstm-crf", "bilstm"},
			{"the BiLSTM-CRF beats the linear CRF", "Chunks", "bilstm-crf", "linear-crf"},
			{"normalising over the beam helps", "Chunks", "beam-global", "beam-local"},
		},
		notes: []string{"Every network reads GloVe. Every chunker reads the corpus's predicted POS tags.", gloveNote},
	}
}
