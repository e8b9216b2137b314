package conparser

import (
	"github.com/trellis/trellis/lib/encoder"
	"github.com/trellis/trellis/lib/guess"
	"github.com/trellis/trellis/lib/head"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/scorer"
)

// LocalSpan is the local parser of Zhang's chapter: a stacked BiLSTM over words, characters and tags, and a softmax
// for each span with a label for "no phrase". CKY finds the tree's shape first, and its labels afterwards.
func LocalSpan(p model.Profile) model.Recipe {
	words := inputs(0.3)
	words.Characters = encoder.CharacterLSTM{Size: 50}
	r := recipe("local-span", p, biLSTM(p, words), head.Spans{Span: scorer.Ends{Hidden: top(p)}, Loss: model.WLL, Tags: guess.PredictedTags})
	r.Steps = model.Pick(p, 500, 4500, 50000)
	return r
}

// SpanCRF is LocalSpan's scorer under the tree CRF. With loss=hinge and span=differences it is the chart parser of
// Stern, Andreas and Klein (2017).
func SpanCRF(p model.Profile) model.Recipe {
	r := LocalSpan(p).With(model.SLL)
	r.Preset = "span-crf"
	return r
}

// RNNG is the generative, stack-only recurrent neural network grammar of Kuncoro et al. (2017). It chooses among the
// best trees of a span parser that trains beside it.
func RNNG(p model.Profile) model.Recipe {
	lstm := biLSTM(p, inputs(0.3, "caps", "suffix"))
	rnng := scorer.RNNG{
		State:      model.Pick(p, 48, 96, 256),
		Compose:    true,
		Common:     common(p),
		Dropout:    lstm.Dropout,
		Candidates: model.Pick(p, 10, 20, 100),
		Blend:      model.Pick(p, 1.0, 1, 0),
	}
	return recipe("rnng", p, lstm, head.Spans{Span: scorer.Ends{Hidden: top(p)}, Loss: model.SLL, Reranker: rnng, Tags: guess.PredictedTags})
}
