package depparser

import (
	"github.com/trellis/trellis/lib/encoder"
	"github.com/trellis/trellis/lib/guess"
	"github.com/trellis/trellis/lib/head"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/scorer"
)

// BERTBiaffine is the biaffine parser over a fine-tuned transformer, as in Kondratyuk and Straka (2019). It reads only words.
func BERTBiaffine(p model.Profile) model.Recipe {
	arcs := head.UsualArcs(scorer.Biaffine{Hidden: model.Pick(p, 200, 500, 500), Activation: nn.ReLUActivation, Dropout: dropout(p)})
	arcs.LabelSize = model.Pick(p, 64, 100, 100)
	arcs.Treebank.Tags = guess.NoTags
	r := recipe("bert-biaffine", p, encoder.PretrainedFor(p), arcs)
	r.Steps = model.Pick(p, 300, 1600, 10000)
	r.Batch = 384
	r.Rate = model.Pick(p, 0.002, 0.001, 0.001)
	return r
}
