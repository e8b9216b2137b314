package depparser

import (
	"github.com/trellis/trellis/lib/encoder"
	"github.com/trellis/trellis/lib/head"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/scorer"
)

// chenInputs are the small embeddings of Chen and Manning (2014).
func chenInputs() encoder.Inputs {
	words := inputs(0.2)
	words.Words.Size = 50
	return words
}

// Chen2014 is the parser of Chen and Manning (2014), the chapter's Model 1: one cubic hidden layer over the words and
// tags of 18 places in an arc-standard state, and the labels of 12.
func Chen2014(p model.Profile) model.Recipe {
	slots := scorer.Slots{Slots: model.List{"chen"}, Hidden: 200, Depth: 1, Activation: nn.CubeActivation, Dropout: dropout(p)}
	r := recipe("chen2014", p, chenInputs(), head.UsualArcStandard(slots))
	r.Rate = model.Pick(p, 0.004, 0.002, 0.001)
	return r
}

// BiLSTMTransition is the chapter's Model 2: a hidden layer over the BiLSTM states of s0, s1, s2 and b0.
func BiLSTMTransition(p model.Profile) model.Recipe {
	slots := scorer.FourSlots()
	slots.Hidden = 200
	slots.Dropout = dropout(p)
	r := recipe("bilstm-transition", p, biLSTM(p), head.UsualArcStandard(slots))
	r.Steps = model.Pick(p, 600, 4000, 50000)
	return r
}

// StackLSTM is the parser of Dyer et al. (2015), the chapter's Model 3: one LSTM each over the stack of composed
// subtrees, the buffer and the actions so far.
func StackLSTM(p model.Profile) model.Recipe {
	r := recipe("stack-lstm", p, inputs(0.25), head.UsualArcStandard(scorer.UsualStackLSTM(p)))
	r.Steps = model.Pick(p, 600, 5000, 50000)
	return r
}

// Ballesteros2016 is the stack LSTM of Ballesteros et al. (2016): arc-hybrid, and trained on states that it samples itself.
func Ballesteros2016(p model.Profile) model.Recipe {
	parser := head.UsualArcHybrid(scorer.UsualStackLSTM(p))
	parser.Explore = true
	parser.Pretrain = 0.4
	r := recipe("ballesteros2016", p, inputs(0.25), parser)
	r.Steps = model.Pick(p, 500, 3000, 50000)
	return r
}

// LinearBeam is the chapter's linear global parser: sparse features of arc-standard states, normalised over the beam.
func LinearBeam(p model.Profile) model.Recipe {
	parser := head.UsualArcStandard(scorer.SparseActions{})
	parser.Loss = model.SLL
	parser.Beam = 8
	parser.Pretrain = 0.25
	r := recipe("linear-beam", p, nil, parser)
	r.Steps = model.Pick(p, 600, 2200, 10000)
	r.Rate = 0.03
	r.Optimiser = model.Optimiser{Beta2: 0.999}
	return r
}

// Andor2016 is the globally normalised parser of Andor et al. (2016): two hidden layers over the features of Chen2014,
// trained locally at first, and then over its beam with early update.
func Andor2016(p model.Profile) model.Recipe {
	slots := scorer.Slots{Slots: model.List{"chen"}, Hidden: model.Pick(p, 100, 200, 1024), Depth: 2, Activation: nn.ReLUActivation, Dropout: dropout(p)}
	parser := head.UsualArcStandard(slots)
	parser.Loss = model.SLL
	parser.Beam = model.Pick(p, 8, 8, 32)
	parser.Pretrain = 0.6
	r := recipe("andor2016", p, chenInputs(), parser)
	r.Steps = model.Pick(p, 700, 4500, 50000)
	r.Rate = model.Pick(p, 0.004, 0.002, 0.001)
	return r
}
