package encoder

import (
	"math"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/xla"
)

// GRU is stacked gated recurrent units (Cho et al. 2014) that read each sentence both ways:
//
//	r = σ(xWʳ + hUʳ),  z = σ(xWᶻ + hUᶻ),  h ← z·h + (1-z)·tanh(xW + r·hU).
//
// As in cuDNN and PyTorch, the reset gate r applies after the product with U.
type GRU struct {
	Below            model.Encoder `help:"the encoder whose vectors it reads"`
	Hidden           int           `min:"1" max:"8192" help:"units in a layer, in each direction"`
	Layers           int           `min:"1" max:"32" help:"layers of the encoder"`
	Dropout          float64       `min:"0" max:"0.99" help:"on the output of each hidden layer"`
	RecurrentDropout float64       `set:"recurrent-dropout" min:"0" max:"0.99" help:"on the state that the next step reads, with one mask for all steps"`
}

func init() { model.Register("gru", GRU{Below: Plain(), Hidden: 100, Layers: 1, Dropout: 0.3}) }

// Build declares the layers.
func (g GRU) Build(b *model.Builder) nn.Encoder {
	x := b.Encoder(g.Below)
	for layer := range g.Layers {
		forward := g.cell(b, layerName(layer)+".forward", x.Size(), xla.Forward)
		backward := g.cell(b, layerName(layer)+".backward", x.Size(), xla.Backward)
		x = nn.Map(x, 2*g.Hidden, func(p *nn.Pass, x *Node) *Node {
			return p.Dropout(Concatenate([]*Node{forward(p, x), backward(p, x)}, 2), g.Dropout)
		})
	}
	return x
}

// cell declares one direction. The three matrices W lie side by side, and so do the three U.
func (g GRU) cell(b *model.Builder, name string, inputs int, direction xla.Direction) func(p *nn.Pass, x *Node) *Node {
	w := nn.NewAffine(b.Network, name, inputs, 3*g.Hidden)
	u := b.Param(name+".u", nn.Uniform(1/math.Sqrt(float64(g.Hidden))), g.Hidden, 3*g.Hidden)
	step := func(p *nn.Pass, xW, h *Node) *Node {
		fromX := Split(xW, 1, 3)
		fromH := Split(MatMul(p.Dropout(h, g.RecurrentDropout), p.Weights(u)), 1, 3)
		r := Sigmoid(Add(fromX[0], fromH[0]))
		z := Sigmoid(Add(fromX[1], fromH[1]))
		candidate := Tanh(Add(fromX[2], Mul(r, fromH[2])))
		return Add(Mul(z, h), Mul(OneMinus(z), candidate))
	}
	// xW is one large product for all the words, outside the loop.
	return func(p *nn.Pass, x *Node) *Node { return p.Recur(direction, w.Apply(p, x), g.Hidden, step) }
}
