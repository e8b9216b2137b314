package scorer

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
)

// FeedForward scores the arc from h to d as vᵀf(Wd + Vh + E[h-d]). Each word is projected once, not once an arc.
type FeedForward struct {
	Hidden     int           `set:"top" min:"1" max:"8192" help:"units in the scorer's hidden layer"`
	Activation nn.Activation `of:"relu tanh hardtanh cube" help:"of hidden layers that are not recurrent"`
	Distance   bool          `help:"also read the arc's length and direction"`
}

func init() { model.Register("feedforward", FeedForward{Hidden: 100, Activation: nn.TanhActivation}) }

// farthest is the length beyond which arcs share the embedding of their distance.
const farthest = 15

// Build declares W, V, v and E.
func (s FeedForward) Build(b *model.Builder, size int) ArcScores {
	dependent := nn.NewAffine(b.Network, "arc.dependent", size, s.Hidden)
	head := nn.NewAffine(b.Network, "arc.head", size, s.Hidden)
	v := b.Param("arc.v", nn.Glorot(s.Hidden, 1), 1, 1, 1, s.Hidden)
	var distances *nn.Param
	if s.Distance {
		distances = b.Param("arc.distances", nn.Uniform(0.1), 2*farthest+1, s.Hidden)
	}
	return func(p *nn.Pass, words, heads *Node) *Node {
		pairs := Pairs(dependent.Apply(p, words), head.Apply(p, heads))
		if s.Distance { // The root takes the distance 0, which no arc has.
			offset, isRoot := offsets(words.Graph(), words.Shape().Dim(0), 1)
			row := AddScalar(Where(isRoot, ZerosLike(offset), ClipScalar(offset, -farthest, farthest)), farthest)
			pairs = Add(pairs, Gather(p.Weights(distances), InsertAxes(row, -1)))
		}
		return ReduceSum(Mul(s.Activation.Apply(pairs), p.Weights(v)), 3)
	}
}

// Labeller scores relation r as V[r]·f(d + h) + b[r].
func (s FeedForward) Labeller(b *model.Builder, size, labelSize, relations int) Labeller {
	dependent := nn.NewAffine(b.Network, "label.dependent", size, labelSize)
	head := nn.NewAffine(b.Network, "label.head", size, labelSize)
	out := nn.NewAffine(b.Network, "label.out", labelSize, relations)
	score := func(p *nn.Pass, d, h *Node) *Node { return out.Apply(p, s.Activation.Apply(Add(d, h))) }
	return Labeller{Dependent: dependent.Apply, Head: head.Apply, Score: score}
}
