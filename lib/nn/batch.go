package nn

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/task"
	"github.com/trellis/trellis/lib/train"
	"github.com/trellis/trellis/lib/xla"
	"github.com/trellis/trellis/lib/xla/kernel"
)

// An Example is a sentence as a network reads it.
type Example = task.Example

// Examples wraps sentences that have no focus.
func Examples(sentences []corpus.Sentence) []Example {
	examples := make([]Example, len(sentences))
	for i := range sentences {
		examples[i].Sentence = &sentences[i]
	}
	return examples
}

// Lengths counts each example's words, for train.Pack.
func Lengths(examples []Example) []int {
	lengths := make([]int, len(examples))
	for i, e := range examples {
		lengths[i] = len(e.Words)
	}
	return lengths
}

// An Input names an argument of a graph, by its address. A Batch gives it a value, and a Pass reads it.
type Input struct{ _ byte }

// A Batch is the inputs of one call of a Computation. Feed the same inputs in the same order every time.
type Batch struct {
	train.Grid
	Examples []Example  // all that the grid's places may refer to
	Random   *rand.Rand // for dropout; nil at prediction

	inputs     []argument
	selections []*selection
	err        error
}

// An argument holds either ints or floats. Floats that came from a table remember how.
type argument struct {
	name   *Input
	dims   []int
	ints   []int32
	floats []float32
	table  *Table
	uses   []Use

	selection *selection // if the ints are its slots, and stand for its rows
}

var (
	wordLayout  Layout
	dropoutSeed Input
)

// NewBatch starts a batch for the examples of a grid. rng is nil at prediction.
func NewBatch(grid train.Grid, examples []Example, rng *rand.Rand) *Batch {
	b := &Batch{Grid: grid, Examples: examples, Random: rng}
	wordLayout.Feed(b, grid)
	if rng != nil {
		b.Ints(&dropoutSeed, []int32{rng.Int32()})
	}
	return b
}

// Alone is the batch of one example, fed to an encoder. Cell i holds word i. It is the simple way to try something:
// each length of sentence compiles anew, so real training takes its grids from train.Pack.
func Alone(e Example, encoder Encoder, rng *rand.Rand) *Batch {
	b := NewBatch(train.Grid{Steps: len(e.Words), Lanes: 1, Places: []train.Place{{Length: len(e.Words)}}}, []Example{e}, rng)
	encoder.Feed(b)
	return b
}

// Gridless starts a batch for a computation that reads no words, such as one step of a search.
func Gridless() *Batch { return NewBatch(train.Grid{Steps: 1, Lanes: 1}, nil, nil) }

// Fail says that the batch could not be fed. Any computation over it then returns that error.
func (b *Batch) Fail(err error) { b.err = cmp.Or(b.err, err) }

// Lengths counts the words at each of the batch's places.
func (b *Batch) Lengths() []int {
	lengths := make([]int, len(b.Places))
	for i, place := range b.Places {
		lengths[i] = place.Length
	}
	return lengths
}

// PerWord gives an input one number for each word, [steps, lanes], and 0 in padding.
func (b *Batch) PerWord(name *Input, number func(place train.Place, word int) int) {
	cells := make([]int32, b.Cells())
	for _, place := range b.Places {
		for word := range place.Length {
			cells[b.Cell(place, word)] = int32(number(place, word))
		}
	}
	b.Ints(name, cells, b.Steps, b.Lanes)
}

// RoundUp gives the first of fewest, 2·fewest, 4·fewest… that holds n rows, which leaves few shapes to compile.
func RoundUp(n, fewest int) int {
	for fewest < n {
		fewest *= 2
	}
	return fewest
}

// Widen fills to with the first numbers of from. Networks compute in float32, and structures in float64.
func Widen(to []float64, from []float32) {
	for i := range to {
		to[i] = float64(from[i])
	}
}

// Ints gives an input its value, in row-major order.
func (b *Batch) Ints(name *Input, values []int32, dims ...int) {
	b.inputs = append(b.inputs, argument{name: name, dims: dims, ints: values})
}

// Floats gives an input its value, in row-major order.
func (b *Batch) Floats(name *Input, values []float32, dims ...int) {
	b.inputs = append(b.inputs, argument{name: name, dims: dims, floats: values})
}

// Rows makes an input of shape [cells..., the table's dim], each of whose vectors is the sum of the rows used for it.
// Training sends the input's gradient back to those rows.
func (b *Batch) Rows(name *Input, table *Table, uses []Use, cells ...int) {
	if table.place(); table.onGPU != nil {
		b.selectRows(name, table, uses, cells)
		return
	}
	values := make([]float32, size(cells)*table.dim)
	kernel.AddRows(values, table.values, uses, table.dim)
	input := argument{name: name, dims: append(slices.Clone(cells), table.dim), floats: values}
	if !table.group.Frozen {
		input.table = table
		input.uses = uses
	}
	b.inputs = append(b.inputs, input)
}

// Value is what an input of floats was given.
func (b *Batch) Value(name *Input) []float32 {
	return b.inputs[slices.IndexFunc(b.inputs, func(a argument) bool { return a.name == name })].floats
}

func (a argument) upload(device *xla.Device) (xla.Array, error) {
	if a.ints != nil {
		return xla.Upload(device, a.ints, a.dims...)
	}
	return xla.Upload(device, a.floats, a.dims...)
}
