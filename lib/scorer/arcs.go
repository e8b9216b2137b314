package scorer

import (
	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/train"
)

// Arcs is a part that scores each word as the dependent of each head.
type Arcs interface {
	// Build declares the weights, for words' vectors of that size.
	Build(b *model.Builder, size int) ArcScores
}

// ArcScores scores each word of a lane as the dependent of each head in that lane. words is [steps, lanes, size], and
// heads is [1+steps, lanes, size], with the root first. The result is [steps, lanes, 1+steps].
// The scores of pairs from two sentences are never read.
type ArcScores func(p *nn.Pass, words, heads *Node) *Node

// What a scorer of arcs may also be.
type (
	// A ManyArcs has several opinions of each arc. Its score is their sum, but the local loss trains each of them alone.
	ManyArcs interface {
		BuildEach(b *model.Builder, size int) func(p *nn.Pass, words, heads *Node) []*Node
	}
	// A LabelledArcs scores relations in its own way. Any other has [BilinearLabeller].
	LabelledArcs interface {
		Labeller(b *model.Builder, size, labelSize, relations int) Labeller
	}
)

// A Projection maps the encoder's vectors to vectors for one role, such as that of a head.
type Projection func(p *nn.Pass, x *Node) *Node

// A Labeller scores the relations of one arc for each word, [steps, lanes, relations], from two vectors of each:
// what Dependent makes of the word, and what Head makes of its head.
type Labeller struct {
	Dependent, Head Projection
	Score           func(p *nn.Pass, d, h *Node) *Node
}

// Pairs adds the vector of each word, [steps, lanes, size], to that of each head, [1+steps, lanes, size].
// The result is [steps, lanes, 1+steps, size].
func Pairs(words, heads *Node) *Node {
	return Add(InsertAxes(words, 2), InsertAxes(Transpose(heads, 0, 1), 0))
}

// Dots is the dot product of each word's vector with each head's, [steps, lanes, 1+steps].
func Dots(words, heads *Node) *Node {
	return Transpose(Einsum("lse,lhe->lsh", Transpose(words, 0, 1), Transpose(heads, 0, 1)), 0, 1)
}

// Prepend puts a learned vector, [1, 1, size], before each lane of x, to stand for the root or for a missing word.
func Prepend(first, x *Node) *Node {
	return Concatenate([]*Node{BroadcastToDims(first, 1, x.Shape().Dim(1), x.Shape().Dim(2)), x}, 0)
}

// Step is where a word of the sentence at a place lies in a lane that Prepend has lengthened. Words count from 1,
// and 0 is the root.
func Step(place train.Place, word int) int {
	if word == 0 {
		return 0
	}
	return place.Start + word
}

// offsets is, for each entry of the scores of arcs, how many words after the dependent its head lies.
// isRoot marks the entries of the root, whose offsets mean nothing.
func offsets(g *Graph, steps, lanes int) (offset, isRoot *Node) {
	shape := shapes.Make(dtypes.Int32, steps, lanes, 1+steps)
	head := Iota(g, shape, 2)
	return AddScalar(Sub(head, Iota(g, shape, 0)), -1), Equal(head, ZerosLike(head))
}

// Candidates is true for the arcs that may exist: from the root, or from another word of the same sentence.
func Candidates(s nn.Sequences) *Node {
	offset, isRoot := offsets(s.Before.Graph(), s.Before.Shape().Dim(0), s.Before.Shape().Dim(1))
	inside := And(LessOrEqual(offset, InsertAxes(s.After, -1)), LessOrEqual(Neg(offset), InsertAxes(s.Before, -1)))
	return Or(isRoot, And(inside, NotEqual(offset, ZerosLike(offset))))
}
