package nn

import (
	"math/rand/v2"

	. "github.com/gomlx/gomlx/pkg/core/graph"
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
	centred := Sub(x, ReduceAndKeep(x, ReduceMean, -1))
	variance := ReduceAndKeep(Square(centred), ReduceMean, -1)
	standard := Div(centred, Sqrt(AddScalar(variance, n.Epsilon)))
	gain := ExpandLeftToRank(p.Weights(n.gain), x.Rank())
	bias := ExpandLeftToRank(p.Weights(n.bias), x.Rank())
	return Add(Mul(standard, gain), bias)
}

// LayerNorm normalises each word's vector.
func LayerNorm(n *Network, name string, below Encoder) Encoder {
	return Map(below, below.Size(), NewNorm(n, name, below.Size()).Apply)
}
