package encoder

import (
	"fmt"

	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
)

// Window is a feed-forward network over the words around each word (Collobert et al. 2011):
//
//	h[i] = f(W·(x[i-radius] ⊕ … ⊕ x[i+radius]) + b).
type Window struct {
	Below      model.Encoder `help:"the encoder whose vectors it reads"`
	Radius     int           `min:"0" max:"20" help:"the words read on each side"`
	Hidden     int           `min:"1" max:"8192" help:"units in a layer"`
	Layers     int           `min:"1" max:"32" help:"layers of the encoder"`
	Activation nn.Activation `of:"hardtanh tanh relu cube" help:"of hidden layers that are not recurrent"`
	Dropout    float64       `min:"0" max:"0.99" help:"on the output of each hidden layer"`
}

func init() {
	model.Register("window", Window{Below: Plain(), Radius: 2, Hidden: 100, Layers: 1, Activation: nn.TanhActivation, Dropout: 0.3})
}

// Build declares the layers.
func (w Window) Build(b *model.Builder) nn.Encoder {
	x := nn.Window(b.Network, layerName(0), shortSighted(b, w.Below), w.Radius)
	for layer := range w.Layers {
		x = nn.Linear(b.Network, layerName(layer), x, w.Hidden, w.Activation.Apply)
		x = nn.Dropout(x, w.Dropout)
	}
	return x
}

func layerName(layer int) string { return fmt.Sprint("layer", layer+1) }

// shortSighted builds the encoder below one that cannot carry the predicate's flag to every word.
func shortSighted(b *model.Builder, below model.Encoder) nn.Encoder {
	outer := b.ShortSighted
	b.ShortSighted = true
	defer func() { b.ShortSighted = outer }()
	return b.Encoder(below)
}
