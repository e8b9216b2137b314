package tagger

import (
	"errors"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/feature"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/input"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
)

// A Config is the recipe of a tagger. The tags on its fields are their names for --set, and their help.
type Config struct {
	model.Base

	// Inputs.
	input.Words
	Templates model.List `set:"templates" help:"sparse features that score tags directly: words, affixes, shape, pos, focus, gazetteer, clusters, or such as lower[-1]|suffix3[0]"`
	Cutoff    int        `set:"cutoff" min:"0" help:"leave out sparse features that occur this often or less"`

	// What is learned from unlabelled text, before the tagger is.
	Text          string     `set:"text" help:"for clusters and phrase-vectors: builtin, or a file of text"`
	Clusters      model.List `set:"clusters" help:"the sizes of the k-means clusterings of phrases that the templates read, such as 64,256; or none"`
	PhraseVectors int        `set:"phrase-vectors" min:"0" max:"1024" help:"a chain: the size of skip-gram vectors of phrases, which score tags as dense features; 0 for none"`
	Infusion      bool       `set:"infusion" help:"those vectors also learn which of the gazetteer's classes list their phrase"`

	// The encoder.
	Encoder    Encoder       `set:"encoder" of:"none window sentence lstm bilstm highway" help:"what reads the words in context"`
	Radius     int           `set:"radius" min:"0" max:"20" help:"window and sentence encoders: the words read on each side"`
	Hidden     int           `set:"hidden" min:"1" max:"8192" help:"units in a layer; for a BiLSTM, in each direction"`
	Layers     int           `set:"layers" min:"1" max:"32" help:"layers of the encoder"`
	Top        int           `set:"top" min:"0" max:"8192" help:"units of one more hidden layer over the encoder; 0 for none"`
	Activation nn.Activation `set:"activation" of:"hardtanh tanh relu" help:"of hidden layers that are not recurrent"`

	// The output.
	Output      Output        `set:"output" of:"chain segments history decoder" help:"a tag a word; labelled segments; or tags chosen in turn, given the last two or an LSTM over all"`
	Loss        model.Loss    `set:"loss" of:"wll sll" help:"normalise each word alone (wll, local) or whole sentences (sll, global)"`
	Scheme      corpus.Scheme `set:"scheme" of:"iob2 iobes" help:"how the model writes spans as tags, whatever the files use"`
	Constrained bool          `set:"constrained" help:"a chain with loss=wll: decode by Viterbi with illegal moves forbidden, not word by word"`
	Transitions Transitions   `set:"transitions" of:"table sparse embedding" help:"a chain with loss=sll: where the scores of moves come from"`
	Stacked     bool          `set:"stacked" help:"a chain with encoder=none: a second one also reads the tags that the first predicts"`
	Linking     bool          `set:"linking" help:"segments: each may also refer to an entry of the gazetteer"`
	Longest     int           `set:"longest" min:"0" max:"1000" help:"segments: the most words in one; 0 for the longest in the training set"`
	Beam        int           `set:"beam" min:"1" max:"1024" help:"history and decoder: the width of the search; 1 is greedy"`
	Pretrain    int           `set:"pretrain" min:"0" help:"history with loss=sll: the steps of local training that come first"`
	Aligned     bool          `set:"aligned" help:"decoder: also read the encoder's state at the word being tagged"`

	// Regularisation.
	Dropout       float64 `set:"dropout" min:"0" max:"0.99" help:"on the output of each hidden layer"`
	SparseDropout float64 `set:"sparse-dropout" min:"0" max:"0.99" help:"on sparse features"`
	Clip          float64 `set:"clip" min:"0" help:"the largest norm of the gradient, a token; 0 for no limit"`
	Decay         float64 `set:"decay" min:"0" help:"weight decay"`
}

// An Encoder names what reads the words in context.
type Encoder string

// The encoders. With none, sparse features alone score the tags.
const (
	NoEncoder       Encoder = "none"
	WindowEncoder   Encoder = "window"
	SentenceEncoder Encoder = "sentence"
	LSTMEncoder     Encoder = "lstm"
	BiLSTMEncoder   Encoder = "bilstm"
	HighwayEncoder  Encoder = "highway"
)

// An Output names the structure that is predicted.
type Output string

// The outputs.
const (
	ChainOutput    Output = "chain"    // a score for each tag of each word and, under SLL, for each move
	SegmentsOutput Output = "segments" // a score for each labelled segment: the semi-Markov CRF
	HistoryOutput  Output = "history"  // a transition system whose scores depend on the last two tags
	DecoderOutput  Output = "decoder"  // one whose scores depend on an LSTM over all earlier tags
)

// Transitions names where a chain's scores for moves come from.
type Transitions string

// The sources of transition scores.
const (
	TableTransitions     Transitions = "table"     // one weight for each pair of tags
	SparseTransitions    Transitions = "sparse"    // weights for features of the pair, which like pairs share
	EmbeddingTransitions Transitions = "embedding" // a bilinear form of the two tags' embeddings
)

// With is c under another loss.
func (c Config) With(loss model.Loss) Config {
	c.Loss = loss
	return c
}

// Settings lists every choice but the seed.
func (c Config) Settings() []result.Setting { return model.Settings(c) }

// check refuses settings that make no model.
func (c Config) check() error {
	if err := model.Check(c); err != nil {
		return err
	}
	if _, err := c.clusterSizes(); err != nil {
		return err
	}
	if _, err := feature.Parse(c.Templates, ownAttributes...); err != nil {
		return err
	}
	searches := c.Output == HistoryOutput || c.Output == DecoderOutput
	switch {
	case c.Encoder == NoEncoder && len(c.Templates) == 0:
		return errors.New("encoder=none needs templates, or nothing scores the tags")
	case c.Encoder == NoEncoder && (searches || c.Transitions == EmbeddingTransitions):
		return errors.New("encoder=none needs output=chain or segments, and transitions=table or sparse")
	case c.Encoder == NoEncoder && (c.HasVectors() || len(c.Features) > 0 || c.Characters != input.NoCharacters):
		return errors.New("with encoder=none nothing reads vectors, features or characters: use templates")
	case len(c.Templates) > 0 && searches:
		return errors.New("templates need output=chain or segments")
	case len(c.Clusters) > 0 && !c.uses("cluster") && !c.uses("phrase"):
		return errors.New("no template reads the clusters: add the group clusters to the templates")
	case c.PhraseVectors > 0 && c.Output != ChainOutput:
		return errors.New("phrase-vectors need output=chain")
	case c.Stacked && (c.Output != ChainOutput || c.Encoder != NoEncoder):
		return errors.New("stacked=true needs output=chain and encoder=none")
	case c.Linking && c.Output != SegmentsOutput:
		return errors.New("linking=true needs output=segments")
	case c.Output == SegmentsOutput && c.Loss != model.SLL:
		return errors.New("output=segments needs loss=sll")
	case c.Output == DecoderOutput && c.Loss != model.WLL:
		return errors.New("output=decoder needs loss=wll; output=history has both")
	case c.Output == ChainOutput && c.Beam > 1:
		return errors.New("a chain is decoded exactly, so it has no beam: use output=history or output=decoder")
	case c.Encoder == NoEncoder:
		return nil
	}
	return c.Check()
}
