// Package transformer is BERT (Devlin et al. 2019), with the weights of a pretrained checkpoint. DistilBERT, RoBERTa,
// XLM-R, ELECTRA and MiniLM are the same network in other sizes. encoder.Pretrained is the part that uses it.
//
// This file is the network. feed.go takes it from words to pieces and back, and load.go finds its weights.
package transformer

import (
	"fmt"
	"math"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/pieces"
)

// A Transformer gives each piece of a sentence a vector in each of its layers.
type Transformer struct {
	Config
	Options
	tokeniser *pieces.Tokeniser

	pieces, positions embedding
	segments          *embedding // nil in DistilBERT
	focus             *embedding // nil unless Options.Focus
	norm              nn.Norm
	widen             *nn.Affine // nil unless the embeddings are smaller than the layers
	layers            []layer

	layout       nn.Layout
	word, weight nn.Input // for each piece, the vector that it adds to, and its share in that
}

// Options are the choices that a checkpoint leaves open.
type Options struct {
	Mean  bool // a word's vector is the mean of its pieces', and not that of its first
	Focus bool // the pieces of an example's focus get one more embedding, which starts at 0

	// Learning is the group of the pretrained weights, but for the lowest FrozenLayers and the embeddings under them.
	Learning     nn.Group
	FrozenLayers int
}

type embedding struct {
	table *nn.Table
	input nn.Input
}

type layer struct {
	query, key, value, output nn.Affine
	expand, contract          nn.Affine
	afterAttention, afterFFNN nn.Norm
}

// New declares a transformer's weights, which start as those of a checkpoint. A reopened network needs none.
func New(n *nn.Network, c Config, tokeniser *pieces.Tokeniser, from *Checkpoint, o Options) (*Transformer, error) {
	if tokeniser.Size > c.Vocabulary {
		return nil, fmt.Errorf("the tokeniser has %d pieces, and the model has vectors for only %d", tokeniser.Size, c.Vocabulary)
	}
	t := &Transformer{Config: c, Options: o, tokeniser: tokeniser}
	load := &loader{network: n, config: c}
	if from != nil {
		load.weights = from.weights
	}
	if o.Focus {
		t.focus = &embedding{table: n.Embeddings(prefix+"focus", nn.Zero, 1, c.embeddingSize())}
	}
	outer := n.Group
	defer func() { n.Group = outer }()

	n.Group = o.groupOf(0)
	t.pieces.table = load.table("embeddings.word_embeddings", c.Vocabulary)
	t.positions.table = load.table("embeddings.position_embeddings", c.Positions)
	if c.Segments > 0 {
		t.segments = &embedding{table: load.table("embeddings.token_type_embeddings", c.Segments)}
	}
	t.norm = load.norm("embeddings.LayerNorm", c.embeddingSize())
	if c.embeddingSize() != c.Hidden {
		t.widen = new(load.affine("embeddings_project", c.embeddingSize(), c.Hidden))
	}
	for i := range c.Layers {
		n.Group = o.groupOf(i)
		name := fmt.Sprint("encoder.layer.", i, ".")
		t.layers = append(t.layers, layer{
			query:          load.affine(name+"attention.self.query", c.Hidden, c.Hidden),
			key:            load.affine(name+"attention.self.key", c.Hidden, c.Hidden),
			value:          load.affine(name+"attention.self.value", c.Hidden, c.Hidden),
			output:         load.affine(name+"attention.output.dense", c.Hidden, c.Hidden),
			afterAttention: load.norm(name+"attention.output.LayerNorm", c.Hidden),
			expand:         load.affine(name+"intermediate.dense", c.Hidden, c.Inner),
			contract:       load.affine(name+"output.dense", c.Inner, c.Hidden),
			afterFFNN:      load.norm(name+"output.LayerNorm", c.Hidden),
		})
	}
	return t, load.err
}

func (o Options) groupOf(layer int) nn.Group {
	if layer < o.FrozenLayers {
		return nn.Group{Frozen: true}
	}
	return o.Learning
}

// States gives the vectors of the pieces after each layer, each [steps, lanes, Hidden]. A layer is
//
//	h ← norm(h + attend(h)·O),  h ← norm(h + gelu(h·W₁)·W₂).
func (t *Transformer) States(p *nn.Pass) (states []*Node) {
	h := t.embed(p)
	for _, l := range t.layers {
		attended := l.output.Apply(p, t.attend(p, l, h))
		h = l.afterAttention.Apply(p, Add(h, p.Dropout(attended, t.Dropout)))
		inner := activations[t.Activation](l.expand.Apply(p, h))
		h = l.afterFFNN.Apply(p, Add(h, p.Dropout(l.contract.Apply(p, inner), t.Dropout)))
		states = append(states, h)
	}
	return states
}

// embed adds up the embeddings of each piece, of its position and of the first segment.
func (t *Transformer) embed(p *nn.Pass) *Node {
	x := p.Input(&t.pieces.input)
	for _, e := range []*embedding{&t.positions, t.segments, t.focus} {
		if e != nil {
			x = Add(x, p.Input(&e.input))
		}
	}
	x = p.Dropout(t.norm.Apply(p, x), t.Dropout)
	if t.widen != nil {
		return t.widen.Apply(p, x)
	}
	return x
}

// attend divides each piece's query, key and value among the heads, and joins what each head makes of them.
func (t *Transformer) attend(p *nn.Pass, l layer, h *Node) *Node {
	steps := h.Shape().Dim(0)
	lanes := h.Shape().Dim(1)
	byHead := func(projection nn.Affine) *Node {
		return Reshape(projection.Apply(p, h), steps, lanes, t.Heads, t.Hidden/t.Heads)
	}
	mixed := nn.Attend(p, t.layout.Sequences(p), byHead(l.query), byHead(l.key), byHead(l.value), t.AttentionDropout)
	return Reshape(mixed, steps, lanes, t.Hidden)
}

var activations = map[string]func(*Node) *Node{"gelu": nn.GELU, "gelu_new": tanhGELU, "gelu_pytorch_tanh": tanhGELU, "relu": nn.ReLU}

// tanhGELU approximates nn.GELU (Hendrycks and Gimpel 2016).
func tanhGELU(x *Node) *Node {
	cubic := Add(x, MulScalar(Mul(x, Square(x)), 0.044715))
	return Mul(MulScalar(x, 0.5), OnePlus(Tanh(MulScalar(cubic, math.Sqrt(2/math.Pi)))))
}
