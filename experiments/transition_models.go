package experiments

import "github.com/trellis/trellis/lib/study"

const chapterSource = "Zhang's chapter describes these models, but gives no figures for them"

// underBothTags is a row with a cell for each of tagColumns.
func underBothTags(name, label, preset, settings string) study.Row {
	return study.Row{Name: name, Label: label, Cells: []study.Cell{{Trial: study.Run(1, preset, settings, glove)}, {Trial: study.Run(1, preset, settings, goldTags, glove)}}}
}

// shorter is a row that takes fewer steps than Model 3.
func shorter(r study.Row) study.Row {
	for c := range r.Cells {
		r.Cells[c].Apart = "fewer steps"
	}
	return r
}

func transitionModels() study.Table {
	const equalSteps = "steps=5000"
	t := study.Table{
		Name: "transition-models", Title: "How should a network read a parser's state?", Source: chapterSource, Columns: tagColumns,
		Varies: "preset", Shares: "steps batch vectors tags loss beam",
		Rows: []study.Row{
			shorter(underBothTags("chen2014", "Model 1: 48 features", "chen2014", "")),
			underBothTags("chen2014-equal", "Model 1, with the steps of Model 3", "chen2014", equalSteps),
			shorter(underBothTags("bilstm-transition", "Model 2: four BiLSTM states", "bilstm-transition", "")),
			underBothTags("bilstm-transition-equal", "Model 2, with the steps of Model 3", "bilstm-transition", equalSteps),
			underBothTags("stack-lstm", "Model 3: stack LSTMs", "stack-lstm", ""),
		},
		Notes: []string{"All three are arc-standard, trained locally and decoded greedily, and read GloVe.", punctuationNote, taggerNote, adamNote, gloveNote},
	}
	for _, c := range t.Columns {
		for _, budget := range []struct{ prefix, suffix string }{{"", ""}, {"at equal steps, ", "-equal"}} {
			one := "chen2014" + budget.suffix
			two := "bilstm-transition" + budget.suffix
			t.Claims = append(t.Claims,
				study.Claim{Text: budget.prefix + "Model 2 beats Model 1", Column: c.Name, Better: two, Worse: one, About: "preset"},
				study.Claim{Text: budget.prefix + "Model 3 beats Model 1", Column: c.Name, Better: "stack-lstm", Worse: one, About: "preset"},
				study.Claim{Text: budget.prefix + "Model 3 beats Model 2", Column: c.Name, Better: "stack-lstm", Worse: two, About: "preset"})
		}
	}
	return t
}
