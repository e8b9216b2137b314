package depparser

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/input"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
)

// A Config is the recipe of a dependency parser. The tags on its fields are their names for --set, and their help.
type Config struct {
	model.Base

	// Inputs.
	input.Words
	Tags          input.Tags `set:"tags" of:"predicted gold none" help:"the parts of speech that it reads: its own tagger's, jackknifed in training; the file's UPOS and XPOS; or none"`
	TagSize       int        `set:"tag-embedding" min:"0" max:"4096" help:"the size of their embeddings, together"`
	Nonprojective Crossing   `set:"nonprojective" of:"lift skip" help:"what a projective loss does with a training tree whose arcs cross"`

	// The encoder.
	Encoder    Encoder `set:"encoder" of:"none window bilstm many-task" help:"what reads the words in context"`
	Hidden     int     `set:"hidden" min:"1" max:"8192" help:"units in a layer of the encoder, in each direction; with encoder=none, of the scorer"`
	Layers     int     `set:"layers" min:"1" max:"32" help:"the number of those layers"`
	LowerTasks bool    `set:"lower-tasks" help:"many-task: the first layer also learns parts of speech, and the second chunks"`

	// The scorer.
	System     System        `set:"system" of:"graph arc-standard arc-hybrid" help:"score all arcs at once, or the actions of a transition system"`
	Scorer     Scorer        `set:"scorer" of:"bilinear biaffine attention feedforward stack sparse" help:"the first three score arcs, the last two actions, and feedforward either"`
	Top        int           `set:"top" min:"1" max:"8192" help:"units in the scorer's hidden layer, over an encoder or the stack LSTMs"`
	Activation nn.Activation `set:"activation" of:"relu tanh hardtanh cube" help:"of hidden layers that are not recurrent"`
	LabelSize  int           `set:"label-size" min:"1" max:"4096" help:"graph: the size of the vectors from which relations are scored"`
	Distance   bool          `set:"distance" help:"graph, feedforward: also read the arc's length and direction"`
	SoftHeads  bool          `set:"soft-heads" help:"attention: each word's expected head feeds the next word's query"`
	Slots      model.List    `set:"slots" help:"transitions, feedforward: the words that it reads, such as s0, b1 or s0.l0.r0; or the groups chen and chapter"`

	// The loss and the search.
	Loss     model.Loss `set:"loss" of:"wll sll hinge" help:"normalise each head or action alone (wll, local) or whole trees (sll, global); or ask for a margin"`
	Decoder  Decoder    `set:"decoder" of:"greedy eisner mst" help:"graph: each word's best head, the best projective tree or the best tree; sll and hinge train over the same trees"`
	Order    int        `set:"order" min:"1" max:"2" help:"graph: 2 also scores adjacent siblings, and needs decoder=eisner"`
	Members  int        `set:"members" min:"0" max:"100" help:"graph, hinge: distil the votes of this many stack-LSTM parsers into the costs of arcs"`
	Teaching int        `set:"member-steps" min:"0" help:"the steps that each of those members trains for"`
	Beam     int        `set:"beam" min:"1" max:"1024" help:"transitions: the width of the search; 1 is greedy"`
	Explore  bool       `set:"explore" help:"arc-hybrid: train on the parser's own states, under the dynamic oracle"`
	Pretrain float64    `set:"pretrain" min:"0" max:"1" help:"graphs with hinge, or transitions with sll or explore: the share of the run that first trains locally, on gold"`

	SkipPunctuation bool `set:"skip-punctuation" help:"leave punctuation out of the dev and test scores, as the lectures' papers do"`

	// Regularisation and the optimiser.
	Dropout float64 `set:"dropout" min:"0" max:"0.99" help:"on the output of each hidden layer"`
	Clip    float64 `set:"clip" min:"0" help:"the largest norm of the gradient, a token; 0 for no limit"`
	Decay   float64 `set:"decay" min:"0" help:"weight decay"`
	Beta2   float64 `set:"beta2" min:"0" max:"0.99999" help:"how slowly Adam forgets the size of gradients"`
}

// Crossing names what to do with a non-projective training tree.
type Crossing string

// The choices. Dev and test trees always stay as they are.
const (
	Lift Crossing = "lift" // move crossing arcs up the tree until none crosses
	Skip Crossing = "skip"
)

// An Encoder names what reads the words in context.
type Encoder string

// The encoders.
const (
	NoEncoder       Encoder = "none"
	WindowEncoder   Encoder = "window"
	BiLSTMEncoder   Encoder = "bilstm"
	ManyTaskEncoder Encoder = "many-task"
)

// A System names the way that a tree is built.
type System string

// The systems.
const (
	GraphBased  System = "graph"
	ArcStandard System = "arc-standard"
	ArcHybrid   System = "arc-hybrid"
)

// A Scorer names the network that scores arcs or actions.
type Scorer string

// The scorers.
const (
	BilinearScorer    Scorer = "bilinear"
	BiaffineScorer    Scorer = "biaffine"
	AttentionScorer   Scorer = "attention"
	FeedForwardScorer Scorer = "feedforward"
	StackScorer       Scorer = "stack"
	SparseScorer      Scorer = "sparse"
)

// A Decoder names how a graph-based parser turns the scores of arcs into heads.
type Decoder string

// The decoders.
const (
	Greedy Decoder = "greedy" // each word's best head, which may make no tree
	Eisner Decoder = "eisner"
	MST    Decoder = "mst"
)

// With is c under another loss.
func (c Config) With(loss model.Loss) Config {
	c.Loss = loss
	return c
}

// Name is the preset and the loss, such as "biaffine SLL".
func (c Config) Name() string {
	if c.Loss == model.Hinge {
		return c.Preset + " hinge"
	}
	return c.Preset + " " + strings.ToUpper(string(c.Loss))
}

// Settings lists every choice but the seed.
func (c Config) Settings() []result.Setting { return model.Settings(c) }

// check refuses settings that make no model.
func (c Config) check() error {
	if err := errors.Join(model.Check(c), c.Check()); err != nil {
		return err
	}
	switch {
	case slices.Contains(c.Features, "pos") || slices.Contains(c.Features, "chunk"):
		return errors.New("a parser has no features pos or chunk: the setting tags says which parts of speech it reads")
	case c.Encoder == ManyTaskEncoder && (c.Layers != 3 || c.System != GraphBased):
		return errors.New("encoder=many-task needs layers=3, one for each task, and system=graph")
	case c.Members > 0 && (c.System != GraphBased || c.Loss != model.Hinge || c.Teaching == 0):
		return errors.New("members need system=graph, loss=hinge and member-steps above 0")
	case c.System == GraphBased:
		return c.checkGraph()
	}
	return c.checkTransitions()
}

func (c Config) checkGraph() error {
	switch {
	case c.Scorer == StackScorer || c.Scorer == SparseScorer:
		return fmt.Errorf("scorer=%s scores actions, so it needs system=arc-standard or arc-hybrid", c.Scorer)
	case c.Beam > 1:
		return errors.New("a graph-based parser is decoded exactly, so it has no beam: see the setting decoder")
	case c.Order == 2 && (c.Decoder != Eisner || c.Loss == model.WLL):
		return errors.New("order=2 needs decoder=eisner, and loss=sll or hinge")
	}
	return nil
}

func (c Config) checkTransitions() error {
	switch {
	case c.Scorer != FeedForwardScorer && c.Scorer != StackScorer && c.Scorer != SparseScorer:
		return fmt.Errorf("scorer=%s scores arcs, so it needs system=graph", c.Scorer)
	case c.Order == 2:
		return errors.New("order=2 needs system=graph")
	case c.Scorer == FeedForwardScorer && len(c.Slots) == 0:
		return errors.New("a feedforward scorer of actions needs slots, such as slots=s0,s1,s2,b0")
	case c.Scorer == StackScorer && c.Loss == model.SLL:
		return errors.New("scorer=stack trains locally: use loss=wll or hinge, or the preset andor2016 for sll")
	case c.Scorer == SparseScorer && (c.Encoder != NoEncoder || c.HasVectors() || c.Characters != input.NoCharacters):
		return errors.New("scorer=sparse reads no encoder, vectors or characters")
	case c.Explore && (c.System != ArcHybrid || c.Loss == model.SLL):
		return errors.New("explore=true needs system=arc-hybrid, which has the dynamic oracle, and loss=wll or hinge")
	}
	return nil
}

// projective reports whether training needs trees whose arcs do not cross.
func (c Config) projective() bool {
	return c.System != GraphBased || c.Decoder == Eisner && c.Loss != model.WLL
}
