package experiments

import "github.com/trellis/trellis/lib/corpus"

// phrasesColumn has trees that people made, in the Penn Treebank's style.
var phrasesColumn = column{name: "Web text", corpus: "propbank-ewt", task: corpus.Constituency, publishedOn: "WSJ", licensed: "ptb"}

// The runs that several tables of constituency parsers have.
var (
	sparseRules = run(1, "hall2014")
	jointRules  = run(1, "durrett2015", englishVectors)
	localSpans  = run(1, "local-span", englishVectors, briefSpans)
	globalSpans = run(1, "span-crf", englishVectors, briefSpans)
)

const (
	briefSpans  = "steps=2000 characters=none features=caps,suffix" // a short run of a span parser
	evalbNote   = "Scores are EVALB's labelled F1, without punctuation."
	pruningNote = "The parsers with rules take their tagger's tags as given, and choose among the trees that a PCFG leaves. Each run's notes give the oracle F1 of those."
)

func constituency() Table {
	heads := phrasesColumn
	heads.name, heads.unlabelled = "Web text, heads", true
	t := Table{
		Name: "constituency", Title: "Which constituency parser is the most accurate?",
		source: "Durrett and Klein (2015), Stern et al. (2017), and Kuncoro et al. (2017) as listed by NLP-progress",
		columns: []column{
			phrasesColumn,
			{name: "GUM", corpus: "gum", task: corpus.Constituency},
			{name: "WSJ sample", corpus: "ptb-sample", task: corpus.Constituency},
			heads,
		},
	}
	web := func(name, label string, published float64, ours trial) {
		t.rows = append(t.rows, row{name, label, []cell{{published, ours}, {}, {}, {}}})
	}
	all := func(name, label string, published float64, ours trial) {
		t.rows = append(t.rows, row{name, label, []cell{{published, ours}, {0, ours}, {0, ours}, {}}})
	}
	// attached gives the last row an attachment score.
	attached := func(published float64, ours trial) { t.rows[len(t.rows)-1].cells[3] = cell{published, ours} }
	rnng := run(1, "rnng", englishVectors)
	all("pcfg", "The treebank grammar", 0, run(1, "pcfg"))
	web("socher", "Socher et al. (2013)", 0, run(1, "socher2013", englishVectors))
	all("hall", "Hall et al. (2014)", 0, sparseRules)
	web("taskar", "The same, with Taskar's hinge loss", 0, run(1, "hall2014", "loss=hinge"))
	all("durrett", "Durrett and Klein (2015)", 91.1, jointRules)
	web("rule-crf", "The chapter's tree CRF over rules", 0, run(1, "rule-crf", englishVectors))
	web("local-span", "The chapter's local parser", 0, localSpans)
	all("span-crf", "The same scorer under the tree CRF", 0, globalSpans)
	attached(0, globalSpans.then(attach))
	t.rows = append(t.rows, row{"span-crf-gold", "The same, with gold tags and more training", []cell{{}, {0, run(1, "span-crf", englishVectors, goldTags)}, {}, {}}})
	web("stern", "Stern et al. (2017)", 91.79, run(1, "span-crf", englishVectors, briefSpans, "loss=hinge span=differences"))
	web("rnng", "Stack-only RNNG, with its proposer's score", 0, rnng)
	web("rnng-alone", "Stack-only RNNG alone (Kuncoro et al. 2017)", 93.6, rnng.then("blend=0"))
	attached(95.8, rnng.then("blend=0 "+attach))
	web("rnng-sequential", "The same, without composition", 0, run(1, "rnng", englishVectors, "compose=false").then("blend=0"))
	web("rnng-proposer", "The RNNG's proposer alone", 0, rnng.then("candidates=1"))
	for _, c := range []struct{ text, better, worse string }{
		{"surface features beat the treebank grammar", "hall", "pcfg"},
		{"reranking by vectors helps the grammar", "socher", "pcfg"},
		{"the joint parser beats Socher's", "durrett", "socher"},
		{"the tree CRF beats the local loss", "span-crf", "local-span"},
		{"composition helps the RNNG", "rnng-alone", "rnng-sequential"},
		{"the RNNG helps its proposer", "rnng", "rnng-proposer"},
	} {
		t.claims = append(t.claims, claim{c.text, phrasesColumn.name, c.better, c.worse})
	}
	t.notes = []string{
		evalbNote + " GUM's trees are a parser's output. The WSJ sample is under a tenth of the treebank, so its scores cannot be compared with published ones.",
		"The lecture shows its figures only as pictures. We give those that a source confirms.",
		"The Kuncoro row of the lecture's dependency table, 95.8 and 94.6, is this RNNG with its trees converted, and not the distilled parser. " +
			"Our heads come from rules in the manner of Collins (1999), where the published ones are Stanford dependencies. Neither score counts punctuation.",
		"The RNNG chooses among the best trees of a span parser that trains beside it, where the paper samples trees from a discriminative RNNG.",
		taggerNote, pruningNote, "The networks read GloVe. The short runs of the span parsers read capitals and suffixes in the place of characters.",
		adamNote, gloveNote,
	}
	return t
}
