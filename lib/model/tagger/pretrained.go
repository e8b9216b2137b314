package tagger

import (
	"github.com/trellis/trellis/lib/encoder"
	"github.com/trellis/trellis/lib/head"
	"github.com/trellis/trellis/lib/model"
)

// BERTCRF is a fine-tuned transformer under a chain CRF. With loss=wll it is the tagger of Devlin et al. (2019).
func BERTCRF(p model.Profile) model.Recipe {
	r := recipe("bert-crf", p, encoder.PretrainedFor(p), head.UsualChain(model.SLL), model.Pick(p, 200, 1200, 4000), 0.002)
	r.Batch = 384
	return r
}
