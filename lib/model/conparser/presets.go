package conparser

import (
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/input"
	"github.com/trellis/trellis/lib/train"
)

// plain has the choices that the presets share. All networks train with Adam, whatever their papers used.
func plain(preset string, p model.Profile) Config {
	words := input.Plain()
	words.InputDropout = 0.3
	return Config{
		Base: model.Base{Preset: preset, Profile: p, Seed: 1, Schedule: train.Schedule{
			Steps: model.Pick(p, 500, 2000, 50000), Batch: 768, Rate: model.Pick(p, 0.008, 0.005, 0.002),
		}},
		Words: words, Tags: input.PredictedTags, TagSize: 50,
		Encoder: BiLSTMEncoder, Hidden: model.Pick(p, 100, 128, 250), Layers: model.Pick(p, 1, 2, 2), Top: model.Pick(p, 64, 128, 250),
		Output: SpansOutput, Loss: model.SLL, Span: Ends,
		Prune: model.Pick(p, 5e-3, 2e-3, 1e-4), Common: model.Pick(p, 20, 20, 100), SparseGain: 30,
		Reranker: NoReranker, Candidates: model.Pick(p, 10, 20, 100), State: 25,
		Dropout: model.Pick(p, 0.1, 0.2, 0.4), SparseDropout: 0.2, Clip: 1,
	}
}

// LocalSpan is the local parser of Zhang's chapter: a stacked BiLSTM over words, characters and tags, and a softmax
// for each span with a label for "no phrase". CKY finds the tree's shape first, and its labels afterwards.
func LocalSpan(p model.Profile) Config {
	c := plain("local-span", p)
	c.Loss, c.Characters, c.Steps = model.WLL, input.CharacterLSTM, model.Pick(p, 500, 4500, 50000)
	return c
}

// SpanCRF is LocalSpan's scorer under the tree CRF. With the hinge loss and Differences it is the chart parser of
// Stern, Andreas and Klein (2017).
func SpanCRF(p model.Profile) Config {
	c := LocalSpan(p)
	c.Preset, c.Loss = "span-crf", model.SLL
	return c
}

// PCFG is the treebank grammar: each rule's probability is its relative frequency. Long rules are made binary, and
// each piece remembers two children.
func PCFG(p model.Profile) Config {
	c := plain("pcfg", p)
	c.Output, c.Siblings, c.Steps = PCFGOutput, 2, 1
	return c
}

// Hall2014 is the parser of Hall, Durrett and Klein (2014): a CRF over the plainest grammar, with a weight for each
// pair of a rule and a feature of the words where it starts, splits and ends. With the hinge loss it is like that of
// Taskar et al. (2004).
func Hall2014(p model.Profile) Config {
	c := plain("hall2014", p)
	c.Output, c.Sparse, c.Encoder = RulesOutput, true, WindowEncoder
	return c
}

// RuleCRF is the neural tree CRF of Zhang's chapter: τ(start, split, end)ᵀ·W·γ(rule), where τ reads a BiLSTM and
// γ is composed from the embeddings of the rule's three symbols.
func RuleCRF(p model.Profile) Config {
	c := plain("rule-crf", p)
	c.Output, c.Dense, c.Symbols, c.Features = RulesOutput, true, 64, model.List{"caps", "suffix"}
	return c
}

// Durrett2015 is the neural CRF of Durrett and Klein (2015): Hall2014's score, plus that of one ReLU layer over the
// twelve words around a rule's start, split and end. Either half can be switched off.
func Durrett2015(p model.Profile) Config {
	c := Hall2014(p)
	c.Preset, c.Dense, c.Top, c.InputDropout = "durrett2015", true, model.Pick(p, 64, 128, 200), 0.2
	return c
}

// Socher2013 is the compositional vector grammar of Socher et al. (2013). It gives each node of the PCFG's best trees
// a vector, composed by a matrix that the children's symbols choose, and adds a score of that vector to the PCFG's.
func Socher2013(p model.Profile) Config {
	c := PCFG(p)
	c.Preset, c.Reranker, c.Candidates, c.InputDropout = "socher2013", VectorsReranker, model.Pick(p, 20, 50, 200), 0.1
	c.Steps = model.Pick(p, 500, 1500, 20000)
	return c
}

// RNNG is the generative, stack-only recurrent neural network grammar of Kuncoro et al. (2017). It chooses among the
// best trees of a span parser that trains beside it.
func RNNG(p model.Profile) Config {
	c := SpanCRF(p)
	c.Preset, c.Reranker, c.Compose, c.State = "rnng", RNNGReranker, true, model.Pick(p, 48, 96, 256)
	c.Characters, c.Features, c.Blend = input.NoCharacters, model.List{"caps", "suffix"}, model.Pick(p, 1.0, 1, 0)
	c.Steps = model.Pick(p, 500, 2000, 50000)
	return c
}
