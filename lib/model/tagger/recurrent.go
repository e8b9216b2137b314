package tagger

import (
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/encoder"
	"github.com/trellis/trellis/lib/head"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/scorer"
)

func biLSTM(p model.Profile, below model.Encoder) encoder.BiLSTM {
	return encoder.BiLSTM{Below: below, Hidden: model.Pick(p, 100, 128, 200), Layers: model.Pick(p, 1, 2, 2), Dropout: 0.3}
}

func lstmRate(p model.Profile) float64 { return model.Pick(p, 0.005, 0.005, 0.002) }

// LSTM is the transducer: a softmax over the states of an LSTM that has read no further than the word itself.
// It writes IOB2 tags, since IOBES would ask it to know at each word whether the span ends there.
func LSTM(p model.Profile) model.Recipe {
	chain := head.UsualChain(model.WLL)
	chain.Scheme = corpus.IOB2
	return recipe("lstm", p, encoder.LSTM(biLSTM(p, inputs("caps"))), chain, model.Pick(p, 1500, 4500, 20000), lstmRate(p))
}

// BiLSTM is the bidirectional transducer: a softmax over the states of stacked LSTMs that read both ways.
func BiLSTM(p model.Profile) model.Recipe {
	return recipe("bilstm", p, biLSTM(p, inputs("caps")), head.UsualChain(model.WLL), model.Pick(p, 1500, 4500, 20000), lstmRate(p))
}

// BiLSTMCRF is BiLSTM under the sentence-level loss.
func BiLSTMCRF(p model.Profile) model.Recipe {
	return recipe("bilstm-crf", p, biLSTM(p, inputs("caps")), head.UsualChain(model.SLL), model.Pick(p, 1500, 4500, 20000), lstmRate(p))
}

// EncoderDecoder is the sequence-to-sequence tagger: a BiLSTM sums up the sentence in one vector, from which
// a second LSTM writes the tags. That LSTM also sees the word that it is tagging, unless aligned=false.
func EncoderDecoder(p model.Profile) model.Recipe {
	lstm := biLSTM(p, inputs("caps"))
	lstm.Layers = 1
	decoder := head.Decoder{Hidden: lstm.Hidden, Aligned: true, Loss: model.WLL, Scheme: corpus.IOBES, Beam: 4}
	return recipe("encoder-decoder", p, lstm, decoder, model.Pick(p, 800, 4000, 20000), lstmRate(p))
}

// LabelEmbeddingCRF is a BiLSTM-CRF in which one embedding of each tag gives both its emission and its transition scores.
func LabelEmbeddingCRF(p model.Profile) model.Recipe {
	chain := head.UsualChain(model.SLL)
	chain.Transitions = scorer.LabelEmbeddings{}
	return recipe("label-embedding-crf", p, biLSTM(p, inputs("caps")), chain, model.Pick(p, 1500, 4500, 20000), lstmRate(p))
}

// Huang2015 is the BiLSTM-CRF of Huang, Xu and Yu (2015), whose sparse features bypass the LSTM and add to its scores.
func Huang2015(p model.Profile) model.Recipe {
	lstm := encoder.BiLSTM{Below: inputs(), Hidden: model.Pick(p, 100, 128, 300), Layers: 1, Dropout: 0.3}
	chain := head.UsualChain(model.SLL)
	chain.Sparse = templates()
	chain.Sparse.Dropout = 0.5
	return recipe("huang2015", p, lstm, chain, model.Pick(p, 800, 4000, 20000), lstmRate(p))
}

// Lample2016 is the LSTM-CRF of Lample et al. (2016): a BiLSTM over each word's characters, one over the words,
// a tanh layer and the CRF.
func Lample2016(p model.Profile) model.Recipe {
	words := inputs()
	words.Words.Rare = 1
	words.Features.Rare = 1
	words.Characters = encoder.CharacterLSTM{Size: 50}
	words.Dropout = 0.5
	chain := head.UsualChain(model.SLL)
	chain.Top.Size = 100
	return recipe("lample2016", p, encoder.BiLSTM{Below: words, Hidden: 100, Layers: 1}, chain, model.Pick(p, 800, 4000, 20000), lstmRate(p))
}

// Chiu2016 is the BiLSTM-CNN of Chiu and Nichols (2016): filters over each word's characters, and its capitals.
// The feature "gazetteer" adds their lexicons.
func Chiu2016(p model.Profile) model.Recipe {
	words := inputs("caps")
	words.Characters = encoder.CharacterCNN{Size: 53}
	lstm := encoder.BiLSTM{Below: words, Hidden: model.Pick(p, 100, 128, 275), Layers: 1, Dropout: model.Pick(p, 0.3, 0.5, 0.68)}
	return recipe("chiu2016", p, lstm, head.UsualChain(model.SLL), model.Pick(p, 800, 4000, 20000), lstmRate(p))
}

// SemiCRF is a neural semi-Markov CRF: a BiLSTM scores whole labelled segments.
func SemiCRF(p model.Profile) model.Recipe {
	lstm := biLSTM(p, inputs("caps"))
	lstm.Layers = 1
	return recipe("semi-crf", p, lstm, head.UsualSegments(), model.Pick(p, 500, 3000, 20000), lstmRate(p))
}

// He2017 is the role labeller of He et al. (2017): highway LSTMs that take turns in direction, a softmax for each word,
// and Viterbi with illegal moves forbidden.
func He2017(p model.Profile) model.Recipe {
	words := inputs()
	words.Dropout = 0.2
	chain := head.UsualChain(model.WLL)
	chain.Scheme = corpus.IOB2
	if p == model.Standard { // These make up for some of its small size. With IOBES, a span's end is predicted as well as its start.
		words.Features.Names = model.List{"caps", "suffix"}
		chain.Scheme = corpus.IOBES
	}
	highway := encoder.Highway{Below: words, Hidden: model.Pick(p, 64, 128, 300), Layers: model.Pick(p, 2, 4, 8), Dropout: 0.1}
	return recipe("he2017", p, highway, chain, model.Pick(p, 1200, 16500, 200000), 0.003)
}
