package conparser

import (
	"github.com/trellis/trellis/lib/grammar"
	"github.com/trellis/trellis/lib/guess"
	"github.com/trellis/trellis/lib/head"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/scorer"
)

// binary is a grammar whose parts of phrases remember that many children.
func binary(p model.Profile, siblings int) grammar.Settings {
	return grammar.Settings{Siblings: siblings, Prune: model.Pick(p, 5e-3, 2e-3, 1e-4)}
}

// treeCRF is a CRF over the plainest grammar.
func treeCRF(p model.Profile, sparse, dense scorer.Rules) head.Rules {
	return head.Rules{Sparse: sparse, Dense: dense, Loss: model.SLL, Grammar: binary(p, 0), Tags: guess.PredictedTags}
}

func surface(p model.Profile) scorer.Surface {
	return scorer.Surface{Common: common(p), Gain: 30, Dropout: 0.2}
}

// PCFG is the treebank grammar: each rule's probability is its relative frequency. Long rules are made binary, and
// each piece remembers two children.
func PCFG(p model.Profile) model.Recipe {
	r := recipe("pcfg", p, nil, head.PCFG{Grammar: binary(p, 2), Tags: guess.PredictedTags})
	r.Steps = 1
	return r
}

// Hall2014 is the parser of Hall, Durrett and Klein (2014): a CRF over the plainest grammar, with a weight for each
// pair of a rule and a feature of the words where it starts, splits and ends. With the hinge loss it is like that of
// Taskar et al. (2004).
func Hall2014(p model.Profile) model.Recipe {
	return recipe("hall2014", p, nil, treeCRF(p, surface(p), nil))
}

// RuleCRF is the neural tree CRF of Zhang's chapter: τ(start, split, end)ᵀ·W·γ(rule), where τ reads a BiLSTM and
// γ is composed from the embeddings of the rule's three symbols.
func RuleCRF(p model.Profile) model.Recipe {
	lstm := biLSTM(p, inputs(0.3, "caps", "suffix"))
	return recipe("rule-crf", p, lstm, treeCRF(p, nil, scorer.Anchors{Hidden: top(p), Symbols: 64}))
}

// Durrett2015 is the neural CRF of Durrett and Klein (2015): Hall2014's score, plus that of one ReLU layer over the
// twelve words around a rule's start, split and end. Either half can be switched off.
func Durrett2015(p model.Profile) model.Recipe {
	dense := scorer.Anchors{Hidden: model.Pick(p, 64, 128, 200), Boundaries: true}
	return recipe("durrett2015", p, inputs(0.2), treeCRF(p, surface(p), dense))
}

// Socher2013 is the compositional vector grammar of Socher et al. (2013). It gives each node of the PCFG's best trees
// a vector, composed by a matrix that the children's symbols choose, and adds a score of that vector to the PCFG's.
func Socher2013(p model.Profile) model.Recipe {
	vectors := scorer.Vectors{Size: 25, Candidates: model.Pick(p, 20, 50, 200)}
	r := recipe("socher2013", p, inputs(0.1), head.PCFG{Reranker: vectors, Grammar: binary(p, 2), Tags: guess.PredictedTags})
	r.Steps = model.Pick(p, 500, 1500, 20000)
	return r
}
