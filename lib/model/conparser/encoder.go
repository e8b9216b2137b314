package conparser

import (
	"fmt"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/nn"
)

// inputs gives each word its vector out of context.
func (b builder) inputs() nn.Encoder {
	return b.Embed(b.network, b.material, b.tagger.Embeddings(b.TagSize)...)
}

// biLSTM gives each word its vector in context.
func (b builder) biLSTM() nn.Encoder {
	x := b.inputs()
	for layer := range b.Layers {
		x = nn.Dropout(nn.BiLSTM(b.network, fmt.Sprint("layer", layer+1), x, b.Hidden), b.Dropout)
	}
	return x
}

// spanEnds gives each word what it adds to the hidden layer of a span that starts with it, and then to one that ends with it.
func (b builder) spanEnds() nn.Encoder {
	if b.Span == Ends {
		return nn.Linear(b.network, "ends", b.biLSTM(), 2*b.Top, nil)
	}
	forward, backward := nn.NewAffine(b.network, "forward", b.Hidden, b.Top), nn.NewAffine(b.network, "backward", b.Hidden, b.Top)
	bias := b.network.Param("differences", nn.Zero, 1, 1, b.Top)
	return nn.Map(b.biLSTM(), 2*b.Top, func(p *nn.Pass, h *Node) *Node {
		f, r := forward.Apply(p, columns(h, 0, b.Hidden)), backward.Apply(p, columns(h, b.Hidden, 2*b.Hidden))
		first, last := Sub(r, p.Neighbour(f, -1, ZerosLike(f))), Sub(f, p.Neighbour(r, 1, ZerosLike(r)))
		return Concatenate([]*Node{Add(first, p.Weights(bias)), last}, 2)
	})
}

// columns cuts each vector of x, [steps, lanes, size].
func columns(x *Node, from, to int) *Node {
	return Slice(x, AxisRange(), AxisRange(), AxisRange(from, to))
}
