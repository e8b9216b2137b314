package tagger

import (
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/input"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/train"
)

// presets are what Config.Name compares a recipe with.
var presets = []func(model.Profile) Config{
	LinearCRF, Window, SentenceCNN, FFNNCRF, TanhCRF, LSTM, BiLSTM, EncoderDecoder, BiLSTMCRF, LabelEmbeddingCRF,
	Huang2015, Lample2016, Chiu2016, SemiCRF, He2017, BeamTagger, Lin2009, Passos2014, Luo2015,
}

// plain has the choices that the presets share. All train with Adam, whatever their papers used.
func plain(preset string, p model.Profile) Config {
	words := input.Plain()
	words.Features = model.List{"caps"}
	return Config{
		Base: model.Base{Preset: preset, Profile: p, Seed: 1, Schedule: train.Schedule{
			Steps: model.Pick(p, 1500, 5000, 20000), Batch: 768, Rate: 0.004,
		}},
		Words: words, Text: builtin,
		Radius: 2, Hidden: 100, Layers: 1, Activation: nn.TanhActivation,
		Output: ChainOutput, Loss: model.SLL, Scheme: corpus.IOBES, Transitions: TableTransitions, Beam: 1,
		Dropout: 0.3, SparseDropout: 0.3, Clip: 1,
	}
}

// Window is the window network of Collobert et al. (2011): five words' embeddings, a linear layer and HardTanh.
func Window(p model.Profile) Config {
	c := plain("window", p)
	c.Encoder, c.Embedding, c.Hidden, c.Activation, c.Loss = WindowEncoder, 50, 300, nn.HardTanhActivation, model.WLL
	c.Dropout, c.InputDropout = 0.1, 0.3
	return c
}

// BiLSTM is the bidirectional transducer: a softmax over the states of stacked LSTMs that read both ways.
func BiLSTM(p model.Profile) Config {
	c := plain("bilstm", p)
	c.Encoder, c.Loss = BiLSTMEncoder, model.WLL
	c.Hidden, c.Layers = model.Pick(p, 100, 128, 200), model.Pick(p, 1, 2, 2)
	c.Steps, c.Rate = model.Pick(p, 1500, 4500, 20000), model.Pick(p, 0.005, 0.005, 0.002)
	return c
}

// LinearCRF is the classical CRF: a weight for each pair of a sparse feature and a tag, and no network.
func LinearCRF(p model.Profile) Config {
	c := plain("linear-crf", p)
	c.Encoder, c.Features, c.Templates = NoEncoder, nil, model.List{"words", "affixes", "shape", "pos", "focus"}
	c.Steps, c.Rate, c.Clip = model.Pick(p, 1000, 2500, 10000), 0.03, 0
	return c
}

// Lin2009 is the CRF of Lin and Wu (2009), whose features include the k-means clusters of the words and phrases of
// unlabelled text. The setting clusters=none leaves them out.
func Lin2009(p model.Profile) Config {
	c := LinearCRF(p)
	c.Preset, c.Templates = "lin2009", append(c.Templates, "clusters")
	c.Clusters, c.Steps = model.Pick(p, model.List{"64", "256"}, model.List{"64", "256", "1024"}, model.List{"64", "256", "1024"}), model.Pick(p, 800, 1600, 10000)
	return c
}

// Passos2014 is the system of Passos, Kumar and McCallum (2014): two stacked CRFs with gazetteers, and with vectors of
// phrases that learned to predict both their contexts and the lexicons that list them. With infusion=false they learn only the first.
func Passos2014(p model.Profile) Config {
	c := LinearCRF(p)
	c.Preset, c.Templates, c.Stacked = "passos2014", append(c.Templates, "gazetteer"), true
	c.PhraseVectors, c.Infusion, c.InputDropout, c.Steps = 50, true, 0.1, model.Pick(p, 500, 1400, 10000)
	return c
}

// Luo2015 is the joint model of Luo et al. (2015): a sparse semi-Markov CRF in which a segment takes a type and
// a link to a table of names. With linking=false the table is only a gazetteer.
func Luo2015(p model.Profile) Config {
	c := LinearCRF(p)
	c.Preset, c.Templates, c.Output, c.Linking = "luo2015", append(c.Templates, "gazetteer"), SegmentsOutput, true
	c.Steps = model.Pick(p, 500, 1400, 10000)
	return c
}

// SentenceCNN is the sentence network of Collobert et al. (2011): a convolution over the whole sentence, with each
// word's distance from the one being tagged, and then the maximum over time.
func SentenceCNN(p model.Profile) Config {
	c := Window(p)
	c.Preset, c.Encoder, c.Radius, c.Loss = "sentence-cnn", SentenceEncoder, 1, model.SLL
	c.Hidden, c.Top, c.Steps = model.Pick(p, 100, 200, 300), model.Pick(p, 100, 200, 500), model.Pick(p, 800, 5000, 50000)
	return c
}

// FFNNCRF is the feed-forward neural CRF of Durrett's lecture: W·ReLU(V·x) over a word and its two neighbours.
func FFNNCRF(p model.Profile) Config {
	c := Window(p)
	c.Preset, c.Radius, c.Activation, c.Features, c.Loss = "ffnn-crf", 1, nn.ReLUActivation, nil, model.SLL
	return c
}

// TanhCRF is the simple neural CRF of Zhang's chapter: one tanh layer over five words.
func TanhCRF(p model.Profile) Config {
	c := Window(p)
	c.Preset, c.Activation, c.Features, c.Loss = "tanh-crf", nn.TanhActivation, nil, model.SLL
	return c
}

// LSTM is the transducer: a softmax over the states of an LSTM that has read no further than the word itself.
func LSTM(p model.Profile) Config {
	c := BiLSTM(p)
	c.Preset, c.Encoder = "lstm", LSTMEncoder
	return c
}

// EncoderDecoder is the sequence-to-sequence tagger: a BiLSTM sums up the sentence in one vector, from which
// a second LSTM writes the tags. With Aligned, that LSTM also sees the word that it is tagging.
func EncoderDecoder(p model.Profile) Config {
	c := BiLSTM(p)
	c.Preset, c.Output, c.Layers, c.Beam, c.Aligned = "encoder-decoder", DecoderOutput, 1, 4, true
	c.Steps = model.Pick(p, 800, 4000, 20000)
	return c
}

// BiLSTMCRF is BiLSTM under the sentence-level loss.
func BiLSTMCRF(p model.Profile) Config {
	c := BiLSTM(p)
	c.Preset, c.Loss = "bilstm-crf", model.SLL
	return c
}

// LabelEmbeddingCRF is a BiLSTM-CRF in which one embedding of each tag gives both its emission and its transition scores.
func LabelEmbeddingCRF(p model.Profile) Config {
	c := BiLSTMCRF(p)
	c.Preset, c.Transitions = "label-embedding-crf", EmbeddingTransitions
	return c
}

// Huang2015 is the BiLSTM-CRF of Huang, Xu and Yu (2015), whose sparse features bypass the LSTM and add to its scores.
func Huang2015(p model.Profile) Config {
	c := BiLSTMCRF(p)
	c.Preset, c.Features, c.Templates = "huang2015", nil, model.List{"words", "affixes", "shape", "pos", "focus"}
	c.Hidden, c.Layers, c.Steps, c.SparseDropout = model.Pick(p, 100, 128, 300), 1, model.Pick(p, 800, 4000, 20000), 0.5
	return c
}

// Lample2016 is the LSTM-CRF of Lample et al. (2016): a BiLSTM over each word's characters, one over the words,
// a tanh layer and the CRF.
func Lample2016(p model.Profile) Config {
	c := BiLSTMCRF(p)
	c.Preset, c.Features, c.Characters, c.Rare = "lample2016", nil, input.CharacterLSTM, 1
	c.Hidden, c.Layers, c.Top, c.Dropout, c.InputDropout = 100, 1, 100, 0, 0.5
	c.Steps = model.Pick(p, 800, 4000, 20000)
	return c
}

// Chiu2016 is the BiLSTM-CNN of Chiu and Nichols (2016): filters over each word's characters, and its capitals.
// The feature "gazetteer" adds their lexicons.
func Chiu2016(p model.Profile) Config {
	c := BiLSTMCRF(p)
	c.Preset, c.Characters, c.Spelling = "chiu2016", input.CharacterCNN, 53
	c.Hidden, c.Layers, c.Dropout = model.Pick(p, 100, 128, 275), 1, model.Pick(p, 0.3, 0.5, 0.68)
	c.Steps = model.Pick(p, 800, 4000, 20000)
	return c
}

// SemiCRF is a neural semi-Markov CRF: a BiLSTM scores whole labelled segments.
func SemiCRF(p model.Profile) Config {
	c := BiLSTMCRF(p)
	c.Preset, c.Output, c.Layers, c.Steps = "semi-crf", SegmentsOutput, 1, model.Pick(p, 500, 3000, 20000)
	return c
}

// He2017 is the role labeller of He et al. (2017): highway LSTMs that take turns in direction, a softmax for each word,
// and Viterbi with illegal moves forbidden.
func He2017(p model.Profile) Config {
	c := plain("he2017", p)
	c.Encoder, c.Features, c.Scheme, c.Loss, c.Constrained = HighwayEncoder, nil, corpus.IOB2, model.WLL, true
	c.Hidden, c.Layers, c.Steps = model.Pick(p, 64, 128, 300), model.Pick(p, 2, 4, 8), model.Pick(p, 1200, 16500, 200000)
	c.Dropout, c.InputDropout, c.Rate = 0.1, 0.2, 0.003
	if p == model.Standard { // These make up for some of its small size. With IOBES, a span's end is predicted as well as its start.
		c.Scheme, c.Features = corpus.IOBES, model.List{"caps", "suffix"}
	}
	return c
}

// BeamTagger is a transition-based tagger after Andor et al. (2016): a feed-forward network over a window of words and
// the last two tags. Under SLL it is normalised over its beam, with early update; under WLL, at each word.
func BeamTagger(p model.Profile) Config {
	c := Window(p)
	c.Preset, c.Output, c.Loss, c.Beam, c.Activation, c.Hidden = "beam-tagger", HistoryOutput, model.SLL, 8, nn.ReLUActivation, 200
	c.Steps, c.Pretrain = model.Pick(p, 800, 4000, 20000), model.Pick(p, 500, 2000, 10000)
	return c
}
