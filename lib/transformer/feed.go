package transformer

import (
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/train"
	"github.com/trellis/trellis/lib/xla"
)

// A piece is one position of the transformer's input.
type piece struct {
	id     int32
	word   int32   // the number of the vector that it adds to
	weight float32 // its share in that vector
	focus  bool
}

// cut gives the pieces of some words. A word that has none gets the unknown piece, so that it has a vector.
func (t *Transformer) cut(words []string, focus int, number func(word int) int) (all []piece) {
	for word, text := range words {
		ids := t.tokeniser.Word(text)
		if len(ids) == 0 {
			ids = []int32{t.tokeniser.Unknown}
		}
		for i, id := range ids {
			next := piece{id: id, word: int32(number(word)), focus: word == focus}
			if t.Mean {
				next.weight = 1 / float32(len(ids))
			} else if i == 0 {
				next.weight = 1
			}
			all = append(all, next)
		}
	}
	return all
}

// windows covers a sentence with runs of at most size pieces, each of which overlaps half of the next.
// A piece keeps its weight only in the window where it is nearest the middle.
func windows(sentence []piece, size int) (all [][]piece) {
	for start, settled := 0, 0; settled < len(sentence); {
		end := min(start+size, len(sentence))
		next := min(start+size/2, len(sentence)-size)
		until := (next + end) / 2
		if end == len(sentence) {
			until = end
		}
		window := slices.Clone(sentence[start:end])
		for i := range window {
			if start+i < settled || start+i >= until {
				window[i].weight = 0
			}
		}
		all = append(all, window)
		start = next
		settled = until
	}
	return all
}

// usualLane is how many pieces a lane holds. Attention costs its square, so it doubles only for a longer sentence.
const usualLane = 128

// feed packs the pieces of the examples at some places into a grid of their own, several sentences to a lane.
// number gives each word the row that pool will give it.
func (t *Transformer) feed(b *nn.Batch, examples []nn.Example, places []train.Place, number func(place train.Place, word int) int) {
	var sequences [][]piece
	var lengths []int
	steps := min(usualLane, t.window()+2)
	for _, place := range places {
		example := examples[place.Example]
		sentence := t.cut(example.Words, example.Focus, func(word int) int { return number(place, word) })
		for _, window := range windows(sentence, t.window()) {
			sequences = append(sequences, slices.Concat([]piece{{id: t.tokeniser.Start}}, window, []piece{{id: t.tokeniser.End}}))
			lengths = append(lengths, len(window)+2)
			steps = nn.RoundUp(len(window)+2, steps)
		}
	}
	grid := packEvenly(steps, lengths)

	var ids, positions, segments, focus []nn.Use
	words := make([]int32, grid.Cells())
	weights := make([]float32, grid.Cells())
	for _, place := range grid.Places {
		for i, own := range sequences[place.Example] {
			cell := int32(grid.Cell(place, i))
			ids = append(ids, nn.Use{Cell: cell, Row: own.id})
			positions = append(positions, nn.Use{Cell: cell, Row: int32(t.firstPosition() + i)})
			segments = append(segments, nn.Use{Cell: cell})
			if own.focus {
				focus = append(focus, nn.Use{Cell: cell})
			}
			words[cell] = own.word
			weights[cell] = own.weight
		}
	}
	t.layout.Feed(b, grid)
	t.pieces.feed(b, ids, grid)
	t.positions.feed(b, positions, grid)
	t.segments.feed(b, segments, grid)
	t.focus.feed(b, focus, grid)
	b.Ints(&t.word, words, grid.Cells(), 1)
	b.Floats(&t.weight, weights, grid.Cells(), 1)
}

func (e *embedding) feed(b *nn.Batch, uses []nn.Use, grid train.Grid) {
	if e != nil {
		b.Rows(&e.input, e.table, uses, grid.Steps, grid.Lanes)
	}
}

// pool sums the weighted vectors of each word's pieces, from [steps, lanes, size] to [rows, size].
func (t *Transformer) pool(p *nn.Pass, h *Node, rows int) *Node {
	size := h.Shape().Dim(-1)
	weighted := Mul(Reshape(h, -1, size), p.Input(&t.weight))
	return xla.AddRows(Zeros(h.Graph(), shapes.Make(h.DType(), rows, size)), p.Input(&t.word), weighted)
}

// packEvenly fills all lanes to about the same height. The padding is then at the bottom of the grid, where a CPU's
// matrix products skip it.
func packEvenly(steps int, lengths []int) train.Grid {
	loose := train.PackInOne(steps, 1, lengths)
	lanes := roundLanes(loose.Lanes)
	longest := slices.Max(append([]int{1}, lengths...))
	for height := max(longest, loose.Tokens()/lanes); ; height++ {
		if grid := train.PackInOne(height, 1, lengths); grid.Lanes <= lanes {
			return train.Grid{Steps: steps, Lanes: lanes, Places: grid.Places}
		}
	}
}

// roundLanes rounds up to 1, 2, 3… 8, 10, 12, 14, 16, 20, 24…, which leaves few shapes to compile.
// A GPU compiles for longer and loses less to padding, so there it rounds up to 2, 4, 6, 8, 12, 16, 24…
func roundLanes(lanes int) int {
	step := nn.RoundUp(lanes, 8) / 8
	if xla.GPU() != nil {
		step *= 2
	}
	return (lanes + step - 1) / step * step
}

// Size is that of a word's vector. With Feed and Encode, it makes a Transformer the nn.Encoder of its last layer.
func (t *Transformer) Size() int { return t.Hidden }

// Feed adds the pieces of the batch's sentences.
func (t *Transformer) Feed(b *nn.Batch) { t.feed(b, b.Examples, b.Places, b.Cell) }

// Encode gives each word its vector in the last layer.
func (t *Transformer) Encode(p *nn.Pass) *Node {
	steps := p.Before.Shape().Dim(0)
	lanes := p.Before.Shape().Dim(1)
	return Reshape(t.pool(p, t.States(p)[t.Layers-1], steps*lanes), steps, lanes, t.Hidden)
}
