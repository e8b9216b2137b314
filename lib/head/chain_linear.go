package head

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"

	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
)

// A linearChain is a chain whose only scores are sparse features and a table of moves. Those are sums of weights,
// so it runs on the host, and never loads XLA.
type linearChain struct {
	*chainOutput
	features nn.HostEncoder
}

// values gives what chainOutput.scores would: the emissions, the transitions, the start and the stop.
func (o linearChain) values(b *nn.Batch) ([][]float32, error) {
	fed, scale := o.features.Fed(b)
	emissions := slices.Clone(fed)
	blas32.Implementation().Sscal(len(emissions), scale, emissions, 1)
	moves, err := o.moveScores(b.Random == nil || o.loss != model.WLL)
	return append([][]float32{emissions}, moves...), err
}

func (o linearChain) moveScores(constrained bool) (_ [][]float32, err error) {
	tags := len(o.tags)
	all := make([]float32, (tags+1)*(tags+1))
	if o.table != nil {
		all, err = o.table.Values()
	}
	if constrained && err == nil {
		blas32.Implementation().Saxpy(len(all), 1, slices.Concat(o.forbidden...), 1, all, 1)
	}
	parts := [][]float32{make([]float32, tags*tags), make([]float32, tags), make([]float32, tags)}
	o.eachMove(func(inTable, part, index int) { parts[part][index] = all[inTable] })
	return parts, err
}

// eachMove visits the entries of the table, with their places among the transitions (0), the start (1) and the stop (2).
func (o linearChain) eachMove(visit func(inTable, part, index int)) {
	tags := len(o.tags)
	for from := range tags {
		for to := range tags {
			visit(from*(tags+1)+to, 0, from*tags+to)
		}
		visit(tags*(tags+1)+from, 1, from)
		visit(from*(tags+1)+tags, 2, from)
	}
}

func (o linearChain) Learn(step model.Step) (float64, error) {
	b := step.Batch
	o.features.Feed(b)
	values, err := o.values(b)
	if err != nil {
		return 0, err
	}
	value, gradients, err := o.lossOf(b, values)
	if err != nil {
		return 0, err
	}
	_, scale := o.features.Fed(b)
	blas32.Implementation().Sscal(len(gradients[0]), scale, gradients[0], 1)
	ofTable := make([]float32, (len(o.tags)+1)*(len(o.tags)+1))
	o.eachMove(func(inTable, part, index int) { ofTable[inTable] = gradients[1+part][index] })
	return step.Adam.StepOnHost(b, step.Rate, value, [][]float32{ofTable}, gradients[:1]), nil
}

// lossOf gives a batch's loss, and the gradient of each of its values.
func (o linearChain) lossOf(b *nn.Batch, values [][]float32) (float64, [][]float32, error) {
	kind := o.loss
	if kind == model.WLL { // Where every move scores 0, a sentence's probability is the product of its words'.
		kind = model.SLL
	}
	if kind == model.SLL && !slices.ContainsFunc(b.Places, o.isPartial) {
		value, gradients := batchSLL(b.Grid, o.numbers, values)
		if !math.IsNaN(value) && !math.IsInf(value, 0) { // Otherwise the batch is tried again in log space.
			return value, gradients, nil
		}
	}
	objective, err := o.hostLoss(b, kind)
	if err != nil {
		return 0, nil, err
	}
	scores := slices.Concat(values...)
	gradient := make([]float32, len(scores))
	value, err := objective(scores, gradient)
	gradients := make([][]float32, len(values))
	for i, part := range values {
		gradients[i] = gradient[:len(part)]
		gradient = gradient[len(part):]
	}
	return value, gradients, err
}

func (o linearChain) Decode(b *nn.Batch, k int) ([]result.Analysis, error) {
	o.features.Feed(b)
	values, err := o.values(b)
	if err != nil {
		return nil, err
	}
	return o.decode(b, values, k)
}

func (o linearChain) Transitions() (result.Transitions, error) {
	moves, err := o.moveScores(true)
	return o.transitions(moves[0]), err
}
