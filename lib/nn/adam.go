package nn

import (
	"math"
	"slices"

	"github.com/trellis/trellis/lib/xla"
	"github.com/trellis/trellis/lib/xla/kernel"
)

// Adam trains a network (Kingma and Ba 2015). With g the gradient, divided by the batch's size and clipped,
//
//	m ← β₁m + (1-β₁)g,  v ← β₂v + (1-β₂)g²,  w ← w - rate·(m̂/(√v̂ + ε) + Decay·w),
//
// where m̂ and v̂ correct for the zero start. A row of a Table moves only in the steps that use it.
type Adam struct {
	Clip  float64 // the largest norm of the whole gradient, a token; 0 for no limit
	Decay float64 // weight decay
	Beta2 float64 // how slowly v forgets

	network *Network
	params  []*Param // those that are not frozen
	steps   int
	dense   []*array                // m and v of each parameter in turn
	updates map[string]*xla.Program // by the tables that they update, and the shapes for those
	tables  map[*Table]*tableMoments
}

// The kernel has these too.
const (
	beta1   = 0.9
	epsilon = 1e-8
)

// NewAdam makes the optimiser of a network whose weights have all been declared.
func NewAdam(n *Network) *Adam {
	a := &Adam{Clip: 1, Beta2: 0.999, network: n, params: n.learnedParams(), updates: map[string]*xla.Program{}, tables: map[*Table]*tableMoments{}}
	for _, p := range a.params {
		for range momentNames {
			a.dense = append(a.dense, &array{dims: p.dims, host: make([]float32, size(p.dims))})
		}
	}
	for _, t := range n.tables {
		a.tables[t] = &tableMoments{}
	}
	return a
}

// Step takes one step down a loss in the graph: the first result of c, a scalar. It returns that loss.
// If the loss or its gradient is not finite, it changes nothing and returns NaN.
func (a *Adam) Step(c *Computation, b *Batch, rate float64) (float64, error) {
	results, _, err := c.run(forLoss, b, nil, nil)
	if err != nil {
		return 0, err
	}
	return a.descend(results, b, rate)
}

// StepThrough takes one step down a loss on the host, and returns it. c gives scores. loss reads them, all results
// joined end to end, and adds its gradient to a slice of zeros. The network back-propagates that, with the same dropout.
func (a *Adam) StepThrough(c *Computation, b *Batch, rate float64, loss func(scores, gradient []float32) (float64, error)) (float64, error) {
	values, kept, err := c.values(forScores, b)
	defer xla.Free(kept...)
	if err != nil {
		return 0, err
	}
	scores := slices.Concat(values...)
	gradient := make([]float32, len(scores))
	value, err := loss(scores, gradient)
	if err != nil {
		return 0, err
	}
	for i := range values {
		values[i], gradient = gradient[:len(values[i])], gradient[len(values[i]):]
	}
	results, _, err := c.run(forPullbacks, b, values, kept)
	if err != nil {
		return 0, err
	}
	added, err := a.descend(results, b, rate)
	return value + added, err
}

// Steps counts the steps taken, those before a checkpoint too.
func (a *Adam) Steps() int { return a.steps }

// descend applies the gradients that Computation.graph describes, and returns its objective.
// If they are not finite, it changes nothing and returns NaN.
func (a *Adam) descend(results []xla.Array, b *Batch, rate float64) (float64, error) {
	defer xla.Free(results...)
	summary, err := results[0].Floats() // Once it is here, so are the others.
	if err != nil {
		return 0, err
	}
	dense := results[1 : 1+len(a.params)+len(b.learning())]
	ofRows, err := xla.Borrow(results[1+len(dense):])
	if err != nil {
		return 0, err
	}
	objective := float64(summary[0])
	if len(b.learning()) > 0 || len(dense) > 0 && a.params[0].host == nil {
		return a.apply(b, rate, objective, float64(summary[1]), ofRows, func(s stepSizes) error { return a.updateOnDevice(b.learning(), dense, s) })
	}
	ofParams, err := xla.Borrow(dense)
	if err != nil {
		return 0, err
	}
	return a.StepOnHost(b, rate, objective, ofParams, ofRows), nil
}

// StepOnHost takes a step down gradients that the host has: one for each parameter that is not frozen, and one for each
// of the batch's inputs from a table that is not. It returns the loss or, if that or a gradient is not finite,
// changes nothing and returns NaN. The parameters must not have gone to a GPU.
func (a *Adam) StepOnHost(b *Batch, rate, loss float64, ofParams, ofRows [][]float32) float64 {
	squares := 0.0
	for i := range a.params {
		squares += kernel.SquaredNorm(ofParams[i])
	}
	loss, _ = a.apply(b, rate, loss, squares, ofRows, func(s stepSizes) error {
		for i, p := range a.params {
			kernel.Adam(p.host, a.dense[2*i].host, a.dense[2*i+1].host, ofParams[i], s.of(p.group).StepSizes)
		}
		return nil
	})
	return loss
}

// stepSizes are the numbers that one step's updates share.
type stepSizes struct {
	kernel.StepSizes
	step  int     // counts from 1
	plain float32 // the rate without the corrections for the zero start
}

// apply clips the gradient, and updates the tables. squares is the squared norm of the other gradients.
func (a *Adam) apply(b *Batch, rate, loss, squares float64, ofRows [][]float32, updateParams func(stepSizes) error) (float64, error) {
	for _, t := range a.network.tables {
		a.tables[t].reset()
	}
	for _, input := range b.inputs {
		if input.table != nil {
			a.tables[input.table].collect(input.table, input.uses, ofRows[0])
			ofRows = ofRows[1:]
		}
	}
	for _, t := range a.network.tables {
		squares += kernel.SquaredNorm(a.tables[t].sums)
	}
	if sum := loss + squares; math.IsNaN(sum) || math.IsInf(sum, 0) {
		return math.NaN(), nil
	}

	scale := 1 / float64(b.Cells())
	if norm := scale * math.Sqrt(squares); a.Clip > 0 && norm > a.Clip {
		scale *= a.Clip / norm
	}
	a.steps++
	correction := math.Sqrt(1-math.Pow(a.Beta2, float64(a.steps))) / (1 - math.Pow(beta1, float64(a.steps)))
	s := stepSizes{step: a.steps, plain: float32(rate), StepSizes: kernel.StepSizes{
		Scale:  float32(scale),
		Rate:   float32(rate * correction),
		Shrink: float32(1 - rate*a.Decay),
		Forget: float32(1 - a.Beta2),
	}}
	err := updateParams(s)
	for _, t := range a.network.tables {
		a.tables[t].update(t, s.of(t.group))
	}
	return loss, err
}
