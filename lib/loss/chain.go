package loss

import (
	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/xla"
)

// A Chain is the scores of a linear-chain CRF for all the sentences of a grid. A sequence y scores
//
//	Start[y₁] + Σᵢ Emissions[i,yᵢ] + Σᵢ Transitions[yᵢ₋₁,yᵢ] + Stop[yₙ].
//
// A score of -Inf forbids its part. Package structure/chain is the same model in plain Go.
type Chain struct {
	nn.Sequences
	Emissions   *Node // [steps, lanes, tags]
	Transitions *Node // [from, to]
	Start, Stop *Node // [tags]

	// Scaled trades log space for products of exponentials, which is some ten times faster. It is just as exact while
	// scores lie within about 130 nats of each other. For a batch where they do not, log Z and the marginals are NaN:
	// try that batch again without Scaled.
	Scaled bool
}

// LogZ is the sum over the sentences of log Σ_y exp(score(y)). Its gradient is the expected count of each part.
func (c Chain) LogZ() *Node { return ConvertDType(c.logZ(), c.Emissions.DType()) }

// Marginals is P(yᵢ = tag), shaped like Emissions, and 0 in padding. It has no gradient.
func (c Chain) Marginals() *Node {
	return StopGradient(ConvertDType(c.expect(c.folded()).tags, c.Emissions.DType()))
}

// folded is the emissions with Start added at each first word and Stop at each last, and 0 in padding.
func (c Chain) folded() *Node {
	c.check()
	zeros := ZerosLike(c.Emissions)
	unless := func(offset int, scores *Node) *Node {
		return Where(c.Reaches(offset), zeros, BroadcastToShape(InsertAxes(scores, 0, 0), zeros.Shape()))
	}
	return Where(c.Filled(), Add(c.Emissions, Add(unless(-1, c.Start), unless(1, c.Stop))), zeros)
}

// logZ is LogZ in float64.
func (c Chain) logZ() *Node {
	emissions := c.folded()
	e := c.expect(emissions)
	return xla.WithGradient(e.logZ, []*Node{emissions, c.Transitions}, func(dy *Node) []*Node {
		return []*Node{ConvertDType(Mul(dy, e.tags), emissions.DType()), ConvertDType(Mul(dy, e.moves), emissions.DType())}
	})
}

// expectations are what forward-backward finds, in float64.
type expectations struct {
	logZ  *Node // summed over the sentences
	tags  *Node // [steps, lanes, tags]
	moves *Node // [from, to], summed over the sentences
}

func (c Chain) expect(emissions *Node) expectations {
	if c.Scaled && xla.HasKernels(emissions, c.Transitions) {
		// The kernel trusts its shapes, which folded has checked.
		e := xla.Kernel("chain", []*Node{emissions, c.Transitions, c.Before, c.After}, shapes.Make(dtypes.Float64), emissions.Shape(), c.Transitions.Shape())
		return expectations{e[0], wide(e[1]), wide(e[2])}
	}
	emissions, transitions := wide(StopGradient(emissions)), wide(StopGradient(c.Transitions))
	if c.Scaled {
		return c.inProducts(emissions, transitions)
	}
	return c.inLogSpace(emissions, transitions)
}

// inLogSpace is forward-backward as the lectures give it:
//
//	α[i,y] = emissions[i,y] + log Σ_x exp(α[i-1,x] + transitions[x,y])
//	β[i,x] = log Σ_y exp(transitions[x,y] + emissions[i+1,y] + β[i+1,y])
//
// Each step costs lanes·tags² exponentials.
func (c Chain) inLogSpace(emissions, transitions *Node) expectations {
	n, follows, filled := xla.Steps(emissions), c.Reaches(-1), c.Filled()
	row := ZerosLike(xla.At(emissions, ZerosLike(n)))
	through := func(from, transitions *Node) *Node { return Add(InsertAxes(from, 2), InsertAxes(transitions, 0)) }

	// The forward loop keeps α without the word's own emission.
	arriving := xla.For(n, xla.Forward, []*Node{row, ZerosLike(emissions)}, []*Node{emissions, transitions, follows},
		func(t *Node, s, fixed []*Node) []*Node {
			arrive := Where(xla.At(fixed[2], t), LogSumExp(through(s[0], fixed[1]), 1), ZerosLike(s[0]))
			return []*Node{Add(arrive, xla.At(fixed[0], t)), xla.Put(s[1], t, arrive)}
		})[1]
	alphas := Add(arriving, emissions)

	backward := xla.For(n, xla.Backward, []*Node{row, ScalarZero(n.Graph(), row.DType()), ZerosLike(emissions), ZerosLike(transitions)},
		[]*Node{emissions, transitions, follows, filled, alphas}, func(t *Node, s, fixed []*Node) []*Node {
			beta, follows, filled := s[0], xla.At(fixed[2], t), xla.At(fixed[3], t)
			both := Add(xla.At(fixed[4], t), beta)
			logZ := LogSumExp(both, 1)
			shift := InsertAxes(finite(logZ), 1)
			ahead := InsertAxes(Add(xla.At(fixed[0], t), beta), 1)
			// At step 0 the slice is clamped, and nothing follows.
			moves := Exp(Add(through(Sub(xla.At(fixed[4], AddScalar(t, -1)), shift), fixed[1]), ahead))
			return []*Node{
				Where(follows, LogSumExp(Add(InsertAxes(fixed[1], 0), ahead), 2), ZerosLike(beta)),
				Add(s[1], ReduceAllSum(Where(And(filled, Not(follows)), logZ, ZerosLike(logZ)))),
				xla.Put(s[2], t, Where(filled, Exp(Sub(both, shift)), ZerosLike(both))),
				Add(s[3], ReduceSum(Where(follows, moves, ZerosLike(moves)), 0)),
			}
		})
	return expectations{backward[1], backward[2], backward[3]}
}
