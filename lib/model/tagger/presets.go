package tagger

import (
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/train"
)

// plain has the choices that the presets share. All train with Adam, whatever their papers used.
func plain(preset string, p model.Profile) Config {
	return Config{
		Base: model.Base{Preset: preset, Profile: p, Seed: 1, Schedule: train.Schedule{
			Steps: model.Pick(p, 1500, 5000, 20000), Batch: 768, Rate: 0.004, Patience: 10,
		}},
		Embedding: 100, Vectors: "none", Rare: 0.5, Features: model.List{"caps"}, Gazetteer: "builtin",
		Characters: NoCharacters, Spelling: 50,
		Radius: 2, Hidden: 100, Layers: 1, Activation: Tanh,
		Output: ChainOutput, Loss: model.SLL, Scheme: corpus.IOBES, Transitions: TableTransitions, Beam: 1,
		Dropout: 0.3, InputDropout: 0.4, SparseDropout: 0.3, Clip: 1,
	}
}

// Window is the window network of Collobert et al. (2011): five words' embeddings, a linear layer and HardTanh.
func Window(p model.Profile) Config {
	c := plain("window", p)
	c.Encoder, c.Embedding, c.Hidden, c.Activation, c.Loss = WindowEncoder, 50, 300, HardTanh, model.WLL
	c.Dropout, c.InputDropout = 0.1, 0.3
	return c
}

// BiLSTM is the bidirectional transducer: a softmax over the states of stacked LSTMs that read both ways.
func BiLSTM(p model.Profile) Config {
	c := plain("bilstm", p)
	c.Encoder, c.Loss = BiLSTMEncoder, model.WLL
	c.Hidden, c.Layers = model.Pick(p, 100, 128, 200), model.Pick(p, 1, 2, 2)
	return c
}
