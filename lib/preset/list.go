package preset

import (
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/conparser"
	"github.com/trellis/trellis/lib/model/depparser"
	"github.com/trellis/trellis/lib/model/lm"
	"github.com/trellis/trellis/lib/model/tagger"
)

// List gives every preset, in the order of the lessons.
func List() []Preset {
	tagging := func(at func(model.Profile) tagger.Config, summary string) Preset {
		return define[*tagger.Model]("tagger", at, summary)
	}
	dependencies := func(at func(model.Profile) depparser.Config, summary string) Preset {
		return define[*depparser.Model]("depparser", at, summary)
	}
	constituents := func(at func(model.Profile) conparser.Config, summary string) Preset {
		return define[*conparser.Model]("conparser", at, summary)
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
		tagging(tagger.Lin2009, "a linear CRF with k-means clusters of the phrases of unlabelled text"),
		tagging(tagger.Passos2014, "two stacked CRFs with lexicon-infused vectors of phrases"),
		tagging(tagger.Luo2015, "a sparse semi-Markov CRF that types each segment and links it to a table of names"),
		tagging(tagger.He2017, "a deep highway LSTM for semantic roles, with constrained decoding"),
		tagging(tagger.BeamTagger, "a transition-based tagger, normalised at each word or over its beam"),
		define[*lm.Model]("lm", lm.Ranking, "Collobert's ranking language model, which learns word vectors from any text"),
		dependencies(depparser.LocalArc, "the chapter's local parser: a BiLSTM, bilinear scores and a softmax over each word's heads"),
		dependencies(depparser.FFNNArc, "a feed-forward score for each head and modifier, under the hinge loss"),
		dependencies(depparser.Kiperwasser2016, "a feed-forward score over BiLSTM states, for arcs or for arc-hybrid actions"),
		dependencies(depparser.Biaffine, "Dozat and Manning's deep biaffine parser; loss=sll makes it a tree CRF"),
		dependencies(depparser.Cheng2016, "two-way attention over heads, in which each word's expected head feeds the next"),
		dependencies(depparser.Hashimoto2017, "the many-task stack: one BiLSTM each for tags, chunks and heads"),
		dependencies(depparser.Kuncoro2016, "an ensemble's votes, distilled into one MST parser"),
		dependencies(depparser.Chen2014, "the chapter's Model 1: arc-standard with 48 embedded features"),
		dependencies(depparser.BiLSTMTransition, "the chapter's Model 2: arc-standard with four BiLSTM states"),
		dependencies(depparser.StackLSTM, "the chapter's Model 3: LSTMs over the stack, the buffer and the actions"),
		dependencies(depparser.Ballesteros2016, "the stack LSTM, trained with exploration under a dynamic oracle"),
		dependencies(depparser.LinearBeam, "a sparse transition-based parser, normalised over its beam"),
		dependencies(depparser.Andor2016, "a feed-forward transition-based parser, normalised over its beam"),
		constituents(conparser.LocalSpan, "the chapter's local parser: a BiLSTM, a softmax for each span, and structure-first CKY"),
		constituents(conparser.SpanCRF, "the same scorer under the tree CRF, or the hinge loss"),
		constituents(conparser.PCFG, "the treebank grammar: rules with their relative frequencies"),
		constituents(conparser.Hall2014, "a CRF over anchored rules with sparse surface features"),
		constituents(conparser.RuleCRF, "the chapter's neural tree CRF: a span's vector, a matrix and a rule's embedding"),
		constituents(conparser.Durrett2015, "sparse and dense scores of anchored rules, added in one chart"),
		constituents(conparser.Socher2013, "the continuous-state grammar, which reranks the PCFG's best trees"),
		constituents(conparser.RNNG, "the stack-only recurrent neural network grammar, which reranks a span parser's best trees"),
	}
}
