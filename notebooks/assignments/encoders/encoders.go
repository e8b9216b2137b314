// Package encoders checks the exercises of assignment 6, in which the student designs an encoder. It links XLA.
//
// No reference can say what a new encoder should compute. So it is judged by properties that any encoder must have:
// [Alone], [Gradients] and [Learns].
package encoders

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/classroom/trial"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/train"
	"github.com/trellis/trellis/lib/xla"
)

// A Design declares an encoder's weights in a network, and gives the encoder. It reads the vectors of the one below.
type Design = func(network *nn.Network, below nn.Encoder) nn.Encoder

// inputSize is the length of the vectors that a probe gives a design.
const inputSize = 4

// given is an encoder whose vectors, padding included, are whatever the check sets.
type given struct {
	input  nn.Input
	values []float32 // [steps, lanes, inputSize]
}

func (g *given) Size() int                     { return inputSize }
func (g *given) Feed(b *nn.Batch)              { b.Floats(&g.input, g.values, b.Steps, b.Lanes, inputSize) }
func (g *given) Encode(p *nn.Pass) *graph.Node { return p.Input(&g.input) }

// A probe runs a design on vectors of the check's choosing.
type probe struct {
	network *nn.Network
	below   *given
	encoder nn.Encoder
	vectors *nn.Computation
	fault   error // where the answer panicked, which the error of a computation would hide
}

func newProbe(design Design, seed uint64) (*probe, error) {
	if _, err := xla.Open(); err != nil {
		return nil, errors.Join(trial.ErrMachine, err)
	}
	p := &probe{network: nn.New(seed), below: &given{}}
	err := trial.Guard(func() error {
		p.encoder = design(p.network, p.below)
		return p.network.Err()
	})
	p.vectors = p.network.Compute(p.encode)
	return p, err
}

// encode builds the answer's graph.
func (p *probe) encode(pass *nn.Pass) (vectors *graph.Node) {
	vectors, p.fault = encode(p.encoder, pass)
	if p.fault != nil {
		panic(p.fault)
	}
	return vectors
}

// encode builds an encoder's graph, and checks the shape of its result.
func encode(encoder nn.Encoder, pass *nn.Pass) (vectors *graph.Node, err error) {
	err = trial.Guard(func() error {
		vectors = encoder.Encode(pass)
		expected := append(slices.Clone(pass.Before.Shape().Dimensions), encoder.Size())
		return trial.Same("The result must be [steps, lanes, size].", expected, vectors.Shape().Dimensions)
	})
	return vectors, err
}

// batch feeds the design a grid of those vectors.
func (p *probe) batch(grid train.Grid, inputs []float32) *nn.Batch {
	p.below.values = inputs
	b := nn.NewBatch(grid, nil, nil)
	p.encoder.Feed(b)
	return b
}

// run gives the design's vectors, [steps, lanes, size].
func (p *probe) run(grid train.Grid, inputs []float32) ([]float32, error) {
	values, err := p.vectors.Values(p.batch(grid, inputs))
	return slices.Concat(values...), cmp.Or(p.fault, err)
}

// shake adds noise to every weight, since a bias or a gate that starts at 0 could hide a fault. It gives the new weights.
func (p *probe) shake(rng *rand.Rand) ([]train.Array, error) {
	state, err := p.network.State()
	if err != nil {
		return nil, err
	}
	for _, array := range state.Arrays {
		for i := range array.Values {
			array.Values[i] += float32(0.05 * rng.NormFloat64())
		}
	}
	return state.Arrays, nn.NewAdam(p.network).Restore(state.Arrays, nil)
}

// noise is so many numbers from the normal distribution.
func noise(n int, rng *rand.Rand) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(rng.NormFloat64())
	}
	return values
}

// vectorsAt picks the vectors of one sentence out of those of a grid.
func vectorsAt(grid train.Grid, place train.Place, values []float32) [][]float64 {
	size := len(values) / grid.Cells()
	vectors := make([][]float64, place.Length)
	for word := range vectors {
		vectors[word] = make([]float64, size)
		nn.Widen(vectors[word], values[grid.Cell(place, word)*size:])
	}
	return vectors
}

// told is an error that a student reads as it is.
func told(format string, arguments ...any) error { return fmt.Errorf(format, arguments...) }
