package tagger

import (
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/encoder"
	"github.com/trellis/trellis/lib/head"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/scorer"
)

// smallInputs are the vectors of 50 of Collobert et al. (2011).
func smallInputs(features ...string) encoder.Inputs {
	words := inputs(features...)
	words.Words.Size = 50
	words.Dropout = 0.3
	return words
}

// Window is the window network of Collobert et al. (2011): five words' embeddings, a linear layer and HardTanh.
func Window(p model.Profile) model.Recipe {
	window := encoder.Window{Below: smallInputs("caps"), Radius: 2, Hidden: 300, Layers: 1, Activation: nn.HardTanhActivation, Dropout: 0.1}
	chain := head.UsualChain(model.WLL)
	chain.Top.Activation = window.Activation
	return recipe("window", p, window, chain, model.Pick(p, 1500, 5000, 20000), 0.004)
}

// SentenceCNN is the sentence network of Collobert et al. (2011): a convolution over the whole sentence, with each
// word's distance from the one being tagged, and then the maximum over time.
func SentenceCNN(p model.Profile) model.Recipe {
	sentence := encoder.Sentence{Below: smallInputs("caps"), Radius: 1, Hidden: model.Pick(p, 100, 200, 300), Layers: 1, Activation: nn.HardTanhActivation, Dropout: 0.1}
	chain := head.UsualChain(model.SLL)
	chain.Top = scorer.Hidden{Size: model.Pick(p, 100, 200, 500), Activation: nn.HardTanhActivation}
	return recipe("sentence-cnn", p, sentence, chain, model.Pick(p, 800, 5000, 50000), 0.004)
}

// FFNNCRF is the feed-forward neural CRF of Durrett's lecture: W·ReLU(V·x) over a word and its two neighbours.
func FFNNCRF(p model.Profile) model.Recipe {
	window := encoder.Window{Below: smallInputs(), Radius: 1, Hidden: 300, Layers: 1, Activation: nn.ReLUActivation, Dropout: 0.1}
	chain := head.UsualChain(model.SLL)
	chain.Top.Activation = window.Activation
	return recipe("ffnn-crf", p, window, chain, model.Pick(p, 1500, 5000, 20000), 0.004)
}

// TanhCRF is the simple neural CRF of Zhang's chapter: one tanh layer over five words.
func TanhCRF(p model.Profile) model.Recipe {
	window := encoder.Window{Below: smallInputs(), Radius: 2, Hidden: 300, Layers: 1, Activation: nn.TanhActivation, Dropout: 0.1}
	return recipe("tanh-crf", p, window, head.UsualChain(model.SLL), model.Pick(p, 1500, 5000, 20000), 0.004)
}

// BeamTagger is a transition-based tagger after Andor et al. (2016): a feed-forward network over a window of words and
// the last two tags. Under SLL it is normalised over its beam, with early update; under WLL, at each word.
func BeamTagger(p model.Profile) model.Recipe {
	window := encoder.Window{Below: smallInputs("caps"), Radius: 2, Hidden: 200, Layers: 1, Activation: nn.ReLUActivation, Dropout: 0.1}
	history := head.History{
		Top:        scorer.Hidden{Activation: nn.ReLUActivation},
		Hidden:     200,
		Activation: nn.ReLUActivation,
		Loss:       model.SLL,
		Scheme:     corpus.IOBES,
		Beam:       8,
		Pretrain:   model.Pick(p, 500, 2000, 10000),
	}
	return recipe("beam-tagger", p, window, history, model.Pick(p, 800, 4000, 20000), 0.004)
}
