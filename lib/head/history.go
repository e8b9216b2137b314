package head

import (
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/scorer"
)

// History is a transition-based tagger, after Andor et al. (2016). With c[i] from the encoder, word i has
//
//	scores = W·f(c[i] + E₁[tag i-1] + E₂[tag i-2]).
//
// Under WLL it is normalised at each word; under SLL, over its beam, with early update.
type History struct {
	Top        scorer.Hidden
	Hidden     int           `min:"1" max:"8192" help:"units in the layer that reads the last two tags"`
	Activation nn.Activation `of:"hardtanh tanh relu cube" help:"of hidden layers that are not recurrent"`
	Loss       model.Loss    `help:"normalise each word alone (wll) or the beam's sentences (sll)"`
	Scheme     corpus.Scheme `of:"iob2 iobes" help:"how the model writes spans as tags, whatever the files use"`
	Beam       int           `min:"1" max:"1024" help:"the width of the search; 1 is greedy"`
	Pretrain   int           `min:"0" when:"loss=sll" help:"the steps of local training that come first: from random weights, gold would fall off the beam at once"`
}

// Decoder is the sequence-to-sequence tagger. With c[i] from the encoder, word i has
//
//	scores = W·LSTM(c[i] + E₁[tag i-1]).
//
// c[i] sums up the sentence by the encoder's first and last states, and reads state i only if it is Aligned.
type Decoder struct {
	Top     scorer.Hidden
	Hidden  int           `min:"1" max:"8192" help:"units in the LSTM that writes the tags"`
	Aligned bool          `help:"also read the encoder's state at the word being tagged"`
	Loss    model.Loss    `help:"wll: it normalises each word alone"`
	Scheme  corpus.Scheme `of:"iob2 iobes" help:"how the model writes spans as tags, whatever the files use"`
	Beam    int           `min:"1" max:"1024" help:"the width of the search; 1 is greedy"`
}

func init() {
	top := scorer.Hidden{Activation: nn.TanhActivation}
	model.Register("history", History{Top: top, Hidden: 100, Activation: nn.TanhActivation, Loss: model.WLL, Scheme: corpus.IOBES, Beam: 1})
	model.Register("decoder", Decoder{Top: top, Hidden: 100, Aligned: true, Loss: model.WLL, Scheme: corpus.IOBES, Beam: 1})
}

// Layer is that of the corpus.
func (History) Layer() corpus.Task { return "" }

// Layer is that of the corpus.
func (Decoder) Layer() corpus.Task { return "" }

// Build declares the embeddings of the two tags, and the layers.
func (h History) Build(b *model.Builder, encoder model.Encoder) model.Output {
	if h.Loss != model.WLL && h.Loss != model.SLL {
		b.Refuse("the head history needs loss=wll or sll")
	}
	t := learnTags(b, h.Scheme, h.Loss)
	if h.Loss == model.SLL && slices.Contains(slices.Concat(t.numbers...), unannotated) {
		b.Refuse("a beam learns globally only from whole sequences, and the training set has words without tags: use loss=wll, or the head chain")
	}
	s := newTagStepper(b, t, h.Top.Build(b, encoder), h.Hidden)
	s.feedForward(b, h.Activation)
	return newTagSearch(b, tagSearch{tagging: t, stepper: s, width: h.Beam, global: h.Loss == model.SLL, pretrain: h.Pretrain})
}

// Build declares the embeddings of the last tag, and the LSTM.
func (h Decoder) Build(b *model.Builder, encoder model.Encoder) model.Output {
	if h.Loss != model.WLL {
		b.Refuse("the head decoder needs loss=wll; the head history has both")
	}
	t := learnTags(b, h.Scheme, h.Loss)
	s := newTagStepper(b, t, h.Top.Build(b, encoder), h.Hidden)
	s.lstm(b, h.Aligned)
	return newTagSearch(b, tagSearch{tagging: t, stepper: s, width: h.Beam})
}
