package result

import (
	"slices"

	"github.com/trellis/trellis/lib/corpus"
)

// A Parse is the part of an Analysis that parsers fill.
type Parse struct {
	POS []string `json:"pos,omitzero"` // the tags that the parser read or predicted

	Heads            []int       `json:"heads,omitzero"` // counted from 1; 0 is the root
	Relations        []string    `json:"relations,omitzero"`
	ArcProbabilities []float64   `json:"arc_probabilities,omitzero"` // of each of Heads
	HeadMarginals    [][]float64 `json:"head_marginals,omitzero"`    // [word][head]; each row sums to 1

	Tree     *corpus.Tree `json:"tree,omitzero"`
	Brackets string       `json:"brackets,omitzero"` // Tree, as a treebank writes it

	Trees []ProbableTree `json:"trees,omitzero"` // the k best, when asked for
}

// A ProbableTree is one way to parse a sentence: either Heads and Relations, or Brackets.
type ProbableTree struct {
	Heads       []int    `json:"heads,omitzero"`
	Relations   []string `json:"relations,omitzero"`
	Brackets    string   `json:"brackets,omitzero"`
	Probability float64  `json:"probability,omitzero"`
}

// Dependencies is the analysis of a dependency parser, as views draw it.
func (a Analysis) Dependencies() Dependencies {
	return Dependencies{Words: a.Words, Heads: a.Heads, Relations: a.Relations, Marginals: a.HeadMarginals}
}

// Constituents is the analysis of a constituency parser, as views draw it.
func (a Analysis) Constituents() Constituents {
	if !slices.ContainsFunc(a.Spans, func(span ProbableSpan) bool { return span.Probability > 0 }) {
		return Constituents{Tree: a.Tree}
	}
	return Constituents{Tree: a.Tree, Spans: a.Spans}
}

// Dependencies are what a dependency parser believes about one sentence. The slices have one entry a word, and all
// but Words may be nil. As in corpus.Sentence, a head counts words from 1, and 0 is the root.
type Dependencies struct {
	Words     []string `json:"words"`
	Heads     []int    `json:"heads"` // -1 for a word that has no head yet
	Relations []string `json:"relations,omitzero"`

	// Marginals[i][h] is the probability that Words[i] has the head h, so Marginals[i][Heads[i]] is that of its arc.
	Marginals [][]float64 `json:"marginals,omitzero"`

	GoldHeads     []int    `json:"gold_heads,omitzero"`
	GoldRelations []string `json:"gold_relations,omitzero"`
}

// WithArcs is Dependencies, or an Analysis, which holds them.
type WithArcs interface{ Dependencies() Dependencies }

// Dependencies is d itself.
func (d Dependencies) Dependencies() Dependencies { return d }

// Constituents are what a constituency parser believes about one sentence. Only Tree is needed.
type Constituents struct {
	Tree  *corpus.Tree   `json:"tree"`
	Spans []ProbableSpan `json:"spans,omitzero"` // the probabilities of the tree's phrases
	Gold  *corpus.Tree   `json:"gold,omitzero"`
}

// WithPhrases is Constituents, or an Analysis, which holds them.
type WithPhrases interface{ Constituents() Constituents }

// Constituents is c itself.
func (c Constituents) Constituents() Constituents { return c }

// An Anchor is a rule over the words Start to End-1, whose right child starts at Split.
type Anchor struct {
	Rule              string // such as "NP → NP PP"; @NP is the first few children of an NP, and S+VP a unary chain
	Start, Split, End int
	Sparse, Dense     float64 // the two terms of its score; 0 for one that the model lacks
	Probability       float64 // its marginal
}

// A Chart is the table that CKY or inside-outside fills. A span may have any number of entries.
type Chart struct {
	Words   []string
	Entries []ChartEntry
}

// A ChartEntry is the score or the probability of a label over the words Start to End-1, counted from 0.
// A Value of -Inf is the same as no entry.
type ChartEntry struct {
	Start, End int
	Label      string
	Value      float64
	Best       bool // it is part of the best tree
}
