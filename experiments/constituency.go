package experiments

import (
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/study"
)

// phrasesColumn has trees that people made, in the Penn Treebank's style.
var phrasesColumn = study.Column{Name: "Web text", Corpus: "propbank-ewt", Task: corpus.Constituency, PublishedOn: "WSJ", Licensed: "ptb"}

// The runs that several tables of constituency parsers have.
var (
	sparseRules = study.Run(3, "hall2014")
	jointRules  = study.Run(3, "durrett2015", commonGloVe)
	localSpans  = study.Run(3, "local-span", commonGloVe, briefSpans)
	globalSpans = study.Run(3, "span-crf", commonGloVe, briefSpans)
)

const (
	briefSpans  = "steps=2000 characters=none features=caps,suffix" // a short run of a span parser
	bestTree    = "best-tree=true"                                  // the local span parser under the decoder of the tree CRF
	evalbNote   = "Scores are EVALB's labelled F1, without punctuation."
	pruningNote = "The parsers with rules take their tagger's tags as given, and choose among the trees that a PCFG leaves. Each run's notes give the oracle F1 of those."
)

func constituency() study.Table {
	heads := phrasesColumn
	heads.Name, heads.Unlabelled = "Web text, heads", true
	t := study.Table{
		Name: "constituency", Title: "Which constituency parser is the most accurate?",
		Source: "Durrett and Klein (2015), Stern et al. (2017), and Kuncoro et al. (2017) as listed by NLP-progress",
		Varies: "preset loss span best-tree min-risk compose blend candidates steps vectors", Shares: "batch tags",
		Columns: []study.Column{
			phrasesColumn,
			{Name: "GUM", Corpus: "gum", Task: corpus.Constituency},
			{Name: "WSJ sample", Corpus: "ptb-sample", Task: corpus.Constituency},
			heads,
		},
	}
	web := func(name, label string, published float64, ours study.Trial) {
		t.Rows = append(t.Rows, study.Row{Name: name, Label: label, Cells: []study.Cell{{Published: published, Trial: ours}, {}, {}, {}}})
	}
	all := func(name, label string, published float64, ours, elsewhere study.Trial) {
		t.Rows = append(t.Rows, study.Row{Name: name, Label: label, Cells: []study.Cell{{Published: published, Trial: ours}, {Trial: elsewhere}, {Trial: elsewhere}, {}}})
	}
	// attached gives the last row an attachment score.
	attached := func(published float64, ours study.Trial) {
		t.Rows[len(t.Rows)-1].Cells[3] = study.Cell{Published: published, Trial: ours}
	}
	rnng := study.Run(1, "rnng", commonGloVe)
	all("pcfg", "The treebank grammar", 0, study.Run(3, "pcfg"), study.Run(1, "pcfg"))
	web("socher", "Socher et al. (2013)", 0, study.Run(3, "socher2013", commonGloVe))
	all("hall", "Hall et al. (2014)", 0, sparseRules, study.Run(1, "hall2014"))
	web("taskar", "Hall et al. (2014), with Taskar's hinge loss", 0, study.Run(1, "hall2014", "loss=hinge"))
	all("durrett", "Durrett and Klein (2015)", 91.1, jointRules, study.Run(1, "durrett2015", commonGloVe))
	web("rule-crf", "The chapter's tree CRF over rules", 0, study.Run(1, "rule-crf", commonGloVe))
	web("local-span", "The chapter's local parser", 0, localSpans)
	web("local-span-best", "The chapter's local parser, by the most probable tree", 0, localSpans.Then(bestTree))
	web("local-span-risk", "The chapter's local parser, by minimum risk", 0, localSpans.Then(minRisk))
	all("span-crf", "The chapter's span scorer under the tree CRF", 0, globalSpans, study.Run(1, "span-crf", commonGloVe, briefSpans))
	attached(0, globalSpans.Then(study.Attach))
	web("span-crf-risk", "The tree CRF over spans, by minimum risk", 0, globalSpans.Then(minRisk))
	large := study.Run(1, "span-crf", "hidden=200 top=200 dropout=0.4 input-dropout=0.4 rare=1 steps=9000 rate=0.004 characters=cnn features=caps,suffix", commonGloVe, minRisk)
	t.Rows = append(t.Rows, study.Row{Name: "span-crf-large", Label: "Span CRF with characters, by minimum risk", Cells: []study.Cell{{}, {Trial: large, Apart: largerBudget}, {}, {}}})
	web("stern", "Stern et al. (2017)", 91.79, study.Run(1, "span-crf", commonGloVe, briefSpans, "loss=hinge span=differences"))
	web("rnng", "Stack-only RNNG, with its proposer's score", 0, rnng)
	web("rnng-alone", "Stack-only RNNG alone (Kuncoro et al. 2017)", 93.6, rnng.Then("blend=0"))
	attached(95.8, rnng.Then("blend=0 "+study.Attach))
	web("rnng-sequential", "Stack-only RNNG alone, without composition", 0, study.Run(1, "rnng", commonGloVe, "compose=false").Then("blend=0"))
	web("rnng-proposer", "The RNNG's proposer alone", 0, rnng.Then("candidates=1"))
	for _, c := range []struct{ text, better, worse, about string }{
		{"surface features beat the treebank grammar", "hall", "pcfg", "preset steps"},
		{"reranking by vectors helps the grammar", "socher", "pcfg", "preset steps vectors"},
		{"the joint parser beats Socher's", "durrett", "socher", "preset"},
		{"the tree CRF beats the local loss", "span-crf", "local-span", "preset loss"},
		{"the tree CRF beats the local loss, both by the most probable tree", "span-crf", "local-span-best", "preset loss"},
		{"the tree CRF beats the local loss, both by minimum risk", "span-crf-risk", "local-span-risk", "preset loss"},
		{"composition helps the RNNG", "rnng-alone", "rnng-sequential", "compose"},
		{"the RNNG helps its proposer", "rnng", "rnng-proposer", "candidates"},
	} {
		t.Claims = append(t.Claims, study.Claim{Text: c.text, Column: phrasesColumn.Name, Better: c.better, Worse: c.worse, About: c.about})
	}
	t.Notes = []string{
		evalbNote + " GUM's trees are a parser's output. The WSJ sample is under a tenth of the treebank, so its scores cannot be compared with published ones.",
		"The lecture shows its figures only as pictures. We give those that a source confirms.",
		"The Kuncoro row of the lecture's dependency table, 95.8 and 94.6, is this RNNG with its trees converted, and not the distilled parser. " +
			"Our heads come from rules in the manner of Collins (1999), where the published ones are Stanford dependencies. Neither score counts punctuation.",
		"The RNNG chooses among the best trees of a span parser that trains beside it, where the paper samples trees from a discriminative RNNG.",
		taggerNote, pruningNote, "The networks read GloVe. The short runs of the span parsers read capitals and suffixes in the place of characters.",
		adamNote, commonGloVeNote,
	}
	return t
}
