package encoders

import (
	"math/rand/v2"

	"github.com/trellis/trellis/lib/classroom/trial"
	"github.com/trellis/trellis/lib/train"
)

// Every batch has one shape, so that an answer is compiled once.
const (
	steps   = 24
	lanes   = 3
	longest = 10 // words in a sentence
)

// A layout says how many words each sentence of each lane has. Padding fills the rest of the lane.
type layout struct{ Lengths [][]int }

// layouts start with one sentence, so that the first failure is easy to read. The size is the number of sentences.
var layouts = trial.Inputs[layout]{
	Name:  "batches of random vectors, with random numbers in their padding",
	Sizes: []int{1, 2, 4, 6},
	Tries: 4,
	Draw: func(size int, rng *rand.Rand) layout {
		var l layout
		for sentence := range size {
			if sentence%2 == 0 {
				l.Lengths = append(l.Lengths, nil)
			}
			l.Lengths[sentence/2] = append(l.Lengths[sentence/2], 1+rng.IntN(longest))
		}
		return l
	},
}

func (l layout) grid() train.Grid {
	grid := train.Grid{Steps: steps, Lanes: lanes}
	for lane, lengths := range l.Lengths {
		start := 0
		for _, length := range lengths {
			grid.Places = append(grid.Places, train.Place{Lane: lane, Start: start, Length: length})
			start += length
		}
	}
	return grid
}

// alone moves one sentence of a grid into a smaller grid of its own, whose padding is zeros.
func alone(grid train.Grid, place train.Place, inputs []float32) (train.Grid, []float32) {
	own := train.Grid{Steps: longest, Lanes: 1, Places: []train.Place{{Length: place.Length}}}
	values := make([]float32, own.Cells()*inputSize)
	for word := range place.Length {
		copy(values[word*inputSize:][:inputSize], inputs[grid.Cell(place, word)*inputSize:])
	}
	return own, values
}
