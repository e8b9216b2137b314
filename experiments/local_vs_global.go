package experiments

import (
	"strings"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/study"
)

func localVsGlobal() study.Table {
	t := study.Table{
		Name: "local-vs-global", Title: "What does global training gain, and what does it cost?", Source: "neither lecture has this comparison",
		Varies: "preset loss constrained decoder best-tree", Shares: "steps batch vectors", Paired: true,
		Rows: []study.Row{{Name: "local", Label: "local, with a decoder of its own"}, {Name: "local-alike", Label: "local, with the same decoder"}, {Name: "global", Label: "global"}},
		Notes: []string{
			"Each line is one network, trained for the same number of steps under each loss. Only the gains with the same decoder are those of the loss alone.",
			"With decoders of their own, local taggers and the local graph-based parser choose word by word (`constrained=false`, `decoder=greedy`), so their answers may be illegal: " +
				"a tag sequence that breaks its scheme, or heads that are no tree. The local span parser chooses its tree's shape before its labels.",
			"With the same decoder, both sides take the most probable legal structure, or that of minimum risk, or search with a beam of 8. " +
				"The global transition-based parser is also self-normalised in its local first phase.",
			"Calibration error is the mean gap between the probability of a predicted part (a tag, a span or an arc) and the share of such parts that are right, over ten bins of probability.",
			"The entity tagger, the role labeller, the beam tagger and the parsers read GloVe. On a quarter of `ewt` the parsers take 1,200 steps, and on a sixteenth 600.",
			punctuationNote, commonGloVeNote,
		},
	}
	// add gives the table a column. Where the local model has no decoder of its own, local is the zero Trial.
	add := func(c study.Column, name string, local, alike, global study.Trial) {
		c.Name = name
		c.PublishedOn = ""
		c.Licensed = ""
		t.Columns = append(t.Columns, c)
		for r, side := range []study.Trial{local, alike, global} {
			t.Rows[r].Cells = append(t.Rows[r].Cells, study.Cell{Trial: diagnosed(side)})
		}
		claim := func(text, worse string) {
			t.Claims = append(t.Claims, study.Claim{Text: text, Column: name, Better: "global", Worse: worse, About: "preset loss"})
		}
		if c.Every == 0 && local.Preset != "" {
			claim("the global model wins", "local")
		}
		if c.Every == 0 {
			claim("the global loss wins", "local-alike")
		}
	}
	chain := func(c study.Column, name string, seeds int, preset, settings string) {
		local := study.Run(seeds, preset, settings, "loss=wll")
		add(c, name, byWord(local), local, study.Run(seeds, preset, settings, "loss=sll"))
	}
	const smallBiLSTM = "layers=1 hidden=100 steps=2000"
	// Parts of speech have no scheme to break, so word by word is the most probable legal sequence.
	add(posColumn, "POS, chain", study.Trial{}, study.Run(3, "bilstm", smallBiLSTM, wordByWord), study.Run(3, "bilstm", smallBiLSTM, "loss=sll"))
	for _, every := range []int{0, 4, 16} {
		c := chunkColumn
		c.Every = every
		chain(c, "Chunks, chain", 4, "bilstm", smallBiLSTM)
	}
	chain(entityColumn, "Entities, chain", 4, "bilstm", smallBiLSTM+" "+commonGloVe)
	chain(study.Column{Corpus: "gsdsimp-zh", Task: corpus.Segment}, "Chinese words, chain", 4, "bilstm", smallBiLSTM+" features=bigram,shape")
	chain(roleColumn, "Roles, chain", 3, "he2017", "layers=2 steps=5000 "+commonGloVe)
	add(chunkColumn, "Chunks, transitions", study.Trial{}, localBeamTagger, globalBeamTagger)
	add(englishColumn, "Dependencies, arcs", localArcs.Then("decoder=greedy"), localArcs, globalArcs)
	for _, share := range []struct {
		every int
		steps string
	}{{4, "steps=1200"}, {16, "steps=600"}} {
		c := englishColumn
		c.Every = share.every
		local := study.Run(1, "biaffine", smallBiaffine, share.steps, parserGloVe)
		global := study.Run(1, "biaffine", smallBiaffine, "loss=sll", share.steps, parserGloVe)
		add(c, "Dependencies, arcs", local.Then("decoder=greedy"), local, global)
	}
	add(englishColumn, "Dependencies, arcs, minimum risk", study.Trial{}, localArcs.Then(minRisk), globalArcs.Then(minRisk))
	add(englishColumn, "Dependencies, transitions", study.Trial{}, localActions, globalActions)
	add(phrasesColumn, "Phrases, spans", localSpans, localSpans.Then(bestTree), globalSpans)
	add(phrasesColumn, "Phrases, spans, minimum risk", study.Trial{}, localSpans.Then(minRisk), globalSpans.Then(minRisk))
	return t
}

// diagnosed is the trial with the measures that its main score hides.
func diagnosed(trial study.Trial) study.Trial {
	if trial.Preset == "" {
		return trial
	}
	if !strings.Contains(trial.Settings, "then") {
		trial = trial.Then("")
	}
	return study.Run(trial.Seeds, trial.Preset, trial.Settings, study.Diagnose)
}
