package experiments

import "github.com/trellis/trellis/lib/study"

// chunkFeatures give a chunker, with GloVe, the inputs of the usual PyTorch one.
const chunkFeatures = "features=caps,pos"

// The chunkers that several tables have.
var (
	localWindow  = study.Run(3, "window", "loss=wll")
	localBiLSTM  = study.Run(3, "bilstm", "loss=wll", commonGloVe, chunkFeatures)
	globalBiLSTM = study.Run(3, "bilstm", "loss=sll", commonGloVe, chunkFeatures)
)

func wllVsSLL() study.Table {
	return study.Table{
		Name: "wll-vs-sll", Title: "Does training on whole sentences beat training on words?", Source: collobertSource,
		Varies: "preset loss constrained steps vectors", Shares: "batch scheme",
		Columns: []study.Column{chunkColumn},
		Rows: []study.Row{
			{Name: "window-wll", Label: "Window, WLL, word by word", Cells: []study.Cell{{Published: 89.13, Trial: byWord(localWindow)}}},
			{Name: "window-constrained", Label: "Window, WLL, constrained", Cells: []study.Cell{{Trial: localWindow}}},
			{Name: "window-sll", Label: "Window, SLL", Cells: []study.Cell{{Published: 90.33, Trial: study.Run(3, "window", "loss=sll")}}},
			{Name: "bilstm-wll", Label: "BiLSTM, WLL, word by word, with GloVe and POS", Cells: []study.Cell{{Trial: byWord(localBiLSTM)}}},
			{Name: "bilstm-constrained", Label: "BiLSTM, WLL, constrained, with GloVe and POS", Cells: []study.Cell{{Trial: localBiLSTM}}},
			{Name: "bilstm-sll", Label: "BiLSTM, SLL, with GloVe and POS", Cells: []study.Cell{{Trial: globalBiLSTM}}},
		},
		Claims: []study.Claim{
			{Text: "SLL beats word-by-word WLL with the window network", Column: "Chunks", Better: "window-sll", Worse: "window-wll", About: "loss"},
			{Text: "SLL beats word-by-word WLL with the BiLSTM", Column: "Chunks", Better: "bilstm-sll", Worse: "bilstm-wll", About: "loss"},
			{Text: "SLL beats constrained WLL with the window network", Column: "Chunks", Better: "window-sll", Worse: "window-constrained", About: "loss"},
			{Text: "SLL beats constrained WLL with the BiLSTM", Column: "Chunks", Better: "bilstm-sll", Worse: "bilstm-constrained", About: "loss"},
		},
		Notes: []string{
			"The window network reads words and capitals only. SLL decodes by Viterbi with illegal moves forbidden.",
			wordByWordNote,
			"We train on 95% of the training set: the rest is held out to choose the epoch.",
			adamNote, commonGloVeNote,
		},
	}
}
