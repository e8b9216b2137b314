package experiments

import "github.com/trellis/trellis/lib/study"

// strongBiLSTM gives the BiLSTM the inputs of the usual PyTorch chunker.
const strongBiLSTM = "vectors=glove features=caps,pos"

func wllVsSLL() study.Table {
	return study.Table{
		Name: "wll-vs-sll", Title: "Does training on whole sentences beat training on words?", Source: collobertSource,
		Columns: []study.Column{chunkColumn},
		Rows: []study.Row{
			{Name: "window-wll", Label: "Window, WLL", Cells: []study.Cell{{Published: 89.13, Trial: study.Run(3, "window", "loss=wll")}}},
			{Name: "window-sll", Label: "Window, SLL", Cells: []study.Cell{{Published: 90.33, Trial: study.Run(3, "window", "loss=sll")}}},
			{Name: "bilstm-wll", Label: "BiLSTM, WLL, with GloVe and POS", Cells: []study.Cell{{Trial: study.Run(3, "bilstm", "loss=wll", strongBiLSTM)}}},
			{Name: "bilstm-sll", Label: "BiLSTM, SLL, with GloVe and POS", Cells: []study.Cell{{Trial: study.Run(3, "bilstm", "loss=sll", strongBiLSTM)}}},
		},
		Claims: []study.Claim{
			{Text: "SLL beats WLL with the window network", Column: "Chunks", Better: "window-sll", Worse: "window-wll"},
			{Text: "SLL beats WLL with the BiLSTM", Column: "Chunks", Better: "bilstm-sll", Worse: "bilstm-wll"},
		},
		Notes: []string{
			"The window network reads words and capitals only. WLL tags each word alone; SLL decodes by Viterbi with illegal moves forbidden.",
			"We train on 95% of the training set: every 20th sentence is held out to choose the epoch.",
			adamNote, gloveNote,
		},
	}
}
