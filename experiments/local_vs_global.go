package experiments

import (
	"strings"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/study"
)

func localVsGlobal() study.Table {
	t := study.Table{
		Name: "local-vs-global", Title: "What does global training gain, and what does it cost?", Source: "neither lecture has this comparison",
		Paired: true, Rows: []study.Row{{Name: "local", Label: "local"}, {Name: "global", Label: "global"}},
		Notes: []string{
			"Each line is one network, trained for the same number of steps under each loss, with seed 1.",
			"Local taggers and the local graph-based parser also decode locally, word by word (`constrained=false`, `decoder=greedy`), so their answers may be illegal: a tag sequence that breaks its scheme, or heads that are no tree. " +
				"So their gain is that of decoding as well as of training. The local span parser decodes by CKY, and the transition-based models with a beam of 8.",
			"Calibration error is the mean gap between the probability of a predicted part (a tag, a span or an arc) and the share of such parts that are right, over ten bins of probability.",
			"The English parsers, the entity tagger and the role labeller read GloVe.", punctuationNote, gloveNote,
		},
	}
	add := func(c study.Column, name string, local, global study.Trial) {
		c.Name, c.PublishedOn, c.Licensed = name, "", ""
		t.Columns = append(t.Columns, c)
		for r, side := range []study.Trial{local, global} {
			if !strings.Contains(side.Settings, "then") {
				side = side.Then("")
			}
			t.Rows[r].Cells = append(t.Rows[r].Cells, study.Cell{Trial: study.Run(1, side.Preset, side.Settings, study.Diagnose)})
		}
		if c.Every == 0 {
			t.Claims = append(t.Claims, study.Claim{Text: "global training wins", Column: name, Better: "global", Worse: "local"})
		}
	}
	both := func(c study.Column, name, preset, settings string) {
		add(c, name, study.Run(1, preset, settings, "loss=wll"), study.Run(1, preset, settings, "loss=sll"))
	}
	chain := func(c study.Column, name, preset, settings string) {
		add(c, name, study.Run(1, preset, settings, wordByWord), study.Run(1, preset, settings, "loss=sll"))
	}
	const smallBiLSTM = "layers=1 hidden=100 steps=2000"
	chain(posColumn, "POS, chain", "bilstm", smallBiLSTM)
	for _, every := range []int{0, 4, 16} {
		c := chunkColumn
		c.Every = every
		chain(c, "Chunks, chain", "bilstm", smallBiLSTM)
	}
	chain(entityColumn, "Entities, chain", "bilstm", smallBiLSTM+" vectors=glove")
	chain(study.Column{Corpus: "gsdsimp-zh", Task: corpus.Segment}, "Chinese words, chain", "bilstm", smallBiLSTM+" features=bigram,shape")
	chain(roleColumn, "Roles, chain", "he2017", "layers=2 steps=5000 vectors=glove")
	both(chunkColumn, "Chunks, transitions", "beam-tagger", strongBiLSTM)
	for _, every := range []int{0, 4, 16} {
		c := treebank("", "ewt")
		c.Every = every
		add(c, "Dependencies, arcs", study.Run(1, "biaffine", smallBiaffine, "loss=wll", englishVectors).Then("decoder=greedy"), study.Run(1, "biaffine", smallBiaffine, "loss=sll", englishVectors))
	}
	both(treebank("", "ewt"), "Dependencies, transitions", "andor2016", englishVectors)
	add(phrasesColumn, "Phrases, spans", localSpans, globalSpans)
	return t
}
