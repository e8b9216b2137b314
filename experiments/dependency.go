package experiments

import (
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/study"
)

const (
	goldTags        = "tags=gold"
	punctuationNote = "Our scores count punctuation and ignore subtypes of relations, as the CoNLL-2018 scorer does."
	taggerNote      = "Predicted tags come from the averaged perceptron that each parser carries, and are jackknifed in training."
)

// treebank is the column of a dependency treebank.
func treebank(name, corpusName string) study.Column {
	return study.Column{Name: name, Corpus: corpusName, Task: corpus.Dependency}
}

// The two ways in which tables show parsers of English.
var tagColumns = []study.Column{treebank("Predicted tags", "ewt"), treebank("Gold tags", "ewt")}

func dependency() study.Table {
	t := study.Table{Name: "dependency", Title: "Which dependency parser is the most accurate?", Source: "Dozat and Manning (2017), as quoted in Durrett's lecture"}
	t.Varies = "preset explore members soft-heads lower-tasks tags hidden layers"
	t.Shares = "steps batch vectors"
	for _, c := range []study.Column{
		{Name: "English", Corpus: "ewt", Task: corpus.Dependency, PublishedOn: "PTB-SD 3.3.0", Licensed: "ptb"},
		{Name: "Chinese", Corpus: "gsd-zh", Task: corpus.Dependency, PublishedOn: "CTB 5.1", Licensed: "ctb"},
	} {
		unlabelled := c
		unlabelled.Name, unlabelled.Unlabelled = c.Name+", heads", true
		t.Columns = append(t.Columns, unlabelled, c)
	}
	// A row has as many cells of ours as figures are given for it: UAS and LAS for English, and then for Chinese.
	entry := func(name, label, preset, settings string, published ...float64) {
		r := study.Row{Name: name, Label: label, Cells: make([]study.Cell, len(t.Columns))}
		for c, figure := range published {
			if r.Cells[c].Published = figure; preset != "" {
				r.Cells[c].Trial = study.Run(1, preset, settings, []string{glove, "steps=2000"}[c/2])
			}
		}
		t.Rows = append(t.Rows, r)
	}
	// apart takes the last row out of the ranking, in English and then in Chinese.
	apart := func(reasons ...string) {
		for c := range 2 * len(reasons) {
			t.Rows[len(t.Rows)-1].Cells[c].Apart = reasons[c/2]
		}
	}
	// unpublished is a row that has only runs of ours, in English and then in Chinese.
	unpublished := func(name, label string, trials ...study.Trial) {
		r := study.Row{Name: name, Label: label, Cells: make([]study.Cell, len(t.Columns))}
		for c := range 2 * len(trials) {
			r.Cells[c].Trial = trials[c/2]
		}
		t.Rows = append(t.Rows, r)
	}
	entry("ballesteros", "Ballesteros et al. (2016)", "ballesteros2016", "", 93.56, 91.42, 87.65, 86.21)
	entry("ballesteros-static", "Ballesteros et al. (2016), without exploration", "ballesteros2016", "explore=false", 0, 0)
	entry("andor", "Andor et al. (2016)", "andor2016", "", 94.61, 92.79, 0, 0)
	apart("more steps")
	unpublished("andor-equal", "Andor et al. (2016), at the others' budget", study.Run(3, "andor2016", "steps=3000", glove))
	entry("kuncoro", "Kuncoro et al. (2016)", "", "", 95.8, 94.6)
	entry("kuncoro-distilled", "Kuncoro et al. (2016), distilled (not in the lecture)", "kuncoro2016", "", 94.26, 92.06)
	entry("kuncoro-hamming", "Kuncoro et al. (2016), without the ensemble", "kuncoro2016", "members=0", 0, 0)
	entry("kiperwasser", "Kiperwasser and Goldberg (2016)", "kiperwasser2016", "system=arc-hybrid", 93.9, 91.9, 87.6, 86.1)
	entry("kiperwasser-graph", "Kiperwasser and Goldberg (2016), graph-based (not in the lecture)", "kiperwasser2016", "", 93.1, 91.0)
	entry("cheng", "Cheng et al. (2016)", "cheng2016", "", 94.10, 91.49, 88.1, 85.7)
	entry("cheng-plain", "Cheng et al. (2016), without soft heads", "cheng2016", "soft-heads=false", 0, 0)
	entry("hashimoto", "Hashimoto et al. (2016)", "hashimoto2017", "", 94.67, 92.90)
	entry("hashimoto-single", "Hashimoto et al. (2016), without the lower tasks", "hashimoto2017", "lower-tasks=false", 93.35, 91.42)
	entry("biaffine", "Deep Biaffine", "biaffine", "", 95.74, 94.08, 89.30, 88.23)
	apart("twice the steps, and 200 units", "200 units")
	const narrow = "hidden=125 top=100 dropout=0.25 scorer.dropout=0.1 rare=1 rate=0.006 beta2=0.99"
	unpublished("biaffine-equal", "Deep Biaffine, at the others' budget",
		study.Run(1, "biaffine", narrow, "steps=3000", glove, "vector-length=2.5"), study.Run(3, "biaffine", narrow, "steps=2000"))
	const tuned = "steps=9000 " + commonGloVe + " vector-length=2.5 characters=cnn dropout=0.3 scorer.dropout=0.2 rare=1 beta2=0.99 loss=sll"
	unpublished("biaffine-tuned", "Deep Biaffine, as a tree CRF with characters", study.Run(1, "biaffine", tuned))
	apart("three times the steps, and 200 units")
	entry("biaffine-gold", "Deep Biaffine, with gold tags", "biaffine", goldTags, 0, 0)
	apart(study.GoldTags)
	entry("local-arc", "The chapter's local parser", "local-arc", "", 0, 0)
	entry("ffnn-arc", "The lecture's feed-forward parser", "ffnn-arc", "", 0, 0)
	t.Claims = []study.Claim{
		{Text: "the biaffine parser beats Andor's", Column: "English", Better: "biaffine", Worse: "andor", About: "preset"},
		{Text: "the biaffine parser beats Kiperwasser and Goldberg's", Column: "English", Better: "biaffine", Worse: "kiperwasser", About: "preset"},
		{Text: "the biaffine parser beats Kiperwasser and Goldberg's", Column: "Chinese", Better: "biaffine", Worse: "kiperwasser", About: "preset"},
		{Text: "at equal budgets, the biaffine parser beats Andor's", Column: "English", Better: "biaffine-equal", Worse: "andor-equal", About: "preset"},
		{Text: "at equal budgets, the biaffine parser beats Kiperwasser and Goldberg's", Column: "English", Better: "biaffine-equal", Worse: "kiperwasser", About: "preset"},
		{Text: "at equal budgets, the biaffine parser beats Kiperwasser and Goldberg's", Column: "Chinese", Better: "biaffine-equal", Worse: "kiperwasser", About: "preset"},
		{Text: "exploration helps", Column: "English", Better: "ballesteros", Worse: "ballesteros-static", About: "explore"},
		{Text: "distillation helps", Column: "English", Better: "kuncoro-distilled", Worse: "kuncoro-hamming", About: "members"},
		{Text: "soft heads help", Column: "English", Better: "cheng", Worse: "cheng-plain", About: "soft-heads"},
		{Text: "the lower tasks help", Column: "English", Better: "hashimoto", Worse: "hashimoto-single", About: "lower-tasks"},
	}
	t.Notes = []string{
		"The ranked rows take equal steps, and their LSTMs have 100 to 128 units. The distilled parser's teachers take steps of their own. " +
			"At that size the biaffine parser underfits with its paper's dropout and Adam, as in `arc-losses`. Its row here has the best of six settings on dev, " +
			"a search that the other rows did not get.",
		"The lecture's Kuncoro row is a recurrent neural network grammar, whose phrase trees were converted, and not the distilled parser. `ewt` has no such trees to train it on.",
		"The lecture lists Kiperwasser and Goldberg as graph-based, but its figures are those of their transition-based parser, and so is our run.",
		"The figures that the lecture lacks are from NLP-progress and, for Hashimoto et al. without the lower tasks, from their paper.",
		punctuationNote + " The published ones leave punctuation out, and so do the columns of an owner's treebank.",
		taggerNote + " `hashimoto2017` reads no tags, and learns chunks that are derived from the trees.",
		"The English parsers read GloVe. The Chinese ones have no pretrained vectors, and each trains for 2,000 steps, some 15 passes.", adamNote, gloveNote,
		"The tree CRF reads `glove-44k` instead. " + commonGloVeNote,
	}
	return t
}
