package nn

import (
	"math/rand/v2"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/xla"
)

// A Norm is layer normalisation (Ba et al. 2016), along the last axis: gain·(x - mean)/√(variance + ε) + bias.
type Norm struct {
	gain, bias *Param
	Epsilon    float64
}

// NewNorm declares the weights name.gain and name.bias.
func NewNorm(n *Network, name string, size int) Norm {
	ones := func(values []float32, _ *rand.Rand) {
		for i := range values {
			values[i] = 1
		}
	}
	return NewNormFrom(n, name, size, ones, Zero)
}

// NewNormFrom is NewNorm with initial weights of your own.
func NewNormFrom(n *Network, name string, size int, gain, bias Init) Norm {
	return Norm{n.Param(name+".gain", gain, size), n.Param(name+".bias", bias, size), 1e-5}
}

// Apply normalises each vector of x.
func (n Norm) Apply(p *Pass, x *Node) *Node {
	gain := p.Weights(n.gain)
	bias := p.Weights(n.bias)
	if xla.HasKernels(x, gain, bias) && x.Rank() > 0 && x.Shape().Dim(-1) == gain.Shape().Size() {
		return n.runKernel(x, gain, bias)
	}
	centred := Sub(x, ReduceAndKeep(x, ReduceMean, -1))
	variance := ReduceAndKeep(Square(centred), ReduceMean, -1)
	standard := Div(centred, Sqrt(AddScalar(variance, n.Epsilon)))
	return Add(Mul(standard, ExpandLeftToRank(gain, x.Rank())), ExpandLeftToRank(bias, x.Rank()))
}

func (n Norm) runKernel(x, gain, bias *Node) *Node {
	epsilon := Const(x.Graph(), float32(n.Epsilon))
	y := xla.Kernel("norm", []*Node{x, gain, bias, epsilon}, x.Shape())[0]
	return xla.WithGradient(y, []*Node{x, gain, bias}, func(dy *Node) []*Node {
		return xla.Kernel("norm_gradient", []*Node{x, gain, bias, epsilon, dy}, xla.ShapesOf(x, gain, bias)...)
	})
}

// LayerNorm normalises each word's vector.
func LayerNorm(n *Network, name string, below Encoder) Encoder {
	return Map(below, below.Size(), NewNorm(n, name, below.Size()).Apply)
}
