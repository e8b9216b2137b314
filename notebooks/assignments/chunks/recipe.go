package chunks

import (
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/head"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/train"
)

// longest is the height of a usual grid.
const longest = 48

// Recipe is a chain of IOB2 tags over an encoder. Every chunker gets the same budget: about 550 batches of 768 tokens.
func Recipe(encoder model.Encoder, loss model.Loss) model.Recipe {
	return model.Recipe{
		Preset:    "chunker",
		Seed:      1,
		Encoder:   encoder,
		Head:      head.Chain{Loss: loss, Scheme: corpus.IOB2},
		Schedule:  train.Schedule{Steps: 550, Batch: 768, Rate: 0.01},
		Optimiser: model.Optimiser{Clip: 1},
	}
}

// Trim is a corpus without its test set, from which the blind file is drawn, and without the training sentences of over
// 48 words, which would make training compile a second shape.
func Trim(c *corpus.Corpus) *corpus.Corpus {
	trimmed := *c
	trimmed.Train = slices.DeleteFunc(slices.Clone(c.Train), func(s corpus.Sentence) bool { return len(s.Words) > longest })
	trimmed.Test = nil
	return &trimmed
}
