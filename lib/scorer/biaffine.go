package scorer

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/xla"
)

// Bilinear scores the arc from h to d as dᵀUh + vᵀh. A term in d alone would add the same to every tree.
type Bilinear struct{}

// Biaffine is [Bilinear] over two hidden layers, one for dependents and one for heads (Dozat and Manning 2017).
type Biaffine struct {
	Hidden     int           `set:"top" min:"1" max:"8192" help:"units in the scorer's hidden layer"`
	Activation nn.Activation `of:"relu tanh hardtanh cube" help:"of hidden layers that are not recurrent"`
	Dropout    float64       `min:"0" max:"0.99" help:"on the output of each hidden layer"`
}

func init() {
	model.Register("bilinear", Bilinear{})
	model.Register("biaffine", Biaffine{Hidden: 100, Activation: nn.ReLUActivation, Dropout: 0.25})
}

// Build declares U and v.
func (Bilinear) Build(b *model.Builder, size int) ArcScores {
	u := b.Param("arc.u", nn.Zero, size, size)
	v := b.Param("arc.v", nn.Zero, 1, 1, size)
	return func(p *nn.Pass, words, heads *Node) *Node {
		return Dots(xla.Affine(words, p.Weights(u), p.Weights(v)), heads)
	}
}

// Build declares the two layers, U and v.
func (s Biaffine) Build(b *model.Builder, size int) ArcScores {
	dependent := s.layer(b, "arc.dependent", size, s.Hidden)
	head := s.layer(b, "arc.head", size, s.Hidden)
	score := Bilinear{}.Build(b, s.Hidden)
	return func(p *nn.Pass, words, heads *Node) *Node { return score(p, dependent(p, words), head(p, heads)) }
}

func (s Biaffine) layer(b *model.Builder, name string, from, to int) Projection {
	affine := nn.NewAffine(b.Network, name, from, to)
	return func(p *nn.Pass, x *Node) *Node { return p.Dropout(s.Activation.Apply(affine.Apply(p, x)), s.Dropout) }
}

// Labeller is [BilinearLabeller] over two hidden layers.
func (s Biaffine) Labeller(b *model.Builder, size, labelSize, relations int) Labeller {
	return Labeller{
		Dependent: s.layer(b, "label.dependent", size, labelSize),
		Head:      s.layer(b, "label.head", size, labelSize),
		Score:     bilinearRelations(b, labelSize, relations),
	}
}

// BilinearLabeller scores relation r as dᵀU[r]h + V[r]·[d; h] + b[r], where d and h are affine in the words' vectors.
func BilinearLabeller(b *model.Builder, size, labelSize, relations int) Labeller {
	return Labeller{
		Dependent: nn.NewAffine(b.Network, "label.dependent", size, labelSize).Apply,
		Head:      nn.NewAffine(b.Network, "label.head", size, labelSize).Apply,
		Score:     bilinearRelations(b, labelSize, relations),
	}
}

func bilinearRelations(b *model.Builder, size, relations int) func(p *nn.Pass, d, h *Node) *Node {
	u := b.Param("label.u", nn.Zero, size*size, relations)
	out := nn.NewAffine(b.Network, "label.out", 2*size, relations)
	return func(p *nn.Pass, d, h *Node) *Node {
		linear := out.Apply(p, Concatenate([]*Node{d, h}, 2))
		queries := Reshape(xla.Affine(d, Reshape(p.Weights(u), size, -1), nil), -1, size, relations)
		bilinear := ReduceSum(Mul(queries, Reshape(h, -1, size, 1)), 1)
		return Add(linear, Reshape(bilinear, linear.Shape().Dimensions...))
	}
}
