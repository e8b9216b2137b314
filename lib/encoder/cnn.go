package encoder

import (
	"fmt"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
)

// CNN is a stack of dilated convolutions, after Strubell et al. (2017), with a residual connection around each:
//
//	h[i] ← h[i] + ReLU(W·(h[i-d] ⊕ h[i] ⊕ h[i+d]) + b),  for d = 1, 2, 4…
//
// A layer has Dilations of them, and so sees 2^Dilations - 1 words further on each side.
type CNN struct {
	Below     model.Encoder `help:"the encoder whose vectors it reads"`
	Hidden    int           `min:"1" max:"8192" help:"filters in each convolution"`
	Layers    int           `min:"1" max:"32" help:"layers of the encoder, each a block of convolutions"`
	Dilations int           `min:"1" max:"6" help:"convolutions in a block, which look 1, 2, 4… words to each side"`
	Dropout   float64       `min:"0" max:"0.99" help:"on the output of each convolution"`
}

func init() {
	model.Register("cnn", CNN{Below: Plain(), Hidden: 100, Layers: 1, Dilations: 4, Dropout: 0.3})
}

// Build declares the layers.
func (c CNN) Build(b *model.Builder) nn.Encoder {
	x := nn.Linear(b.Network, "input", shortSighted(b, c.Below), c.Hidden, nil)
	for layer := range c.Layers {
		for level := range c.Dilations {
			dilation := 1 << level
			filters := nn.NewAffine(b.Network, fmt.Sprint(layerName(layer), ".dilation", dilation), 3*c.Hidden, c.Hidden)
			x = nn.Map(x, c.Hidden, func(p *nn.Pass, h *Node) *Node {
				left := p.Neighbour(h, -dilation, ZerosLike(h))
				right := p.Neighbour(h, dilation, ZerosLike(h))
				features := nn.ReLU(filters.Apply(p, Concatenate([]*Node{left, h, right}, 2)))
				return Add(h, p.Dropout(features, c.Dropout))
			})
		}
	}
	return nn.LayerNorm(b.Network, "output", x)
}
