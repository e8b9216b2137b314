package scorer

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
)

// Spans is a part that reads each span of a sentence from the vectors of its words, for a hidden layer to score its labels.
type Spans interface {
	// Build gives each word what it adds to the hidden layer of a span that starts with it, and then what it adds to one
	// that ends with it. It also gives that layer's activation.
	Build(b *model.Builder, words nn.Encoder) (ends nn.Encoder, activation nn.Activation)
}

// Ends reads the words i to j as tanh(W·(h[i] ⊕ h[j]) + b), as in Zhang's chapter.
type Ends struct {
	Hidden int `set:"top" min:"1" max:"8192" help:"units of the hidden layer over each span"`
}

// Differences reads them as ReLU(W·((f[j] - f[i-1]) ⊕ (r[i] - r[j+1])) + b), with f and r the two halves of h:
// the forward and the backward state of a BiLSTM (Stern et al. 2017).
type Differences Ends

func init() {
	model.Register("ends", Ends{Hidden: 128})
	model.Register("differences", Differences{Hidden: 128})
}

// Build declares W and b.
func (s Ends) Build(b *model.Builder, words nn.Encoder) (nn.Encoder, nn.Activation) {
	return nn.Linear(b.Network, "ends", words, 2*s.Hidden, nil), nn.TanhActivation
}

// Build declares W and b.
func (s Differences) Build(b *model.Builder, words nn.Encoder) (nn.Encoder, nn.Activation) {
	half := words.Size() / 2
	if half == 0 {
		b.Refuse("span=differences needs vectors of two numbers or more")
	}
	forward := nn.NewAffine(b.Network, "forward", half, s.Hidden)
	backward := nn.NewAffine(b.Network, "backward", words.Size()-half, s.Hidden)
	bias := b.Param("differences", nn.Zero, 1, 1, s.Hidden)
	return nn.Map(words, 2*s.Hidden, func(p *nn.Pass, h *Node) *Node {
		f := forward.Apply(p, nn.Columns(h, 0, half))
		r := backward.Apply(p, nn.Columns(h, half, words.Size()))
		first := Sub(r, p.Neighbour(f, -1, ZerosLike(f)))
		last := Sub(f, p.Neighbour(r, 1, ZerosLike(r)))
		return Concatenate([]*Node{Add(first, p.Weights(bias)), last}, 2)
	}), nn.ReLUActivation
}
