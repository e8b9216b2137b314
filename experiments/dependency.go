package experiments

import (
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/study"
)

const (
	// parserSteps is the budget of every ranked dependency parser that has a network.
	parserSteps = "steps=3000"
	// parserGloVe is GloVe at about half its own length. That was chosen on dev for the biaffine parser, and the others share it.
	parserGloVe = commonGloVe + " vector-length=2.5"
	// smallBiaffine has the other parsers' size. At that size the paper's dropout and Adam would leave it underfitted.
	smallBiaffine = "hidden=125 top=100 dropout=0.25 scorer.dropout=0.1 rare=1 rate=0.006 beta2=0.99"

	punctuationNote = "Our scores count punctuation and ignore subtypes of relations, as the CoNLL-2018 scorer does."
	taggerNote      = "Predicted tags come from the averaged perceptron that each parser carries, and are jackknifed in training."
	parserGloVeNote = "The networks for English dependencies read GloVe, scaled to a mean length of 2.5. " + commonGloVeNote
)

// treebank is the column of a dependency treebank.
func treebank(name, corpusName string) study.Column {
	return study.Column{Name: name, Corpus: corpusName, Task: corpus.Dependency}
}

var englishColumn = treebank("English", "ewt")

// english is a dependency parser with the budget and the vectors that all those of English share.
func english(seeds int, preset, settings string) study.Trial {
	return study.Run(seeds, preset, settings, parserSteps, parserGloVe)
}

// The parsers that several tables have.
var (
	localArcs     = english(3, "biaffine", smallBiaffine)
	globalArcs    = english(3, "biaffine", smallBiaffine+" loss=sll")
	localActions  = english(3, "andor2016", "loss=wll")
	globalActions = english(3, "andor2016", "")
)

func dependency() study.Table {
	t := study.Table{Name: "dependency", Title: "Which dependency parser is the most accurate?", Source: "Dozat and Manning (2017), as quoted in Durrett's lecture"}
	t.Varies = "preset explore members soft-heads lower-tasks tags hidden layers"
	t.Shares = "steps batch vectors"
	for _, c := range []study.Column{
		{Name: "English", Corpus: "ewt", Task: corpus.Dependency, PublishedOn: "PTB-SD 3.3.0", Licensed: "ptb"},
		{Name: "Chinese", Corpus: "gsd-zh", Task: corpus.Dependency, PublishedOn: "CTB 5.1", Licensed: "ctb"},
	} {
		unlabelled := c
		unlabelled.Name = c.Name + ", heads"
		unlabelled.Unlabelled = true
		t.Columns = append(t.Columns, unlabelled, c)
	}
	// scores are a parser's two cells for one language, with its published UAS and LAS.
	scores := func(ours study.Trial, uas, las float64) []study.Cell {
		return []study.Cell{{Published: uas, Trial: ours}, {Published: las, Trial: ours}}
	}
	chinese := func(seeds int, preset, settings string) study.Trial {
		return study.Run(seeds, preset, settings, parserSteps)
	}
	add := func(name, label string, languages ...[]study.Cell) {
		r := study.Row{Name: name, Label: label, Cells: make([]study.Cell, len(t.Columns))}
		copy(r.Cells, slices.Concat(languages...))
		t.Rows = append(t.Rows, r)
	}
	tuned := study.Cell{
		Trial: study.Run(1, "biaffine", "steps=9000", parserGloVe, "characters=cnn dropout=0.3 scorer.dropout=0.2 rare=1 beta2=0.99 loss=sll"),
		Apart: largerBudget,
	}
	add("ballesteros", "Ballesteros et al. (2016)", scores(english(1, "ballesteros2016", ""), 93.56, 91.42), scores(chinese(1, "ballesteros2016", ""), 87.65, 86.21))
	add("ballesteros-static", "Ballesteros et al. (2016), without exploration", scores(english(1, "ballesteros2016", "explore=false"), 0, 0))
	add("andor", "Andor et al. (2016)", scores(globalActions, 94.61, 92.79))
	add("kuncoro", "Kuncoro et al. (2016)", scores(study.Trial{}, 95.8, 94.6))
	add("kuncoro-distilled", "Kuncoro et al. (2016), distilled (not in the lecture)", scores(english(1, "kuncoro2016", ""), 94.26, 92.06))
	add("kuncoro-hamming", "Kuncoro et al. (2016), without the ensemble", scores(english(1, "kuncoro2016", "members=0"), 0, 0))
	add("kiperwasser", "Kiperwasser and Goldberg (2016)",
		scores(english(3, "kiperwasser2016", "system=arc-hybrid"), 93.9, 91.9), scores(chinese(3, "kiperwasser2016", "system=arc-hybrid"), 87.6, 86.1))
	add("kiperwasser-graph", "Kiperwasser and Goldberg (2016), graph-based (not in the lecture)", scores(english(1, "kiperwasser2016", ""), 93.1, 91.0))
	add("cheng", "Cheng et al. (2016)", scores(english(1, "cheng2016", ""), 94.10, 91.49), scores(chinese(1, "cheng2016", ""), 88.1, 85.7))
	add("cheng-plain", "Cheng et al. (2016), without soft heads", scores(english(1, "cheng2016", "soft-heads=false"), 0, 0))
	add("hashimoto", "Hashimoto et al. (2016)", scores(english(1, "hashimoto2017", ""), 94.67, 92.90))
	add("hashimoto-single", "Hashimoto et al. (2016), without the lower tasks", scores(english(1, "hashimoto2017", "lower-tasks=false"), 93.35, 91.42))
	add("biaffine", "Deep Biaffine", scores(localArcs, 95.74, 94.08), scores(chinese(3, "biaffine", smallBiaffine), 89.30, 88.23))
	add("biaffine-tuned", "Deep Biaffine, as a tree CRF with characters", []study.Cell{tuned, tuned})
	add("local-arc", "The chapter's local parser", scores(english(1, "local-arc", ""), 0, 0))
	add("ffnn-arc", "The lecture's feed-forward parser", scores(english(1, "ffnn-arc", ""), 0, 0))
	t.Claims = []study.Claim{
		{Text: "the biaffine parser beats Andor's", Column: "English", Better: "biaffine", Worse: "andor", About: "preset"},
		{Text: "the biaffine parser beats Kiperwasser and Goldberg's", Column: "English", Better: "biaffine", Worse: "kiperwasser", About: "preset"},
		{Text: "the biaffine parser beats Kiperwasser and Goldberg's", Column: "Chinese", Better: "biaffine", Worse: "kiperwasser", About: "preset"},
		{Text: "exploration helps", Column: "English", Better: "ballesteros", Worse: "ballesteros-static", About: "explore"},
		{Text: "distillation helps", Column: "English", Better: "kuncoro-distilled", Worse: "kuncoro-hamming", About: "members"},
		{Text: "soft heads help", Column: "English", Better: "cheng", Worse: "cheng-plain", About: "soft-heads"},
		{Text: "the lower tasks help", Column: "English", Better: "hashimoto", Worse: "hashimoto-single", About: "lower-tasks"},
	}
	t.Notes = []string{
		"The ranked rows take equal steps, and their LSTMs have 100 to 128 units. The distilled parser's teachers take steps of their own. " +
			"At that size the biaffine parser underfits with its paper's dropout and Adam. Its row has the best of eight settings on dev, a search that the other rows did not get.",
		"The lecture's Kuncoro row is a recurrent neural network grammar, whose phrase trees were converted, and not the distilled parser. `ewt` has no such trees to train it on.",
		"The lecture lists Kiperwasser and Goldberg as graph-based, but its figures are those of their transition-based parser, and so is our run.",
		"The figures that the lecture lacks are from NLP-progress and, for Hashimoto et al. without the lower tasks, from their paper.",
		punctuationNote + " The published ones leave punctuation out, and so do the columns of an owner's treebank.",
		taggerNote + " `hashimoto2017` reads no tags, and learns chunks that are derived from the trees.",
		parserGloVeNote + " The Chinese parsers have no pretrained vectors.", adamNote,
	}
	return t
}
