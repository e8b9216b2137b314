package experiments

import "github.com/trellis/trellis/lib/study"

func transitionModels() study.Table {
	entry := func(preset, label string) study.Row {
		return study.Row{Name: preset, Label: label, Cells: []study.Cell{{Trial: english(3, preset, "")}}}
	}
	return study.Table{
		Name: "transition-models", Title: "How should a network read a parser's state?", Source: "Zhang's chapter describes these models, but gives no figures for them",
		Varies: "preset", Shares: "steps batch vectors tags loss beam",
		Columns: []study.Column{englishColumn},
		Rows: []study.Row{
			entry("chen2014", "Model 1: 48 features"),
			entry("bilstm-transition", "Model 2: four BiLSTM states"),
			entry("stack-lstm", "Model 3: stack LSTMs"),
		},
		Claims: []study.Claim{
			{Text: "Model 2 beats Model 1", Column: englishColumn.Name, Better: "bilstm-transition", Worse: "chen2014", About: "preset"},
			{Text: "Model 3 beats Model 1", Column: englishColumn.Name, Better: "stack-lstm", Worse: "chen2014", About: "preset"},
			{Text: "Model 3 beats Model 2", Column: englishColumn.Name, Better: "stack-lstm", Worse: "bilstm-transition", About: "preset"},
		},
		Notes: []string{
			"All three are arc-standard, trained locally and decoded greedily. Their sizes differ: Model 2 has two BiLSTM layers, and each LSTM of Model 3 has one layer.",
			punctuationNote, taggerNote, adamNote, parserGloVeNote,
		},
	}
}
