package nn

import (
	"errors"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/trellis/trellis/lib/xla"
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
	dense   []xla.Array // m and v of each parameter in turn
	update  func() (*xla.Program, error)
	tables  map[*Table]*tableMoments
}

const (
	beta1   = 0.9
	epsilon = 1e-8
)

// NewAdam makes the optimiser of a network whose weights have all been declared.
func NewAdam(n *Network) *Adam {
	a := &Adam{Clip: 1, Beta2: 0.999, network: n, params: n.learnedParams(), update: n.compileUpdate(), tables: map[*Table]*tableMoments{}}
	for _, t := range n.tables {
		a.tables[t] = &tableMoments{}
	}
	return a
}

// Step takes one step down a loss in the graph: the first result of c, a scalar. It returns that loss.
// If the loss or its gradient is not finite, it changes nothing and returns NaN.
func (a *Adam) Step(c *Computation, b *Batch, rate float64) (float64, error) {
	var beside errgroup.Group // The first time, the update compiles beside the gradient.
	if a.dense == nil && len(a.params) > 0 && a.network.err == nil {
		beside.Go(func() error {
			_, err := a.update()
			return err
		})
	}
	results, _, err := c.run(forLoss, b, nil, nil)
	if err := errors.Join(err, beside.Wait()); err != nil {
		return 0, err
	}
	return a.descend(results, b, rate)
}

// StepThrough takes one step down a loss on the host, and returns it. c gives scores. loss reads them, all results
// joined end to end, and adds its gradient to a slice of zeros. The network back-propagates that, with the same dropout.
func (a *Adam) StepThrough(c *Computation, b *Batch, rate float64, loss func(scores, gradient []float32) (float64, error)) (float64, error) {
	results, kept, err := c.run(forScores, b, nil, nil)
	if err != nil {
		return 0, err
	}
	defer xla.Free(kept...)
	values, err := xla.Download(results)
	if xla.Free(results...); err != nil {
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
	if results, _, err = c.run(forPullbacks, b, values, kept); err != nil {
		return 0, err
	}
	added, err := a.descend(results, b, rate)
	return value + added, err
}

// Steps counts the steps taken, those before a checkpoint too.
func (a *Adam) Steps() int { return a.steps }

// stepSizes are the numbers that one step's updates share.
type stepSizes struct {
	scale  float32 // of the gradient
	rate   float32 // with both corrections for the zero start
	plain  float32 // the rate without them
	shrink float32 // of the weights
	forget float32 // 1-β₂
}

// descend applies the gradients that Computation.graph describes, and returns its objective.
// If they are not finite, it changes nothing and returns NaN.
func (a *Adam) descend(results []xla.Array, b *Batch, rate float64) (float64, error) {
	defer xla.Free(results...)
	dense := results[1 : 1+len(a.params)]
	host, err := xla.Download(slices.Concat(results[:1], results[1+len(dense):]))
	if err != nil {
		return 0, err
	}
	objective, squares := float64(host[0][0]), float64(host[0][1])
	for _, t := range a.network.tables {
		a.tables[t].reset()
	}
	for _, input := range b.inputs {
		if input.table != nil {
			host = host[1:]
			a.tables[input.table].collect(input.table, input.uses, host[0])
		}
	}
	for _, t := range a.network.tables {
		squares += a.tables[t].squaredNorm()
	}
	if sum := objective + squares; math.IsNaN(sum) || math.IsInf(sum, 0) {
		return math.NaN(), nil
	}

	scale := 1 / float64(b.Cells())
	if norm := scale * math.Sqrt(squares); a.Clip > 0 && norm > a.Clip {
		scale *= a.Clip / norm
	}
	a.steps++
	correction := math.Sqrt(1-math.Pow(a.Beta2, float64(a.steps))) / (1 - math.Pow(beta1, float64(a.steps)))
	s := stepSizes{
		scale:  float32(scale),
		rate:   float32(rate * correction),
		plain:  float32(rate),
		shrink: float32(1 - rate*a.Decay),
		forget: float32(1 - a.Beta2),
	}

	var both errgroup.Group
	both.Go(func() error { return a.updateParams(dense, s) })
	for _, t := range a.network.tables {
		a.tables[t].update(t, s.of(t.group))
	}
	return objective, both.Wait()
}
