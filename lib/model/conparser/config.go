package conparser

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/input"
	"github.com/trellis/trellis/lib/result"
)

// A Config is the recipe of a constituency parser. The tags on its fields are their names for --set, and their help.
type Config struct {
	model.Base

	// Inputs.
	input.Words
	Tags    input.Tags `set:"tags" of:"predicted gold none" help:"the parts of speech that it reads: its own tagger's, the input's, or none"`
	TagSize int        `set:"tag-embedding" min:"0" max:"4096" help:"the size of their embeddings"`

	// The encoder.
	Encoder Encoder `set:"encoder" of:"bilstm window" help:"what reads the words in context; window takes two words on each side of a boundary"`
	Hidden  int     `set:"hidden" min:"1" max:"8192" help:"the BiLSTM's units in each direction"`
	Layers  int     `set:"layers" min:"1" max:"32" help:"the BiLSTM's layers"`
	Top     int     `set:"top" min:"1" max:"8192" help:"units of the hidden layer over each span or anchor"`

	// The output.
	Output Output     `set:"output" of:"spans rules pcfg" help:"what has a score: labelled spans, anchored rules, or rules by their relative frequency"`
	Loss   model.Loss `set:"loss" of:"wll sll hinge" help:"normalise each span alone (wll, local) or whole trees (sll, global), or ask for a margin"`
	Span   SpanVector `set:"span" of:"ends differences" help:"spans: the states of the first and last word and tanh, or Stern's differences of states and ReLU"`

	// The grammar, for the outputs rules and pcfg.
	Siblings int     `set:"siblings" min:"0" max:"3" help:"grammars: how many of its last children a part of a phrase remembers"`
	Parents  bool    `set:"parents" help:"grammars: each phrase remembers its parent's label"`
	Prune    float64 `set:"prune" min:"0" max:"0.1" help:"grammars: keep the nodes whose marginals under the plainest PCFG are above this"`

	// The scores of anchored rules.
	Sparse     bool    `set:"sparse" help:"rules: add the weights of sparse surface features"`
	Common     int     `set:"common" min:"1" help:"in those features, a word is its longest suffix that occurs this often; an RNNG generates the words that do"`
	SparseGain float64 `set:"sparse-gain" min:"0" help:"they learn by AdaGrad, at this many times the rate"`
	Dense      bool    `set:"dense" help:"rules: add a network's score"`
	Symbols    int     `set:"symbols" min:"0" max:"4096" help:"the size of the symbols' embeddings, from which rules' are composed; 0 gives each rule its own"`

	// A second model, which reads whole trees.
	Reranker   Reranker `set:"reranker" of:"none vectors rnng" help:"what chooses among the best trees: Socher's vectors, for output=pcfg; or a generative RNNG, for output=spans"`
	Candidates int      `set:"candidates" min:"1" max:"1000" help:"rerankers: how many trees they choose among"`
	State      int      `set:"state" min:"2" max:"2048" help:"rerankers: the size of a phrase's vector"`
	Compose    bool     `set:"compose" help:"rnng: a closed phrase leaves one vector on the stack; if false, the LSTM reads all brackets and words in turn"`
	Blend      float64  `set:"blend" min:"0" help:"rnng: the weight of the span parser's score beside its own; the paper has 0"`

	// Regularisation.
	Dropout       float64 `set:"dropout" min:"0" max:"0.99" help:"on the output of each LSTM"`
	SparseDropout float64 `set:"sparse-dropout" min:"0" max:"0.99" help:"on sparse features"`
	Clip          float64 `set:"clip" min:"0" help:"the largest norm of the network's gradient, a token; 0 for no limit"`
	Decay         float64 `set:"decay" min:"0" help:"the network's weight decay"`
}

// An Encoder names what reads the words in context.
type Encoder string

// The encoders.
const (
	BiLSTMEncoder Encoder = "bilstm"
	WindowEncoder Encoder = "window"
)

// An Output names the parts of a tree that have scores.
type Output string

// The outputs.
const (
	SpansOutput Output = "spans" // each label over each span
	RulesOutput Output = "rules" // each rule at each start, split and end
	PCFGOutput  Output = "pcfg"  // each rule, wherever it is: the log of its relative frequency
)

// A SpanVector names how a span is read from the states of a BiLSTM.
type SpanVector string

// The vectors of the words i to j, with f and b the forward and backward halves of h.
const (
	Ends        SpanVector = "ends"        // h[i] ⊕ h[j], as in Zhang's chapter
	Differences SpanVector = "differences" // (f[j] - f[i-1]) ⊕ (b[i] - b[j+1]), as in Stern et al. (2017)
)

// A Reranker names a model that scores whole trees, and so can only choose among those that another proposes.
type Reranker string

// The rerankers.
const (
	NoReranker      Reranker = "none"
	VectorsReranker Reranker = "vectors" // Socher's compositional vector grammar
	RNNGReranker    Reranker = "rnng"    // the stack-only recurrent neural network grammar
)

// With is c under another loss.
func (c Config) With(loss model.Loss) Config {
	c.Loss = loss
	return c
}

// Name is the preset and what tells it from its usual rivals, such as "span-crf SLL" or "durrett2015 SLL, dense".
func (c Config) Name() string {
	name := c.Preset + " " + strings.ToUpper(string(c.Loss))
	switch {
	case c.Output == PCFGOutput || c.Reranker == RNNGReranker:
		return c.Preset
	case c.Output == SpansOutput:
		return name
	case c.Sparse && c.Dense:
		return name + ", sparse and dense"
	case c.Sparse:
		return name + ", sparse"
	}
	return name + ", dense"
}

// Settings lists every choice but the seed.
func (c Config) Settings() []result.Setting { return model.Settings(c) }

// Files lists the files of vectors and names that training reads.
func (c Config) Files(ctx context.Context, log io.Writer) ([]string, error) {
	if !c.embeds() {
		return nil, nil
	}
	return c.Words.Files(ctx, log)
}

// embeds reports whether a network reads the words.
func (c Config) embeds() bool {
	return c.Output == SpansOutput || c.Output == RulesOutput && c.Dense || c.Reranker == VectorsReranker
}

// check refuses settings that make no model.
func (c Config) check() error {
	if err := model.Check(c); err != nil {
		return err
	}
	switch {
	case slices.Contains(c.Features, "pos") || slices.Contains(c.Features, "chunk"):
		return errors.New("a parser has no features pos and chunk: it reads parts of speech by the setting tags")
	case c.Output == SpansOutput && c.Sparse:
		return errors.New("sparse=true needs output=rules")
	case c.Output == SpansOutput && c.Encoder != BiLSTMEncoder:
		return errors.New("output=spans needs encoder=bilstm")
	case c.Output != SpansOutput && c.Tags == input.NoTags:
		return errors.New("a grammar's terminals are tags, so it needs tags=predicted or tags=gold")
	case c.Output != SpansOutput && c.Loss == model.WLL:
		return errors.New("loss=wll needs output=spans")
	case c.Output == PCFGOutput && (c.Sparse || c.Dense || c.Loss != model.SLL):
		return errors.New("output=pcfg only counts rules: sparse, dense and loss need output=rules")
	case c.Output == RulesOutput && !c.Sparse && !c.Dense:
		return errors.New("output=rules needs sparse=true or dense=true, or nothing scores the rules")
	case c.Reranker == VectorsReranker && c.Output != PCFGOutput:
		return errors.New("reranker=vectors needs output=pcfg")
	case c.Reranker == RNNGReranker && (c.Output != SpansOutput || c.Tags == input.NoTags):
		return errors.New("reranker=rnng needs output=spans, and tags=predicted or tags=gold")
	}
	return c.Check()
}
