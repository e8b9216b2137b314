package nn

import (
	"math"
	"math/rand/v2"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/trellis/trellis/lib/xla"
)

const (
	farthest     = 20 // greater distances share its vector
	distanceSize = 16
)

// SentenceCNN is the sentence approach of Collobert et al. (2011). To tag word i, each word j of the sentence gets
// an embedding of j-i beside its own vector; filters run over windows of that radius, and each keeps its maximum over j.
//
// A filter is linear, so it is the sum of a term for the words, which serves every i, and one for the distances:
//
//	y[i] = max_j (words[j] + distances[j-i]).
//
// That costs n²·filters a sentence, where the direct way costs that times the size of a window.
func SentenceCNN(n *Network, name string, below Encoder, radius, filters int) Encoder {
	words := Linear(n, name+".words", Window(n, name, below, radius), filters, nil)
	embedding := n.Param(name+".distances", Uniform(1), 2*(farthest+radius)+1, distanceSize)
	ofDistances := NewAffine(n, name+".filters", (2*radius+1)*distanceSize, filters)
	// Each filter starts out favouring near words. Otherwise the word being tagged seldom wins a maximum,
	// and most of a short run goes on finding it.
	nearness := n.Param(name+".nearness", nearFirst(filters), 2*farthest+1, filters)
	return Map(words, filters, func(p *Pass, x *Node) *Node {
		var around []*Node
		for i := range 2*radius + 1 {
			around = append(around, Slice(p.Weights(embedding), AxisRange(i, i+2*farthest+1)))
		}
		return maxOverTime(p.Sequences, x, Add(ofDistances.Apply(p, Concatenate(around, 1)), p.Weights(nearness)))
	})
}

// maxOverTime is y[i] = max_j (x[j] + distances[j-i+farthest]) within each sequence. A CPU has a kernel for it.
func maxOverTime(s Sequences, x, distances *Node) *Node {
	if !xla.HasKernels(x) {
		return maxByLoop(s, x, distances)
	}
	x.AssertDims(s.Before.Shape().Dim(0), s.Before.Shape().Dim(1), distances.Shape().Dim(1)) // The kernel trusts its shapes.
	pooled := xla.Kernel("max_over_time", []*Node{x, distances, s.Before, s.After}, x.Shape(), x.Shape())
	y, winners := pooled[0], pooled[1]
	return xla.WithGradient(y, []*Node{x, distances}, func(dy *Node) []*Node {
		return xla.Kernel("max_over_time_gradient", []*Node{winners, dy}, x.Shape(), distances.Shape())
	})
}

// maxByLoop finds the best j by a loop, and two look-ups then give the value and its gradient.
func maxByLoop(s Sequences, x, distances *Node) *Node {
	g := x.Graph()
	indices := shapes.Make(dtypes.Int32, x.Shape().Dimensions...)
	row := func(offset *Node) *Node { return AddScalar(ClipScalar(offset, -farthest, farthest), farthest) }
	steps := x.Shape().Dim(0)
	// Row k of falling is for j-i = steps-1-k, so that a slice of it lines up with the steps i.
	falling := Gather(distances, row(Sub(Const(g, int32(steps-1)), Iota(g, shapes.Make(dtypes.Int32, 2*steps-1, 1), 0))))
	step := Iota(g, indices, 0)
	lowest := BroadcastToShape(Scalar(g, x.DType(), -math.MaxFloat32), x.Shape())
	winner := xla.For(xla.Steps(x), xla.Forward, []*Node{lowest, step}, []*Node{StopGradient(x), StopGradient(falling), s.Before, s.After},
		func(j *Node, state, fixed []*Node) []*Node {
			byStep := DynamicSlice(fixed[1], []*Node{Sub(Const(g, int32(steps-1)), j), Const(g, int32(0))}, []int{steps, x.Shape().Dim(2)})
			score := Add(InsertAxes(xla.At(fixed[0], j), 0), InsertAxes(byStep, 1))
			offset := Sub(j, Iota(g, fixed[2].Shape(), 0))
			score = Where(And(LessOrEqual(offset, fixed[3]), LessOrEqual(Neg(offset), fixed[2])), score, state[0])
			return []*Node{Max(score, state[0]), Where(GreaterThan(score, state[0]), j, state[1])}
		})[1]
	winner = StopGradient(winner)
	at := func(table *Node, index ...*Node) *Node { return Gather(table, Stack(index, 3)) }
	lane, filter := Iota(g, indices, 1), Iota(g, indices, 2)
	return Add(at(x, winner, lane, filter), at(distances, row(Sub(winner, step)), filter))
}

// nearFirst makes filter f lose up to 3 points, the sooner with distance the lower f is. The last filter is indifferent.
func nearFirst(filters int) Init {
	return func(values []float32, _ *rand.Rand) {
		for i := range values {
			distance, slope := math.Abs(float64(i/filters-farthest)), 1-float64(i%filters+1)/float64(filters)
			values[i] = -3 * float32(math.Tanh(2*distance*slope*slope))
		}
	}
}
