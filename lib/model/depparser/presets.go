package depparser

import (
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/input"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/train"
)

// plain has the choices that the presets share. All train with Adam, whatever their papers used.
func plain(preset string, p model.Profile) Config {
	words := input.Plain()
	words.InputDropout = 0.33
	return Config{
		Base: model.Base{Preset: preset, Profile: p, Seed: 1, Schedule: train.Schedule{
			Steps: model.Pick(p, 600, 3000, 50000), Batch: 768, Rate: model.Pick(p, 0.006, 0.004, 0.002),
		}},
		Words: words, Tags: input.PredictedTags, TagSize: 64, Nonprojective: Lift,
		Encoder: BiLSTMEncoder, Hidden: 125, Layers: model.Pick(p, 1, 2, 2),
		System: GraphBased, Scorer: FeedForwardScorer, Top: 100, Activation: nn.TanhActivation, LabelSize: 64,
		Loss: model.WLL, Decoder: MST, Order: 1, Beam: 1,
		Dropout: model.Pick(p, 0.1, 0.25, 0.33), Clip: 1, Beta2: 0.99,
	}
}

// LocalArc is the local parser of Zhang's chapter: a BiLSTM, bilinear plus linear scores, and a softmax over each word's heads.
func LocalArc(p model.Profile) Config {
	c := plain("local-arc", p)
	c.Scorer = BilinearScorer
	return c
}

// FFNNArc is the feed-forward parser of Durrett's lecture: a hidden layer over the words around a head and a modifier,
// and the distance between them.
func FFNNArc(p model.Profile) Config {
	c := plain("ffnn-arc", p)
	c.Encoder, c.Hidden, c.Layers, c.Activation, c.Distance = WindowEncoder, 200, 1, nn.ReLUActivation, true
	c.Loss, c.Decoder = model.Hinge, Eisner
	return c
}

// Kiperwasser2016 is the graph-based parser of Kiperwasser and Goldberg (2016): a hidden layer over two BiLSTM states,
// under the hinge loss with Eisner's algorithm. With System set to ArcHybrid, it is their transition-based parser.
func Kiperwasser2016(p model.Profile) Config {
	c := plain("kiperwasser2016", p)
	c.Loss, c.Decoder = model.Hinge, Eisner
	c.Slots, c.Explore, c.Pretrain = model.List{"s0", "s1", "s2", "b0"}, true, 0.3
	return c
}

// Biaffine is the deep biaffine parser of Dozat and Manning (2017). Under SLL it is a tree CRF.
func Biaffine(p model.Profile) Config {
	c := plain("biaffine", p)
	c.Scorer, c.Activation, c.Beta2, c.Pretrain = BiaffineScorer, nn.ReLUActivation, 0.9, 0.3
	c.Hidden, c.Layers, c.Top, c.LabelSize = model.Pick(p, 125, 200, 400), model.Pick(p, 1, 2, 3), model.Pick(p, 100, 200, 500), model.Pick(p, 48, 64, 100)
	c.Steps, c.Batch, c.Dropout = model.Pick(p, 600, 6000, 50000), model.Pick(p, 768, 768, 5000), model.Pick(p, 0.1, 0.33, 0.33)
	return c
}

// Cheng2016 is the two-way attention parser of Cheng et al. (2016): a recurrent query from each side attends over
// the candidate heads, and the head that it expects feeds its next step.
func Cheng2016(p model.Profile) Config {
	c := plain("cheng2016", p)
	c.Scorer, c.SoftHeads, c.Layers = AttentionScorer, true, 1
	c.Hidden, c.Top = model.Pick(p, 100, 125, 368), model.Pick(p, 32, 64, 368)
	return c
}

// Hashimoto2017 is the syntactic part of the joint many-task model of Hashimoto et al. (2017): one BiLSTM each for
// parts of speech, chunks and heads, and each reads what those below it believe.
func Hashimoto2017(p model.Profile) Config {
	c := plain("hashimoto2017", p)
	c.Encoder, c.Layers, c.Hidden, c.LowerTasks = ManyTaskEncoder, 3, 100, true
	c.Scorer, c.Tags, c.Characters = BilinearScorer, input.NoTags, input.CharacterCNN
	return c
}

// Kuncoro2016 is the distilled parser of Kuncoro et al. (2016): a first-order MST parser under the hinge loss, in which
// a wrong arc costs the less, the more members of an ensemble of stack-LSTM parsers vote for it.
func Kuncoro2016(p model.Profile) Config {
	c := plain("kuncoro2016", p)
	c.Hidden, c.Loss, c.Pretrain = 100, model.Hinge, 0.3
	c.Members, c.Teaching = model.Pick(p, 3, 5, 21), model.Pick(p, 150, 800, 20000)
	return c
}

// Chen2014 is the parser of Chen and Manning (2014), the chapter's Model 1: one cubic hidden layer over the words and
// tags of 18 places in an arc-standard state, and the labels of 12.
func Chen2014(p model.Profile) Config {
	c := plain("chen2014", p)
	c.System, c.Encoder, c.Slots, c.Activation = ArcStandard, NoEncoder, model.List{"chen"}, nn.CubeActivation
	c.Hidden, c.Layers, c.Embedding, c.InputDropout, c.Rate = 200, 1, 50, 0.2, model.Pick(p, 0.004, 0.002, 0.001)
	return c
}

// BiLSTMTransition is the chapter's Model 2: a hidden layer over the BiLSTM states of s0, s1, s2 and b0.
func BiLSTMTransition(p model.Profile) Config {
	c := plain("bilstm-transition", p)
	c.System, c.Slots, c.Top, c.Steps = ArcStandard, model.List{"s0", "s1", "s2", "b0"}, 200, model.Pick(p, 600, 4000, 50000)
	return c
}

// StackLSTM is the parser of Dyer et al. (2015), the chapter's Model 3: one LSTM each over the stack of composed
// subtrees, the buffer and the actions so far.
func StackLSTM(p model.Profile) Config {
	c := plain("stack-lstm", p)
	c.System, c.Encoder, c.Scorer, c.Activation = ArcStandard, NoEncoder, StackScorer, nn.ReLUActivation
	c.Hidden, c.Layers, c.Top, c.Steps = model.Pick(p, 64, 128, 100), model.Pick(p, 1, 1, 2), 200, model.Pick(p, 600, 5000, 50000)
	c.Dropout, c.InputDropout = 0.15, 0.25
	return c
}

// Ballesteros2016 is the stack LSTM of Ballesteros et al. (2016): arc-hybrid, and trained on states that it samples itself.
func Ballesteros2016(p model.Profile) Config {
	c := StackLSTM(p)
	c.Preset, c.System, c.Explore, c.Pretrain, c.Steps = "ballesteros2016", ArcHybrid, true, 0.4, model.Pick(p, 500, 3000, 50000)
	return c
}

// LinearBeam is the chapter's linear global parser: sparse features of arc-standard states, normalised over the beam.
func LinearBeam(p model.Profile) Config {
	c := plain("linear-beam", p)
	c.System, c.Encoder, c.Scorer, c.Loss, c.Beam, c.Pretrain = ArcStandard, NoEncoder, SparseScorer, model.SLL, 8, 0.25
	c.Steps, c.Rate, c.Clip, c.Beta2 = model.Pick(p, 600, 2200, 10000), 0.03, 0, 0.999
	return c
}

// Andor2016 is the globally normalised parser of Andor et al. (2016): two hidden layers over the features of Chen2014,
// trained locally at first, and then over its beam with early update.
func Andor2016(p model.Profile) Config {
	c := Chen2014(p)
	c.Preset, c.Layers, c.Activation, c.Hidden = "andor2016", 2, nn.ReLUActivation, model.Pick(p, 100, 200, 1024)
	c.Loss, c.Beam, c.Pretrain, c.Steps = model.SLL, model.Pick(p, 8, 8, 32), 0.6, model.Pick(p, 700, 4500, 50000)
	return c
}
