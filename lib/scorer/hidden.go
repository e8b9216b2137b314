package scorer

import (
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
)

// Hidden is a layer between the encoder and the scores of tags, which may be left out.
type Hidden struct {
	Size       int           `set:"top" min:"0" max:"8192" help:"units of one more hidden layer over the encoder; 0 for none"`
	Activation nn.Activation `of:"hardtanh tanh relu cube" when:"top!=0" help:"of hidden layers that are not recurrent"`
}

// Build builds the encoder, and puts the layer over it.
func (h Hidden) Build(b *model.Builder, encoder model.Encoder) nn.Encoder {
	x := b.Encoder(encoder)
	if h.Size == 0 {
		return x
	}
	defer b.Enter(h)()
	return nn.Linear(b.Network, "top", x, h.Size, h.Activation.Apply)
}
