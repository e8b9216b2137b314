package depparser

import (
	"fmt"
	"math"

	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/train"
	"github.com/trellis/trellis/lib/transition"
)

type (
	item   = transition.Item[transition.Config]
	scorer = transition.Scorer[transition.Config]
)

// A stepper scores the actions of parser states, in two ways: step by step for a search, and all at once for training.
// An item's Sentence is the index of its place in the batch.
type stepper interface {
	// feed adds the batch's words.
	feed(b *nn.Batch)
	// start reads the words, and gives a scorer that calls the device at most once for all the items of a step.
	start(b *nn.Batch) (scorer, error)
	// learnLocally takes a step down the local loss of one path of states for each sentence.
	learnLocally(adam *nn.Adam, b *nn.Batch, p paths, rate float64) (float64, error)
}

// A replayer is a stepper that can back-propagate the error signal of a beam.
type replayer interface {
	replay(adam *nn.Adam, b *nn.Batch, s signal, rate float64) error
}

// A signal is the derivative of a loss by the scores of some states' actions. Each term's Node indexes the states.
type signal struct {
	states []item
	terms  []transition.Term
}

// negligible is the size under which a term of a signal is dropped. Most of a trained beam's are that small.
const negligible = 1e-4

// A searchOutput builds trees by transitions.
type searchOutput struct {
	Config
	system  transition.Parser
	stepper stepper
	gold    [][]int // the static oracle's actions for each training example
}

func (b builder) search() (o *searchOutput, err error) {
	o = &searchOutput{Config: b.Config, system: transition.NewArcStandard(b.relations)}
	if b.System == ArcHybrid {
		o.system = transition.NewArcHybrid(b.relations)
	}
	for i, s := range b.gold {
		actions, err := o.system.Oracle(s)
		if err != nil {
			return nil, fmt.Errorf("training sentence %d: %w", i+1, err)
		}
		o.gold = append(o.gold, actions)
	}
	switch b.Scorer {
	case StackScorer:
		o.stepper = b.stack(o.system)
	case SparseScorer:
		o.stepper, err = b.sparse(o.system.Actions())
	default:
		o.stepper, err = b.slots(o.system.Actions())
	}
	return o, err
}

func lengths(b *nn.Batch) []int {
	all := make([]int, len(b.Places))
	for i, place := range b.Places {
		all[i] = place.Length
	}
	return all
}

func (o *searchOutput) beam(score scorer, width int) transition.Beam[transition.Config] {
	return transition.Beam[transition.Config]{System: o.system, Scorer: score, Width: width, Local: o.Loss != model.SLL}
}

func (o *searchOutput) learn(adam *nn.Adam, b *nn.Batch, rate float64, pretraining bool) (float64, error) {
	o.stepper.feed(b)
	if o.Loss == model.SLL && !pretraining {
		return o.learnGlobally(adam, b, rate)
	}
	walk := o.followGold
	if o.Explore && !pretraining {
		walk = o.explore
	}
	p, err := walk(b)
	if err != nil {
		return 0, err
	}
	return o.stepper.learnLocally(adam, b, p, rate)
}

// learnGlobally normalises over the beam, with early update (Andor et al. 2016).
func (o *searchOutput) learnGlobally(adam *nn.Adam, b *nn.Batch, rate float64) (total float64, err error) {
	score, err := o.stepper.start(b)
	if err != nil {
		return 0, err
	}
	gold := make([][]int, len(b.Places))
	for i, place := range b.Places {
		gold[i] = o.gold[place.Example]
	}
	updates, err := o.beam(score, o.Beam).Likelihood(lengths(b), gold)
	if err != nil {
		return 0, err
	}
	var s signal
	for _, u := range updates {
		total += u.Loss
		rows := map[int]int{} // of the nodes that have a term
		for _, term := range u.Signal {
			if math.Abs(term.Weight) < negligible {
				continue
			}
			if _, seen := rows[term.Node]; !seen {
				rows[term.Node], s.states = len(s.states), append(s.states, u.Nodes[term.Node])
			}
			term.Node = rows[term.Node]
			s.terms = append(s.terms, term)
		}
	}
	return total, o.stepper.(replayer).replay(adam, b, s, rate) // Config.check has refused the other stepper.
}

// newCall starts a batch for a computation that reads no grid.
func newCall() *nn.Batch { return nn.NewBatch(train.Grid{Steps: 1, Lanes: 1}, nil, nil) }

// roundUp gives the first of fewest, 2·fewest, 4·fewest… that holds n rows, which leaves few shapes to compile.
func roundUp(n, fewest int) int {
	for fewest < n {
		fewest *= 2
	}
	return fewest
}

func widen(to []float64, from []float32) {
	for i := range to {
		to[i] = float64(from[i])
	}
}
