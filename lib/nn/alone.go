package nn

import (
	"errors"
	"math"
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/train"
)

// ErrMixesSentences says that an encoder's vectors for a sentence depend on the other sentences of its batch.
var ErrMixesSentences = errors.New("its vectors for a sentence depend on the other sentences of the batch")

// CheckAlone tests that an encoder gives sentences the same vectors alone as together in a grid. It tries the first and
// the last sentence of a lane that has several, and returns ErrMixesSentences if either differs.
func CheckAlone(n *Network, encoder Encoder, grid train.Grid, examples []Example) error {
	if len(grid.Places) == 0 {
		return errors.New("the grid holds no sentence to check")
	}
	vectors := n.Computation(func(p *Pass) []*Node { return []*Node{encoder.Encode(p)} })
	encode := func(places ...train.Place) ([]float32, error) {
		b := NewBatch(train.Grid{Steps: grid.Steps, Lanes: grid.Lanes, Places: places}, examples, nil)
		encoder.Feed(b)
		values, err := vectors.Values(b)
		return slices.Concat(values...), err
	}
	together, err := encode(grid.Places...)
	if err != nil {
		return err
	}
	for _, place := range endsOfFullestLane(grid) {
		moved := train.Place{Example: place.Example, Length: place.Length} // to the start of the first lane
		alone, err := encode(moved)
		if err != nil {
			return err
		}
		size := encoder.Size()
		for word := range place.Length {
			x := together[grid.Cell(place, word)*size:][:size]
			y := alone[grid.Cell(moved, word)*size:][:size]
			if !slices.EqualFunc(x, y, nearlyEqual) {
				return ErrMixesSentences
			}
		}
	}
	return nil
}

func nearlyEqual(x, y float32) bool {
	return math.Abs(float64(x-y)) <= 1e-4+1e-3*math.Abs(float64(x))
}

func endsOfFullestLane(grid train.Grid) []train.Place {
	lanes := make([][]train.Place, grid.Lanes)
	for _, place := range grid.Places {
		lanes[place.Lane] = append(lanes[place.Lane], place)
	}
	fullest := slices.MaxFunc(lanes, func(a, b []train.Place) int { return len(a) - len(b) })
	return []train.Place{fullest[0], fullest[len(fullest)-1]}
}
