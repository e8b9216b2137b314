package experiments

import "github.com/trellis/trellis/lib/study"

const chapterSource = "Zhang's chapter describes these models, but gives no figures for them"

// underBothTags is a row with a cell for each of tagColumns.
func underBothTags(name, label, preset, settings string) study.Row {
	return study.Row{Name: name, Label: label, Cells: []study.Cell{{Trial: study.Run(1, preset, settings, englishVectors)}, {Trial: study.Run(1, preset, settings, goldTags, englishVectors)}}}
}

func transitionModels() study.Table {
	t := study.Table{
		Name: "transition-models", Title: "How should a network read a parser's state?", Source: chapterSource, Columns: tagColumns,
		Rows: []study.Row{
			underBothTags("chen2014", "Model 1: 48 features", "chen2014", ""),
			underBothTags("bilstm-transition", "Model 2: four BiLSTM states", "bilstm-transition", ""),
			underBothTags("stack-lstm", "Model 3: stack LSTMs", "stack-lstm", ""),
		},
		Notes: []string{"All three are arc-standard, trained locally and decoded greedily, and read GloVe.", punctuationNote, taggerNote, adamNote, gloveNote},
	}
	for _, c := range t.Columns {
		t.Claims = append(t.Claims,
			study.Claim{Text: "Model 2 beats Model 1", Column: c.Name, Better: "bilstm-transition", Worse: "chen2014"},
			study.Claim{Text: "Model 3 beats Model 1", Column: c.Name, Better: "stack-lstm", Worse: "chen2014"},
			study.Claim{Text: "Model 3 beats Model 2", Column: c.Name, Better: "stack-lstm", Worse: "bilstm-transition"})
	}
	return t
}
