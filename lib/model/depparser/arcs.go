package depparser

import (
	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/trellis/trellis/lib/nn"
)

// An arcScorer scores each word of a lane as the dependent of each head in that lane.
//
// words is [steps, lanes, size], and heads is [1+steps, lanes, size], with the root first. Each result is
// [steps, lanes, 1+steps], and an arc's score is their sum. The local loss takes a softmax over each of them alone.
type arcScorer func(p *nn.Pass, words, heads *Node) []*Node

// prepend puts a learned vector, [1, 1, size], before each lane of x, to stand for the root or for a missing word.
func prepend(first, x *Node) *Node {
	return Concatenate([]*Node{BroadcastToDims(first, 1, x.Shape().Dim(1), x.Shape().Dim(2)), x}, 0)
}

// offsets is, for each entry of an arcScorer's result, how many words after the dependent its head lies.
// isRoot marks the entries of the root, whose offsets mean nothing.
func offsets(g *Graph, steps, lanes int) (offset, isRoot *Node) {
	shape := shapes.Make(dtypes.Int32, steps, lanes, 1+steps)
	head := Iota(g, shape, 2)
	return AddScalar(Sub(head, Iota(g, shape, 0)), -1), Equal(head, ZerosLike(head))
}

// candidates is true for the arcs that may exist: from the root, or from another word of the same sentence.
func candidates(s nn.Sequences) *Node {
	offset, isRoot := offsets(s.Before.Graph(), s.Before.Shape().Dim(0), s.Before.Shape().Dim(1))
	inside := And(LessOrEqual(offset, InsertAxes(s.After, -1)), LessOrEqual(Neg(offset), InsertAxes(s.Before, -1)))
	return Or(isRoot, And(inside, NotEqual(offset, ZerosLike(offset))))
}

// A projection maps the encoder's states to vectors for one role, such as that of a head.
type projection func(p *nn.Pass, x *Node) *Node

// project declares a projection. It is a hidden layer for the biaffine scorer, and affine for the others.
func (b builder) project(name string, from, to int) projection {
	affine := nn.NewAffine(b.network, name, from, to)
	if b.Scorer != BiaffineScorer {
		return affine.Apply
	}
	return func(p *nn.Pass, x *Node) *Node { return p.Dropout(b.Activation.Apply(affine.Apply(p, x)), b.Dropout) }
}

func (b builder) arcs(size int) arcScorer {
	switch b.Scorer {
	case BilinearScorer:
		return b.bilinear(size)
	case AttentionScorer:
		return b.attention(size)
	case FeedForwardScorer:
		return b.feedForward(size)
	}
	dependent, head, score := b.project("arc.dependent", size, b.Top), b.project("arc.head", size, b.Top), b.bilinear(b.Top)
	return func(p *nn.Pass, words, heads *Node) []*Node { return score(p, dependent(p, words), head(p, heads)) }
}

// bilinear scores the arc from h to d as dᵀUh + vᵀh. A term in d alone would add the same to every tree.
func (b builder) bilinear(size int) arcScorer {
	u, v := b.network.Param("arc.u", nn.Zero, size, size), b.network.Param("arc.v", nn.Zero, 1, 1, size)
	return func(p *nn.Pass, words, heads *Node) []*Node {
		query := Add(Einsum("sld,de->sle", words, p.Weights(u)), p.Weights(v))
		return []*Node{Transpose(Einsum("lse,lhe->lsh", Transpose(query, 0, 1), Transpose(heads, 0, 1)), 0, 1)}
	}
}

// farthest is the length beyond which arcs share the embedding of their distance.
const farthest = 15

// feedForward scores the arc from h to d as vᵀf(Wd + Vh + E[h-d]). Each word is projected once, not once an arc.
func (b builder) feedForward(size int) arcScorer {
	dependent, head := b.project("arc.dependent", size, b.Top), b.project("arc.head", size, b.Top)
	v := b.network.Param("arc.v", nn.Glorot(b.Top, 1), 1, 1, 1, b.Top)
	var distances *nn.Param
	if b.Distance {
		distances = b.network.Param("arc.distances", nn.Uniform(0.1), 2*farthest+1, b.Top)
	}
	return func(p *nn.Pass, words, heads *Node) []*Node {
		pairs := Add(InsertAxes(dependent(p, words), 2), InsertAxes(Transpose(head(p, heads), 0, 1), 0))
		if distances != nil { // The root takes the distance 0, which no arc has.
			offset, isRoot := offsets(words.Graph(), words.Shape().Dim(0), 1)
			row := AddScalar(Where(isRoot, ZerosLike(offset), ClipScalar(offset, -farthest, farthest)), farthest)
			pairs = Add(pairs, Gather(p.Weights(distances), InsertAxes(row, -1)))
		}
		return []*Node{ReduceSum(Mul(b.Activation.Apply(pairs), p.Weights(v)), 3)}
	}
}

// A labeller scores the relations of one arc for each word, [steps, lanes, relations], from two vectors of each:
// what dependent makes of the word, and what head makes of its head.
type labeller struct {
	dependent, head projection
	score           func(p *nn.Pass, d, h *Node) *Node
}

// labeller scores relation r as dᵀU[r]h + V[r]·[d; h] + b[r], or with the feed-forward scorer as V[r]·f(d + h) + b[r].
func (b builder) labeller(size, relations int) labeller {
	k := b.LabelSize
	l := labeller{dependent: b.project("label.dependent", size, k), head: b.project("label.head", size, k)}
	if b.Scorer == FeedForwardScorer {
		out := nn.NewAffine(b.network, "label.out", k, relations)
		l.score = func(p *nn.Pass, d, h *Node) *Node { return out.Apply(p, b.Activation.Apply(Add(d, h))) }
		return l
	}
	u, out := b.network.Param("label.u", nn.Zero, k*k, relations), nn.NewAffine(b.network, "label.out", 2*k, relations)
	l.score = func(p *nn.Pass, d, h *Node) *Node {
		linear := out.Apply(p, Concatenate([]*Node{d, h}, 2))
		queries := Reshape(MatMul(Reshape(d, -1, k), Reshape(p.Weights(u), k, -1)), -1, k, relations)
		return Add(linear, Reshape(ReduceSum(Mul(queries, Reshape(h, -1, k, 1)), 1), linear.Shape().Dimensions...))
	}
	return l
}
