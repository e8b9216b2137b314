package conparser

import (
	"github.com/trellis/trellis/lib/encoder"
	"github.com/trellis/trellis/lib/guess"
	"github.com/trellis/trellis/lib/head"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/scorer"
)

// BERTSpan is the span parser over a fine-tuned transformer, after Kitaev, Cao and Klein (2019), under the tree CRF.
// It reads only words.
func BERTSpan(p model.Profile) model.Recipe {
	spans := head.Spans{Span: scorer.Ends{Hidden: model.Pick(p, 128, 250, 250)}, Loss: model.SLL, Tags: guess.NoTags}
	r := recipe("bert-span", p, encoder.PretrainedFor(p), spans)
	r.Steps = model.Pick(p, 300, 1600, 10000)
	r.Batch = 384
	r.Rate = model.Pick(p, 0.002, 0.001, 0.001)
	return r
}
