// Package tagger holds the presets that give each word a tag: for parts of speech, chunks, named entities,
// word segmentation and semantic roles. Each is a recipe with a paper's choices, which you may change before training it:
//
//	recipe := tagger.BiLSTM(model.Quick).With(model.SLL).Using("hidden=200")
//	chunker := store.Train(recipe, data.Must("conll2000"))
//
// All train with Adam, whatever their papers used.
package tagger

import (
	"github.com/trellis/trellis/lib/encoder"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/train"
)

func init() {
	add := func(at func(model.Profile) model.Recipe, summary string) {
		model.RegisterPreset(model.Preset{Family: "tagger", At: at, Summary: summary})
	}
	add(LinearCRF, "the classical CRF over sparse feature templates")
	add(Window, "Collobert's window network: five words' embeddings and one HardTanh layer")
	add(SentenceCNN, "Collobert's sentence network: relative positions, a convolution and the maximum over time")
	add(FFNNCRF, "a neural CRF over a word and its two neighbours")
	add(TanhCRF, "a neural CRF with one tanh layer over five words")
	add(LSTM, "the transducer: an LSTM that reads left to right")
	add(BiLSTM, "the bidirectional transducer: stacked LSTMs that read both ways")
	add(EncoderDecoder, "the sequence-to-sequence tagger, decoded with a beam")
	add(BiLSTMCRF, "the BiLSTM under a chain CRF")
	add(LabelEmbeddingCRF, "a BiLSTM-CRF whose emissions and transitions come from embeddings of the tags")
	add(Huang2015, "sparse features and a BiLSTM in one CRF")
	add(Lample2016, "a BiLSTM-CRF with an LSTM over each word's characters")
	add(Chiu2016, "a BiLSTM-CRF with a CNN over each word's characters")
	add(SemiCRF, "a neural semi-Markov CRF, which scores whole segments")
	add(Lin2009, "a linear CRF with k-means clusters of the phrases of unlabelled text")
	add(Passos2014, "two stacked CRFs with lexicon-infused vectors of phrases")
	add(Luo2015, "a sparse semi-Markov CRF that types each segment and links it to a table of names")
	add(He2017, "a deep highway LSTM for semantic roles, with constrained decoding")
	add(BeamTagger, "a transition-based tagger, normalised at each word or over its beam")
	add(BERTCRF, "a pretrained transformer, fine-tuned under a chain CRF")
}

// recipe has the choices that the presets share.
func recipe(name string, p model.Profile, encoder model.Encoder, head model.Head, steps int, rate float64) model.Recipe {
	return model.Recipe{
		Preset:    name,
		Profile:   p,
		Seed:      1,
		Encoder:   encoder,
		Head:      head,
		Schedule:  train.Schedule{Steps: steps, Batch: 768, Rate: rate},
		Optimiser: model.Optimiser{Clip: 1, Beta2: 0.999},
	}
}

// inputs reads each word, and those features of it.
func inputs(features ...string) encoder.Inputs {
	words := encoder.Plain()
	words.Features.Names = features
	return words
}
