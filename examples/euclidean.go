package main

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/scorer"
)

// Euclidean scores the arc from h to d as -‖dU - hV‖²: a word lies near its head.
type Euclidean struct {
	Dimensions int `min:"1" help:"of the space in which distances are measured"`
}

func init() { model.Register("euclidean", Euclidean{Dimensions: 32}) }

func (s Euclidean) Build(b *model.Builder, size int) scorer.ArcScores {
	u := nn.NewAffine(b.Network, "euclidean.dependent", size, s.Dimensions)
	v := nn.NewAffine(b.Network, "euclidean.head", size, s.Dimensions)
	return func(p *nn.Pass, words, heads *Node) *Node {
		differences := scorer.Pairs(u.Apply(p, words), Neg(v.Apply(p, heads))) // [steps, lanes, 1+steps, Dimensions]
		return Neg(ReduceSum(Square(differences), 3))
	}
}
