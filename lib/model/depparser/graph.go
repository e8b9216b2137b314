package depparser

import (
	"github.com/trellis/trellis/lib/encoder"
	"github.com/trellis/trellis/lib/guess"
	"github.com/trellis/trellis/lib/head"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/scorer"
)

// LocalArc is the local parser of Zhang's chapter: a BiLSTM, bilinear plus linear scores, and a softmax over each word's heads.
func LocalArc(p model.Profile) model.Recipe {
	return recipe("local-arc", p, biLSTM(p), head.UsualArcs(scorer.Bilinear{}))
}

// FFNNArc is the feed-forward parser of Durrett's lecture: a hidden layer over the words around a head and a modifier,
// and the distance between them.
func FFNNArc(p model.Profile) model.Recipe {
	window := encoder.Window{Below: inputs(0.33), Radius: 2, Hidden: 200, Layers: 1, Activation: nn.ReLUActivation, Dropout: dropout(p)}
	arcs := head.UsualArcs(scorer.FeedForward{Hidden: 100, Activation: nn.ReLUActivation, Distance: true})
	arcs.Loss = model.Hinge
	arcs.Decoder = head.Eisner
	return recipe("ffnn-arc", p, window, arcs)
}

// Kiperwasser2016 is the graph-based parser of Kiperwasser and Goldberg (2016): a hidden layer over two BiLSTM states,
// under the hinge loss with Eisner's algorithm. With system=arc-hybrid it is their transition-based parser.
func Kiperwasser2016(p model.Profile) model.Recipe {
	arcs := head.UsualArcs(scorer.FeedForward{Hidden: 100, Activation: nn.TanhActivation})
	arcs.Loss = model.Hinge
	arcs.Decoder = head.Eisner
	arcs.Pretrain = 0.3
	slots := scorer.FourSlots()
	slots.Dropout = dropout(p)
	transitions := head.UsualArcHybrid(slots)
	transitions.Explore = true
	r := recipe("kiperwasser2016", p, biLSTM(p), arcs)
	r.Variants = []model.Head{transitions}
	return r
}

// Biaffine is the deep biaffine parser of Dozat and Manning (2017). Under SLL it is a tree CRF.
func Biaffine(p model.Profile) model.Recipe {
	dropout := model.Pick(p, 0.1, 0.33, 0.33)
	lstm := encoder.BiLSTM{Below: inputs(0.33), Hidden: model.Pick(p, 125, 200, 400), Layers: model.Pick(p, 1, 2, 3), Dropout: dropout}
	arcs := head.UsualArcs(scorer.Biaffine{Hidden: model.Pick(p, 100, 200, 500), Activation: nn.ReLUActivation, Dropout: dropout})
	arcs.LabelSize = model.Pick(p, 48, 64, 100)
	arcs.Pretrain = 0.3
	r := recipe("biaffine", p, lstm, arcs)
	r.Steps = model.Pick(p, 600, 6000, 50000)
	r.Batch = model.Pick(p, 768, 768, 5000)
	r.Beta2 = 0.9
	return r
}

// Cheng2016 is the two-way attention parser of Cheng et al. (2016): a recurrent query from each side attends over
// the candidate heads, and the head that it expects feeds its next step.
func Cheng2016(p model.Profile) model.Recipe {
	lstm := encoder.BiLSTM{Below: inputs(0.33), Hidden: model.Pick(p, 100, 125, 368), Layers: 1, Dropout: dropout(p)}
	return recipe("cheng2016", p, lstm, head.UsualArcs(scorer.Attention{Hidden: model.Pick(p, 32, 64, 368), SoftHeads: true}))
}

// Hashimoto2017 is the syntactic part of the joint many-task model of Hashimoto et al. (2017): one BiLSTM each for
// parts of speech, chunks and heads, and each reads what those below it believe.
func Hashimoto2017(p model.Profile) model.Recipe {
	words := inputs(0.33)
	words.Characters = encoder.CharacterCNN{Size: 50}
	arcs := head.UsualArcs(scorer.Bilinear{})
	arcs.Treebank.Tags = guess.NoTags
	return recipe("hashimoto2017", p, encoder.ManyTask{Below: words, Hidden: 100, LowerTasks: true, Dropout: dropout(p)}, arcs)
}

// Kuncoro2016 is the distilled parser of Kuncoro et al. (2016): a first-order MST parser under the hinge loss, in which
// a wrong arc costs the less, the more members of an ensemble of stack-LSTM parsers vote for it.
func Kuncoro2016(p model.Profile) model.Recipe {
	lstm := biLSTM(p)
	lstm.Hidden = 100
	arcs := head.UsualArcs(scorer.FeedForward{Hidden: 100, Activation: nn.TanhActivation})
	arcs.Loss = model.Hinge
	arcs.Pretrain = 0.3
	arcs.Ensemble = head.Ensemble{Members: model.Pick(p, 3, 5, 21), Steps: model.Pick(p, 150, 1600, 20000)}
	return recipe("kuncoro2016", p, lstm, arcs)
}
