package experiments

const chapterSource = "Zhang's chapter describes these models, but gives no figures for them"

// underBothTags is a row with a cell for each of tagColumns.
func underBothTags(name, label, preset, settings string) row {
	return row{name, label, []cell{{0, run(1, preset, settings, englishVectors)}, {0, run(1, preset, settings, goldTags, englishVectors)}}}
}

func transitionModels() Table {
	t := Table{
		Name: "transition-models", Title: "How should a network read a parser's state?", source: chapterSource, columns: tagColumns,
		rows: []row{
			underBothTags("chen2014", "Model 1: 48 features", "chen2014", ""),
			underBothTags("bilstm-transition", "Model 2: four BiLSTM states", "bilstm-transition", ""),
			underBothTags("stack-lstm", "Model 3: stack LSTMs", "stack-lstm", ""),
		},
		notes: []string{"All three are arc-standard, trained locally and decoded greedily, and read GloVe.", punctuationNote, taggerNote, adamNote, gloveNote},
	}
	for _, c := range t.columns {
		t.claims = append(t.claims,
			claim{"Model 2 beats Model 1", c.name, "bilstm-transition", "chen2014"},
			claim{"Model 3 beats Model 1", c.name, "stack-lstm", "chen2014"},
			claim{"Model 3 beats Model 2", c.name, "stack-lstm", "bilstm-transition"})
	}
	return t
}
