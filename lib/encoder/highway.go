package encoder

import (
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/xla"
)

// Highway is the stack of He et al. (2017): LSTMs that take turns in direction, each with a gate that lets its input
// pass by. nn.HighwayLSTM has the equation.
type Highway struct {
	Below   model.Encoder `help:"the encoder whose vectors it reads"`
	Hidden  int           `min:"1" max:"8192" help:"units in a layer"`
	Layers  int           `min:"1" max:"32" help:"layers of the encoder; the first reads forwards, and the second backwards"`
	Dropout float64       `min:"0" max:"0.99" help:"on each layer's state, with one mask for all steps"`
}

func init() { model.Register("highway", Highway{Below: Plain(), Hidden: 100, Layers: 2, Dropout: 0.1}) }

// Build declares the layers.
func (h Highway) Build(b *model.Builder) nn.Encoder {
	x := b.Encoder(h.Below)
	direction := xla.Forward
	for layer := range h.Layers {
		x = nn.HighwayLSTM(b.Network, layerName(layer), x, h.Hidden, direction, h.Dropout)
		direction = -direction
	}
	return x
}
