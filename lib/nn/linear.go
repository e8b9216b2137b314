package nn

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/xla"
)

// An Affine map is xW + b, along the last axis of x.
type Affine struct{ w, b *Param }

// NewAffine declares the weights name.w and name.b.
func NewAffine(n *Network, name string, inputs, outputs int) Affine {
	return NewAffineFrom(n, name, inputs, outputs, Glorot(inputs, outputs), Zero)
}

// NewAffineFrom is NewAffine with initial weights of your own.
func NewAffineFrom(n *Network, name string, inputs, outputs int, w, b Init) Affine {
	return Affine{n.Param(name+".w", w, inputs, outputs), n.Param(name+".b", b, outputs)}
}

// Apply maps [..., inputs] to [..., outputs].
func (a Affine) Apply(p *Pass, x *Node) *Node {
	return xla.Affine(x, p.Weights(a.w), p.Weights(a.b))
}

// Columns keeps the numbers from to to-1 of each vector of x, along its last axis.
func Columns(x *Node, from, to int) *Node { return SliceAxis(x, x.Rank()-1, AxisRange(from, to)) }

// Linear applies an affine map to each word's vector, and then the activation, such as graph.Tanh, unless that is nil.
func Linear(n *Network, name string, below Encoder, size int, activation func(*Node) *Node) Encoder {
	affine := NewAffine(n, name, below.Size(), size)
	return Map(below, size, func(p *Pass, x *Node) *Node {
		if activation == nil {
			return affine.Apply(p, x)
		}
		return activation(affine.Apply(p, x))
	})
}
