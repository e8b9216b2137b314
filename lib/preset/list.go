package preset

import (
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/lm"
	"github.com/trellis/trellis/lib/model/tagger"
)

// List gives every preset, in the order of the lessons.
func List() []Preset {
	tagging := func(at func(model.Profile) tagger.Config, summary string) Preset {
		return define[*tagger.Model]("tagger", at, summary)
	}
	return []Preset{
		tagging(tagger.LinearCRF, "the classical CRF over sparse feature templates"),
		tagging(tagger.Window, "Collobert's window network: five words' embeddings and one HardTanh layer"),
		tagging(tagger.SentenceCNN, "Collobert's sentence network: relative positions, a convolution and the maximum over time"),
		tagging(tagger.FFNNCRF, "a neural CRF over a word and its two neighbours"),
		tagging(tagger.TanhCRF, "a neural CRF with one tanh layer over five words"),
		tagging(tagger.LSTM, "the transducer: an LSTM that reads left to right"),
		tagging(tagger.BiLSTM, "the bidirectional transducer: stacked LSTMs that read both ways"),
		tagging(tagger.EncoderDecoder, "the sequence-to-sequence tagger, decoded with a beam"),
		tagging(tagger.BiLSTMCRF, "the BiLSTM under a chain CRF"),
		tagging(tagger.LabelEmbeddingCRF, "a BiLSTM-CRF whose emissions and transitions come from embeddings of the tags"),
		tagging(tagger.Huang2015, "sparse features and a BiLSTM in one CRF"),
		tagging(tagger.Lample2016, "a BiLSTM-CRF with an LSTM over each word's characters"),
		tagging(tagger.Chiu2016, "a BiLSTM-CRF with a CNN over each word's characters"),
		tagging(tagger.SemiCRF, "a neural semi-Markov CRF, which scores whole segments"),
		tagging(tagger.He2017, "a deep highway LSTM for semantic roles, with constrained decoding"),
		tagging(tagger.BeamTagger, "a transition-based tagger, normalised at each word or over its beam"),
		define[*lm.Model]("lm", lm.Ranking, "Collobert's ranking language model, which learns word vectors from any text"),
	}
}
