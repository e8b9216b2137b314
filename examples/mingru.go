package main

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/trellis/trellis/lib/encoder"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/xla"
)

// MinGRU is a minimal GRU in each direction: z = σ(xWᶻ), h ← (1-z)·h + z·xW.
type MinGRU struct {
	Below  model.Encoder
	Hidden int `min:"1" help:"units in each direction"`
}

func init() { model.Register("mingru", MinGRU{Below: encoder.Plain(), Hidden: 100}) }

func (e MinGRU) Build(b *model.Builder) nn.Encoder {
	products := nn.Linear(b.Network, "mingru", b.Encoder(e.Below), 4*e.Hidden, nil)
	step := func(_ *nn.Pass, xW, h *Node) *Node {
		z := Sigmoid(nn.Columns(xW, 0, e.Hidden))
		return Add(Mul(OneMinus(z), h), Mul(z, nn.Columns(xW, e.Hidden, 2*e.Hidden)))
	}
	return nn.Map(products, 2*e.Hidden, func(p *nn.Pass, xW *Node) *Node {
		forward := p.Recur(xla.Forward, nn.Columns(xW, 0, 2*e.Hidden), e.Hidden, step)
		backward := p.Recur(xla.Backward, nn.Columns(xW, 2*e.Hidden, 4*e.Hidden), e.Hidden, step)
		return Concatenate([]*Node{forward, backward}, 2)
	})
}
