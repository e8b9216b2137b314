package encoders

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/classroom/trial"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/train"
)

const (
	nudge = 2e-3 // the length of a finite step; in float32, a much shorter one is lost in rounding
	// A step may cross the corner of a ReLU or of a maximum, where no gradient predicts it. So each array is tried
	// at several points, and fails if it is wrong at most of them.
	points = 7
)

// Gradients checks the gradient by the encoder's input, and by each array of its weights, against finite differences.
func Gradients(design Design, seed uint64) trial.Suite {
	return func(trying func(string)) (trial.Result, error) {
		trying("the gradient of a batch of random vectors.")
		p, weights, err := start(design, seed)
		if err != nil {
			return trial.Result{}, err
		}
		s := newSlopes(p, weights)
		rng := rand.New(rand.NewPCG(seed, 2))
		wrong := make([]int, len(weights)+1)
		for range points {
			faults, err := s.compare(layouts.Draw(4, rng).grid(), rng)
			if err != nil {
				return trial.Result{}, err
			}
			for i, fault := range faults {
				if fault != nil {
					wrong[i]++
				}
				if wrong[i] > points/2 {
					return trial.Result{}, fault
				}
			}
		}
		summary := fmt.Sprintf("The gradients by the input and by %d arrays of weights equal finite differences.", len(weights))
		return trial.Result{Summary: summary}, nil
	}
}

// slopes measure how a loss changes with the weights and the input. The loss is Σ signal·vectors, for a random signal
// that is 0 in padding, as the gradient from any head is.
type slopes struct {
	*probe
	weights   []train.Array
	optimiser *nn.Adam // only to set the weights
	signal    nn.Input
	gradients *nn.Computation // by each array of weights, and then by the input
}

func newSlopes(p *probe, weights []train.Array) *slopes {
	s := &slopes{probe: p, weights: weights, optimiser: nn.NewAdam(p.network)}
	s.gradients = p.network.Computation(func(pass *nn.Pass) []*graph.Node {
		loss := graph.ReduceAllSum(graph.Mul(p.encode(pass), pass.Input(&s.signal)))
		var by []*graph.Node
		for i, array := range weights { // A computation's first arguments are its network's dense weights, in order.
			argument := loss.Graph().GetParameterByHandle(graph.ParameterHandle(i))
			if !slices.Equal(argument.Shape().Dimensions, array.Dims) {
				panic(array.Name + " is a table: the encoder may have only dense weights")
			}
			by = append(by, argument)
		}
		return graph.Gradient(loss, append(by, p.below.Encode(pass))...)
	})
	return s
}

// compare tries one random point. It gives a fault, or nil, for each array of weights and then for the input.
func (s *slopes) compare(grid train.Grid, rng *rand.Rand) (faults []error, err error) {
	size := s.encoder.Size()
	inputs := noise(grid.Cells()*inputSize, rng)
	signal := make([]float32, grid.Cells()*size)
	for _, place := range grid.Places {
		for word := range place.Length {
			copy(signal[grid.Cell(place, word)*size:], noise(size, rng))
		}
	}
	if err := s.optimiser.Restore(s.weights, nil); err != nil {
		return nil, err
	}
	b := s.batch(grid, inputs)
	b.Floats(&s.signal, signal, grid.Steps, grid.Lanes, size)
	gradients, err := s.gradients.Values(b)
	if err != nil {
		return nil, cmp.Or(s.fault, err)
	}
	loss := func() (float64, error) {
		if err := s.optimiser.Restore(s.weights, nil); err != nil {
			return 0, err
		}
		vectors, err := s.run(grid, inputs)
		return dot(vectors, signal), err
	}
	for i, array := range append(slices.Clone(s.weights), train.Array{Name: "the input", Values: inputs}) {
		direction := unit(len(array.Values), rng)
		predicted := dot(gradients[i], direction)
		if math.IsNaN(predicted) || math.IsInf(predicted, 0) {
			return nil, told("The gradient by %s is %v. Look for a division by 0, or a root or a logarithm of 0, even in padding or in a branch that Where does not take.", array.Name, predicted)
		}
		measured, err := finiteSlope(loss, array.Values, direction)
		if err != nil {
			return nil, err
		}
		var fault error
		if agrees := math.Abs(predicted-measured) <= 0.02+0.03*math.Abs(measured); !agrees {
			fault = told("The gradient by %s is wrong. In a random direction it gives the slope %.4g, and finite differences give %.4g.", array.Name, predicted, measured)
		}
		faults = append(faults, fault)
	}
	return faults, nil
}

// finiteSlope is (loss(x + ε·direction) - loss(x - ε·direction)) / 2ε. loss reads x, which is left as it was.
func finiteSlope(loss func() (float64, error), x, direction []float32) (slope float64, err error) {
	original := slices.Clone(x)
	defer copy(x, original)
	for _, step := range []float32{nudge, -nudge} {
		for i := range x {
			x[i] = original[i] + step*direction[i]
		}
		value, err := loss()
		if err != nil {
			return 0, err
		}
		slope += value / float64(2*step)
	}
	return slope, nil
}

// unit is a random vector of length 1.
func unit(n int, rng *rand.Rand) []float32 {
	direction := noise(n, rng)
	length := float32(math.Sqrt(dot(direction, direction)))
	for i := range direction {
		direction[i] /= length
	}
	return direction
}

func dot(x, y []float32) (sum float64) {
	for i := range x {
		sum += float64(x[i]) * float64(y[i])
	}
	return sum
}
