package depparser

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/loss"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/train"
	"github.com/trellis/trellis/lib/transition"
)

// paths are the examples of local training: the 2n states that each sentence passes through. They lie in a grid twice
// as high as that of the words, so the state before the one in a cell is Lanes cells earlier.
type paths struct {
	train.Grid
	states  []item  // by cell; the zero item in padding
	marks   []int32 // [cell, action]
	actions int
}

// The marks of an action in a state. 0 is an illegal one.
const (
	wrong int32 = 1 + iota
	right
)

func (o *searchOutput) newPaths(b *nn.Batch) paths {
	p := paths{Grid: train.Grid{Steps: 2 * b.Steps, Lanes: b.Lanes, Places: slices.Clone(b.Places)}, actions: o.system.Actions()}
	for i := range p.Places {
		p.Places[i].Start *= 2
		p.Places[i].Length *= 2
	}
	p.states, p.marks = make([]item, p.Cells()), make([]int32, p.Cells()*p.actions)
	return p
}

// add puts a state in its cell, and gives its marks to be filled.
func (p paths) add(state item) []int32 {
	cell := p.Cell(p.Places[state.Sentence], state.Step)
	p.states[cell] = state
	return p.marks[cell*p.actions:][:p.actions]
}

// followGold walks the static oracle's path, on which one action is right in each state.
func (o *searchOutput) followGold(b *nn.Batch) (paths, error) {
	p := o.newPaths(b)
	var legal []int
	for i, place := range b.Places {
		state := item{Sentence: i, State: o.system.Start(place.Length), Action: transition.None}
		for _, action := range o.gold[place.Example] {
			marks := p.add(state)
			legal = o.system.Legal(legal[:0], state.State)
			for _, other := range legal {
				marks[other] = wrong
			}
			marks[action] = right
			state = item{Sentence: i, State: o.system.Apply(state.State, action), Step: state.Step + 1, Action: action}
		}
	}
	return p, nil
}

// explore lets the parser walk by itself. An action is right if it loses no gold arc that is still within reach.
func (o *searchOutput) explore(b *nn.Batch) (p paths, err error) {
	score, err := o.stepper.start(b)
	if err != nil {
		return p, err
	}
	p = o.newPaths(b)
	oracles, states := make([]*transition.DynamicOracle, len(b.Places)), make([]item, len(b.Places))
	for i, place := range b.Places {
		if oracles[i], err = o.system.(*transition.ArcHybrid).DynamicOracle(*b.Examples[place.Example].Sentence); err != nil {
			return p, err
		}
		states[i] = item{Sentence: i, State: o.system.Start(place.Length), Parent: transition.None, Action: transition.None}
	}
	var costs []int
	for len(states) > 0 {
		scores := make([]float64, len(states)*p.actions)
		if err := score(states, scores); err != nil {
			return p, err
		}
		var next []item
		for row, state := range states {
			marks := p.add(state)
			costs = oracles[state.Sentence].Costs(costs[:0], state.State)
			for action, cost := range costs {
				if cost != transition.None {
					marks[action] = right - int32(min(cost, 1))
				}
			}
			action := o.wander(scores[row*p.actions:], marks, b.Random)
			if after := o.system.Apply(state.State, action); !o.system.Final(after) {
				next = append(next, item{Sentence: state.Sentence, State: after, Step: state.Step + 1, Parent: row, Action: action})
			}
		}
		states = next
	}
	return p, nil
}

// wander picks the legal action that exploration follows. Under the hinge loss it is the best one, and one time in ten
// the best after wrong ones have gained the margin (Kiperwasser and Goldberg 2016). Otherwise it is drawn from the
// model's probabilities raised to the power 0.75 (Ballesteros et al. 2016), by adding Gumbel noise.
func (o *searchOutput) wander(scores []float64, marks []int32, rng *rand.Rand) int {
	best, top, bold := transition.None, 0.0, rng.Float64() < 0.1
	for action, mark := range marks {
		value := scores[action]
		switch {
		case mark == 0:
			continue
		case o.Loss != model.Hinge:
			value = 0.75*value - math.Log(rng.ExpFloat64())
		case bold && mark == wrong:
			value++
		}
		if best == transition.None || value > top {
			best, top = action, value
		}
	}
	return best
}

// localLoss sums over states, [rows, actions]. Under the hinge loss each adds max(0, 1 + best wrong - best right),
// and otherwise -log Σ P(right action), with P the softmax over the legal actions.
func localLoss(kind model.Loss, scores, marks *graph.Node) *graph.Node {
	g := scores.Graph()
	// A finite stand-in for -Inf leaves a loss of 0, and no gradient, in padding and where every legal action is right.
	only := func(kept *graph.Node) *graph.Node {
		return graph.Where(kept, scores, graph.Scalar(g, scores.DType(), -1e9))
	}
	is := func(mark int32) *graph.Node { return graph.Equal(marks, graph.Const(g, mark)) }
	if kind != model.Hinge {
		return graph.ReduceAllSum(graph.Sub(loss.LogSumExp(only(graph.Or(is(wrong), is(right))), 1), loss.LogSumExp(only(is(right)), 1)))
	}
	rival := graph.ReduceMax(graph.Where(is(wrong), graph.AddScalar(scores, 1), graph.Scalar(g, scores.DType(), -1e9)), 1)
	return graph.ReduceAllSum(nn.ReLU(graph.Sub(rival, graph.ReduceMax(only(is(right)), 1))))
}
