package experiments

// strongBiLSTM gives the BiLSTM the inputs of the usual PyTorch chunker.
const strongBiLSTM = "vectors=glove features=caps,pos"

func wllVsSLL() Table {
	return Table{
		Name: "wll-vs-sll", Title: "Does training on whole sentences beat training on words?", source: collobertSource,
		columns: []column{chunkColumn},
		rows: []row{
			{"window-wll", "Window, WLL", []cell{{89.13, run(3, "window", "loss=wll")}}},
			{"window-sll", "Window, SLL", []cell{{90.33, run(3, "window", "loss=sll")}}},
			{"bilstm-wll", "BiLSTM, WLL, with GloVe and POS", []cell{{0, run(3, "bilstm", "loss=wll", strongBiLSTM)}}},
			{"bilstm-sll", "BiLSTM, SLL, with GloVe and POS", []cell{{0, run(3, "bilstm", "loss=sll", strongBiLSTM)}}},
		},
		claims: []claim{
			{"SLL beats WLL with the window network", "Chunks", "window-sll", "window-wll"},
			{"SLL beats WLL with the BiLSTM", "Chunks", "bilstm-sll", "bilstm-wll"},
		},
		notes: []string{
			"The window network reads words and capitals only. WLL tags each word alone; SLL decodes by Viterbi with illegal moves forbidden.",
			"We train on 95% of the training set: every 20th sentence is held out to choose the epoch.",
			adamNote, gloveNote,
		},
	}
}
