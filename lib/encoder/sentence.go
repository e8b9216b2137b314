package encoder

import (
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
)

// Sentence is the sentence approach of Collobert et al. (2011): filters over the whole sentence, which also read each
// word's distance from word i, and then the maximum over time:
//
//	h[i] = max_j filters(x[j-radius] ⊕ … ⊕ x[j+radius], j-i).
type Sentence struct {
	Below      model.Encoder `help:"the encoder whose vectors it reads"`
	Radius     int           `min:"0" max:"20" help:"the words that a filter reads on each side"`
	Hidden     int           `min:"1" max:"8192" help:"filters, and units in any further layer"`
	Layers     int           `min:"1" max:"32" help:"layers of the encoder; those after the first are feed-forward"`
	Activation nn.Activation `of:"hardtanh tanh relu cube" when:"layers!=1" help:"of hidden layers that are not recurrent"`
	Dropout    float64       `min:"0" max:"0.99" help:"on the output of each hidden layer"`
}

func init() {
	model.Register("sentence", Sentence{Below: Plain(), Radius: 2, Hidden: 100, Layers: 1, Activation: nn.TanhActivation, Dropout: 0.3})
}

// Build declares the layers.
func (s Sentence) Build(b *model.Builder) nn.Encoder {
	x := nn.SentenceCNN(b.Network, layerName(0), shortSighted(b, s.Below), s.Radius, s.Hidden)
	x = nn.Dropout(x, s.Dropout)
	for layer := 1; layer < s.Layers; layer++ {
		x = nn.Linear(b.Network, layerName(layer), x, s.Hidden, s.Activation.Apply)
		x = nn.Dropout(x, s.Dropout)
	}
	return x
}
