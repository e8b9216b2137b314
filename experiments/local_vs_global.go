package experiments

import (
	"strings"

	"github.com/trellis/trellis/lib/corpus"
)

func localVsGlobal() Table {
	t := Table{
		Name: "local-vs-global", Title: "What does global training gain, and what does it cost?", source: "neither lecture has this comparison",
		paired: true, rows: []row{{name: "local", label: "local"}, {name: "global", label: "global"}},
		notes: []string{
			"Each line is one network, trained for the same number of steps under each loss, with seed 1.",
			"Local taggers and the local graph-based parser also decode locally, word by word, so their answers may be illegal: a tag sequence that breaks its scheme, or heads that are no tree. " +
				"So their gain is that of decoding as well as of training. The local span parser decodes by CKY, and the transition-based models with a beam of 8.",
			"Calibration error is the mean gap between the probability of a predicted part (a tag, a span or an arc) and the share of such parts that are right, over ten bins of probability.",
			"The English parsers, the entity tagger and the role labeller read GloVe.", punctuationNote, gloveNote,
		},
	}
	add := func(c column, name string, local, global trial) {
		c.name, c.publishedOn, c.licensed = name, "", ""
		t.columns = append(t.columns, c)
		for r, side := range []trial{local, global} {
			if !strings.Contains(side.settings, "then") {
				side = side.then("")
			}
			t.rows[r].cells = append(t.rows[r].cells, cell{0, run(1, side.preset, side.settings, diagnose)})
		}
		if c.every == 0 {
			t.claims = append(t.claims, claim{"global training wins", name, "global", "local"})
		}
	}
	both := func(c column, name, preset, settings string) {
		add(c, name, run(1, preset, settings, "loss=wll"), run(1, preset, settings, "loss=sll"))
	}
	const smallBiLSTM = "layers=1 hidden=100 steps=2000"
	both(posColumn, "POS, chain", "bilstm", smallBiLSTM)
	for _, every := range []int{0, 4, 16} {
		c := chunkColumn
		c.every = every
		both(c, "Chunks, chain", "bilstm", smallBiLSTM)
	}
	both(entityColumn, "Entities, chain", "bilstm", smallBiLSTM+" vectors=glove")
	both(column{corpus: "gsdsimp-zh", task: corpus.Segment}, "Chinese words, chain", "bilstm", smallBiLSTM+" features=bigram,shape")
	both(roleColumn, "Roles, chain", "he2017", "layers=2 steps=5000 constrained=false vectors=glove")
	both(chunkColumn, "Chunks, transitions", "beam-tagger", strongBiLSTM)
	for _, every := range []int{0, 4, 16} {
		c := treebank("", "ewt")
		c.every = every
		add(c, "Dependencies, arcs", run(1, "biaffine", smallBiaffine, "loss=wll", englishVectors).then("decoder=greedy"), run(1, "biaffine", smallBiaffine, "loss=sll", englishVectors))
	}
	both(treebank("", "ewt"), "Dependencies, transitions", "andor2016", englishVectors)
	add(phrasesColumn, "Phrases, spans", localSpans, globalSpans)
	return t
}
