// Package lm holds the ranking language model of Collobert et al. (2011), which learns word vectors from unlabelled text.
// Its product is the file vectors.txt in its run's folder, in word2vec's text format.
package lm

import (
	"github.com/trellis/trellis/lib/head"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/train"
)

func init() {
	model.RegisterPreset(model.Preset{Family: "lm", At: Ranking, Summary: "Collobert's ranking language model, which learns word vectors from any text"})
}

// Ranking is the paper's model: windows of 11 words, vectors of 50 and a HardTanh layer of 100.
func Ranking(p model.Profile) model.Recipe {
	return model.Recipe{
		Preset:    "ranking-lm",
		Profile:   p,
		Seed:      1,
		Head:      head.Ranking{Embedding: 50, Words: model.Pick(p, 10000, 30000, 130000), Radius: 5, Hidden: 100, Layers: 1, Noise: 4},
		Schedule:  train.Schedule{Steps: model.Pick(p, 2000, 12000, 200000), Batch: 768, Rate: 0.004},
		Optimiser: model.Optimiser{Clip: 1, Beta2: 0.999},
	}
}
