// Package lm holds the ranking language model of Collobert et al. (2011), which learns word vectors from unlabelled text.
//
// A network scores a window of words. It learns to score each real window x at least 1 above the same window with
// a random word w in the middle:
//
//	loss = Σ_x mean_w max(0, 1 - f(x) + f(x with w)).
//
// The model predicts no annotation. Its product is the file vectors.txt in its run's folder, in word2vec's text format,
// and its score is the share of held-out windows that it ranks above a corrupted copy.
package lm

import (
	"context"
	"io"

	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/train"
)

// A Config is the recipe of a ranking language model.
type Config struct {
	model.Base
	Embedding int `set:"embedding" min:"1" max:"4096" help:"the size of the word vectors"`
	Words     int `set:"words" min:"2" help:"how many of the commonest words get a vector"`
	Radius    int `set:"radius" min:"1" max:"20" help:"the words read on each side"`
	Hidden    int `set:"hidden" min:"1" max:"8192" help:"units in a hidden layer"`
	Layers    int `set:"layers" min:"1" max:"32" help:"hidden layers"`
	Noise     int `set:"noise" min:"1" max:"64" help:"corrupted copies of each window"`
}

// Ranking is the paper's model: windows of 11 words, vectors of 50 and a HardTanh layer of 100.
func Ranking(p model.Profile) Config {
	return Config{
		Base: model.Base{Preset: "ranking-lm", Profile: p, Seed: 1, Schedule: train.Schedule{
			Steps: model.Pick(p, 2000, 12000, 200000), Batch: 768, Rate: 0.004,
		}},
		Embedding: 50, Words: model.Pick(p, 10000, 30000, 130000), Radius: 5, Hidden: 100, Layers: 1, Noise: 4,
	}
}

// Name is the preset's.
func (c Config) Name() string { return c.Preset }

// Settings lists every choice but the seed.
func (c Config) Settings() []result.Setting { return model.Settings(c) }

// Files is empty: training reads only the corpus.
func (Config) Files(context.Context, io.Writer) ([]string, error) { return nil, nil }
