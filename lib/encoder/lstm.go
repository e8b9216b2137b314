package encoder

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/xla"
)

// BiLSTM is stacked LSTMs that read each sentence both ways. A word's vector is the forward state and then the backward
// one. nn.Cell has the equations.
type BiLSTM struct {
	Below            model.Encoder `help:"the encoder whose vectors it reads"`
	Hidden           int           `min:"1" max:"8192" help:"units in a layer, in each direction"`
	Layers           int           `min:"1" max:"32" help:"layers of the encoder"`
	Dropout          float64       `min:"0" max:"0.99" help:"on the output of each hidden layer"`
	RecurrentDropout float64       `set:"recurrent-dropout" min:"0" max:"0.99" help:"on the state that the next step reads, with one mask for all steps"`
}

// LSTM is BiLSTM in one direction: a word's vector knows nothing of the words after it.
type LSTM BiLSTM

func init() {
	usual := BiLSTM{Below: Plain(), Hidden: 100, Layers: 1, Dropout: 0.3}
	model.Register("lstm", LSTM(usual))
	model.Register("bilstm", usual)
}

// Build declares the layers.
func (l BiLSTM) Build(b *model.Builder) nn.Encoder {
	x := b.Encoder(l.Below)
	for layer := range l.Layers {
		forward := nn.NewCell(b.Network, layerName(layer)+".forward", x.Size(), l.Hidden, xla.Forward)
		backward := nn.NewCell(b.Network, layerName(layer)+".backward", x.Size(), l.Hidden, xla.Backward)
		x = nn.Map(x, 2*l.Hidden, func(p *nn.Pass, x *Node) *Node {
			if l.RecurrentDropout == 0 || !p.Training() {
				return p.Dropout(nn.RunBoth(p, p.Sequences, x, forward, backward), l.Dropout)
			}
			left := forward.RunWithDropout(p, x, l.RecurrentDropout)
			right := backward.RunWithDropout(p, x, l.RecurrentDropout)
			return p.Dropout(Concatenate([]*Node{left, right}, 2), l.Dropout)
		})
	}
	return x
}

// Build declares the layers.
func (l LSTM) Build(b *model.Builder) nn.Encoder {
	x := b.Encoder(l.Below)
	for layer := range l.Layers {
		cell := nn.NewCell(b.Network, layerName(layer), x.Size(), l.Hidden, xla.Forward)
		x = nn.Map(x, l.Hidden, func(p *nn.Pass, x *Node) *Node {
			return p.Dropout(cell.RunWithDropout(p, x, l.RecurrentDropout), l.Dropout)
		})
	}
	return x
}
