// Package depparser holds the presets of dependency parsers: graph-based and transition-based, under local and global losses.
//
// A graph-based parser scores every arc at once, and a dynamic program or a spanning-tree algorithm finds the best tree.
// A transition-based parser scores the actions of a stack machine one step at a time, and searches with a beam.
// All train with Adam, whatever their papers used.
//
// Heads count words from 1, and 0 is the root. Every answer is a tree with one root, unless decoder=greedy.
package depparser

import (
	"github.com/trellis/trellis/lib/encoder"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/train"
)

func init() {
	add := func(at func(model.Profile) model.Recipe, summary string) {
		model.RegisterPreset(model.Preset{Family: "depparser", At: at, Summary: summary})
	}
	add(LocalArc, "the chapter's local parser: a BiLSTM, bilinear scores and a softmax over each word's heads")
	add(FFNNArc, "a feed-forward score for each head and modifier, under the hinge loss")
	add(Kiperwasser2016, "a feed-forward score over BiLSTM states, for arcs or for arc-hybrid actions")
	add(Biaffine, "Dozat and Manning's deep biaffine parser; loss=sll makes it a tree CRF")
	add(Cheng2016, "two-way attention over heads, in which each word's expected head feeds the next")
	add(Hashimoto2017, "the many-task stack: one BiLSTM each for tags, chunks and heads")
	add(Kuncoro2016, "an ensemble's votes, distilled into one MST parser")
	add(Chen2014, "the chapter's Model 1: arc-standard with 48 embedded features")
	add(BiLSTMTransition, "the chapter's Model 2: arc-standard with four BiLSTM states")
	add(StackLSTM, "the chapter's Model 3: LSTMs over the stack, the buffer and the actions")
	add(Ballesteros2016, "the stack LSTM, trained with exploration under a dynamic oracle")
	add(LinearBeam, "a sparse transition-based parser, normalised over its beam")
	add(Andor2016, "a feed-forward transition-based parser, normalised over its beam")
	add(BERTBiaffine, "the biaffine parser over a pretrained transformer")
}

// recipe has the choices that the presets share.
func recipe(name string, p model.Profile, encoder model.Encoder, head model.Head) model.Recipe {
	return model.Recipe{
		Preset:    name,
		Profile:   p,
		Seed:      1,
		Encoder:   encoder,
		Head:      head,
		Schedule:  train.Schedule{Steps: model.Pick(p, 600, 3000, 50000), Batch: 768, Rate: model.Pick(p, 0.006, 0.004, 0.002)},
		Optimiser: model.Optimiser{Clip: 1, Beta2: 0.99},
	}
}

// inputs reads each word and its tags, with that much dropout.
func inputs(dropout float64) encoder.Inputs {
	words := encoder.Plain()
	words.Dropout = dropout
	return words
}

func dropout(p model.Profile) float64 { return model.Pick(p, 0.1, 0.25, 0.33) }

func biLSTM(p model.Profile) encoder.BiLSTM {
	return encoder.BiLSTM{Below: inputs(0.33), Hidden: 125, Layers: model.Pick(p, 1, 2, 2), Dropout: dropout(p)}
}
