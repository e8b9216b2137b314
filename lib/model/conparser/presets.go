// Package conparser holds the presets of constituency parsers. Each scores either labelled spans, or the rules of
// a binary grammar where they are anchored in the sentence. All networks train with Adam, whatever their papers used.
//
//	recipe := conparser.SpanCRF(model.Quick).Using("span=differences")
//	parser := store.Train(recipe, data.Must("gum"))
//
// A parser carries a tagger, so it parses plain text. A unary chain of phrases, such as S over VP, is one label.
package conparser

import (
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/encoder"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/task"
	"github.com/trellis/trellis/lib/train"
)

func init() {
	add := func(at func(model.Profile) model.Recipe, summary string) {
		model.RegisterPreset(model.Preset{Family: "conparser", At: at, Summary: summary})
	}
	add(LocalSpan, "the chapter's local parser: a BiLSTM, a softmax for each span, and structure-first CKY")
	add(SpanCRF, "the same scorer under the tree CRF, or the hinge loss")
	add(PCFG, "the treebank grammar: rules with their relative frequencies")
	add(Hall2014, "a CRF over anchored rules with sparse surface features")
	add(RuleCRF, "the chapter's neural tree CRF: a span's vector, a matrix and a rule's embedding")
	add(Durrett2015, "sparse and dense scores of anchored rules, added in one chart")
	add(Socher2013, "the continuous-state grammar, which reranks the PCFG's best trees")
	add(RNNG, "the stack-only recurrent neural network grammar, which reranks a span parser's best trees")
	add(BERTSpan, "the span CRF over a pretrained transformer")
}

// Heads turns a tree with Penn's labels into dependencies, by the head rules of task.Heads.
func Heads(tree *corpus.Tree) []int { return task.Heads(tree) }

// recipe has the choices that the presets share.
func recipe(name string, p model.Profile, encoder model.Encoder, head model.Head) model.Recipe {
	return model.Recipe{
		Preset:    name,
		Profile:   p,
		Seed:      1,
		Encoder:   encoder,
		Head:      head,
		Schedule:  train.Schedule{Steps: model.Pick(p, 500, 2000, 50000), Batch: 768, Rate: model.Pick(p, 0.008, 0.005, 0.002)},
		Optimiser: model.Optimiser{Clip: 1, Beta2: 0.98},
	}
}

// inputs reads each word, its tag and those features, with that much dropout.
func inputs(dropout float64, features ...string) encoder.Inputs {
	words := encoder.Plain()
	words.Features.Names = features
	words.Tags.Size = 50
	words.Dropout = dropout
	return words
}

func biLSTM(p model.Profile, below model.Encoder) encoder.BiLSTM {
	return encoder.BiLSTM{Below: below, Hidden: model.Pick(p, 100, 128, 250), Layers: model.Pick(p, 1, 2, 2), Dropout: model.Pick(p, 0.1, 0.2, 0.4)}
}

// top is the size of the hidden layer over a span or an anchor.
func top(p model.Profile) int { return model.Pick(p, 64, 128, 250) }

// common is how often a word or a suffix must occur to be learned by itself.
func common(p model.Profile) int { return model.Pick(p, 20, 20, 100) }
