package nn

import (
	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/trellis/trellis/lib/train"
	"github.com/trellis/trellis/lib/xla"
)

// A Layout tells a graph how sequences lie in a grid. Every batch has one for its words.
type Layout struct{ before, after Input }

// Feed adds the grid to the batch.
func (l *Layout) Feed(b *Batch, grid train.Grid) {
	before, after := grid.Sides()
	b.Ints(&l.before, before, grid.Steps, grid.Lanes)
	b.Ints(&l.after, after, grid.Steps, grid.Lanes)
}

// Sequences reads what Feed added.
func (l *Layout) Sequences(p *Pass) Sequences {
	return Sequences{Before: p.Input(&l.before), After: p.Input(&l.after)}
}

// Sequences are a grid in a graph. For each cell, [steps, lanes], Before and After count the words of
// its own sequence on either side of it. Both are -1 in padding.
type Sequences struct{ Before, After *Node }

// Filled is true in the cells that hold a word.
func (s Sequences) Filled() *Node { return GreaterOrEqual(s.Before, ZerosLike(s.Before)) }

// Reaches is true where the cell that many steps later (or earlier, if negative) is in the same sequence.
func (s Sequences) Reaches(offset int) *Node {
	room := s.After
	if offset < 0 {
		room = s.Before
	}
	return GreaterOrEqual(room, Scalar(room.Graph(), room.DType(), max(offset, -offset)))
}

// Offsets is j-i for each pair of steps of a lane, int32 [lanes, i, j].
func (s Sequences) Offsets() *Node {
	steps := s.Before.Shape().Dim(0)
	lanes := s.Before.Shape().Dim(1)
	pairs := shapes.Make(dtypes.Int32, lanes, steps, steps)
	return Sub(Iota(s.Before.Graph(), pairs, 2), Iota(s.Before.Graph(), pairs, 1))
}

// SameSentence is true, [lanes, i, j], where steps i and j of a lane hold words of one sequence, and where i = j.
// It is the mask for attention. A lane holds several sentences, so masking the padding is not enough.
func (s Sequences) SameSentence() *Node {
	offsets := s.Offsets()
	room := func(words *Node) *Node { return InsertAxes(Transpose(Max(words, ZerosLike(words)), 0, 1), -1) }
	return And(LessOrEqual(offsets, room(s.After)), LessOrEqual(Neg(offsets), room(s.Before)))
}

// Neighbour gives each cell the vector of x that lies offset steps on, or outside where its sequence has none.
func (s Sequences) Neighbour(x *Node, offset int, outside *Node) *Node {
	return Where(s.Reaches(offset), xla.Delay(x, -offset), outside)
}
