package head

import (
	"math"
	"math/rand/v2"

	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/scorer"
	"github.com/trellis/trellis/lib/transition"
)

func (o *treeSearch) Learn(step model.Step) (float64, error) {
	o.stepper.Feed(step.Batch)
	switch {
	case o.Loss == model.SLL && !step.Within(o.Pretrain):
		return o.learnGlobally(step)
	case o.Explore && !step.Within(o.Pretrain):
		paths, err := o.explore(step.Batch)
		if err != nil {
			return 0, err
		}
		return o.stepper.LearnLocally(step, paths)
	}
	return o.stepper.LearnLocally(step, o.followGold(step.Batch))
}

// negligibleSignal is the size under which a term of a signal is dropped. Most of a trained beam's are that small.
const negligibleSignal = 1e-4

// learnGlobally normalises over the beam, with early update.
func (o *treeSearch) learnGlobally(step model.Step) (total float64, err error) {
	b := step.Batch
	score, err := o.stepper.Start(b)
	if err != nil {
		return 0, err
	}
	gold := make([][]int, len(b.Places))
	for i, place := range b.Places {
		gold[i] = o.gold[place.Example]
	}
	updates, err := o.beam(score, o.Beam).Likelihood(b.Lengths(), gold)
	if err != nil {
		return 0, err
	}
	var signal scorer.Signal
	for _, u := range updates {
		total += u.Loss
		rows := map[int]int{} // of the nodes that have a term
		for _, term := range u.Signal {
			if math.Abs(term.Weight) < negligibleSignal {
				continue
			}
			if _, seen := rows[term.Node]; !seen {
				rows[term.Node] = len(signal.States)
				signal.States = append(signal.States, u.Nodes[term.Node])
			}
			term.Node = rows[term.Node]
			signal.Terms = append(signal.Terms, term)
		}
	}
	return total, o.stepper.(scorer.Replayer).Replay(step, signal) // Building has refused any other stepper.
}

// followGold walks the static oracle's path. One action is right in each state, or one move with any label.
func (o *treeSearch) followGold(b *nn.Batch) scorer.Paths {
	paths := scorer.NewPaths(b, o.system.Actions())
	var legal []int
	for i, place := range b.Places {
		state := scorer.State{Sentence: i, State: o.system.Start(place.Length), Action: transition.None}
		for step, action := range o.gold[place.Example] {
			marks := paths.Add(state)
			legal = o.system.Legal(legal[:0], state.State)
			for _, other := range legal {
				marks[other] = scorer.Wrong
				if other == action || o.anyLabel[place.Example][step] && o.sameMove(action, other) {
					marks[other] = scorer.Right
				}
			}
			state = scorer.State{Sentence: i, State: o.system.Apply(state.State, action), Step: step + 1, Action: action}
		}
	}
	return paths
}

func (o *treeSearch) sameMove(action, other int) bool {
	move, _ := o.system.Move(action)
	otherMove, _ := o.system.Move(other)
	return move == otherMove
}

// explore lets the parser walk by itself. An action is right if it loses no gold arc that is still within reach.
func (o *treeSearch) explore(b *nn.Batch) (paths scorer.Paths, err error) {
	score, err := o.stepper.Start(b)
	if err != nil {
		return paths, err
	}
	paths = scorer.NewPaths(b, o.system.Actions())
	oracles := make([]*transition.DynamicOracle, len(b.Places))
	states := make([]scorer.State, len(b.Places))
	for i, place := range b.Places {
		if oracles[i], err = o.system.(*transition.ArcHybrid).DynamicOracle(*b.Examples[place.Example].Sentence); err != nil {
			return paths, err
		}
		states[i] = scorer.State{Sentence: i, State: o.system.Start(place.Length), Parent: transition.None, Action: transition.None}
	}
	var costs []int
	for len(states) > 0 {
		scores := make([]float64, len(states)*paths.Actions)
		if err := score(states, scores); err != nil {
			return paths, err
		}
		var next []scorer.State
		for row, state := range states {
			marks := paths.Add(state)
			costs = oracles[state.Sentence].Costs(costs[:0], state.State)
			for action, cost := range costs {
				if cost == 0 {
					marks[action] = scorer.Right
				} else if cost != transition.None {
					marks[action] = scorer.Wrong
				}
			}
			action := o.sample(scores[row*paths.Actions:], marks, b.Random)
			if after := o.system.Apply(state.State, action); !o.system.Final(after) {
				next = append(next, scorer.State{Sentence: state.Sentence, State: after, Step: state.Step + 1, Parent: row, Action: action})
			}
		}
		states = next
	}
	return paths, nil
}

// sample picks the legal action that exploration follows. Under the hinge loss it is the best one, and one time in ten
// the best after wrong ones have gained the margin (Kiperwasser and Goldberg 2016). Otherwise it is drawn from the
// model's probabilities raised to the power 0.75 (Ballesteros et al. 2016), by adding Gumbel noise.
func (o *treeSearch) sample(scores []float64, marks []int32, rng *rand.Rand) int {
	aggressive := rng.Float64() < 0.1
	best := transition.None
	top := 0.0
	for action, mark := range marks {
		value := scores[action]
		switch {
		case mark == scorer.Illegal:
			continue
		case o.Loss != model.Hinge:
			value = 0.75*value - math.Log(rng.ExpFloat64())
		case aggressive && mark == scorer.Wrong:
			value++
		}
		if best == transition.None || value > top {
			best = action
			top = value
		}
	}
	return best
}
