package scorer

import (
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/loss"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/train"
	"github.com/trellis/trellis/lib/transition"
)

// Actions is a part that scores the actions of a transition-based parser.
type Actions interface {
	// Build builds the encoder, if it reads one, and declares the weights.
	Build(b *model.Builder, encoder model.Encoder, parser Parser) Stepper
}

// A Parser is what a scorer of actions is for.
type Parser struct {
	transition.Parser
	Relations int  // of arcs between words
	Hinge     bool // the local loss is the hinge loss, not the softmax
	// The scores will be summed along a path without a softmax, so LocalLoss also draws each state's log Z to 0.
	SelfNormalised bool
	Explores       bool // its search in training only finds states to learn from, and is not replayed
}

// A State is a parser's state in a search. Its Sentence is the index of its place in the batch.
type State = transition.Item[transition.Config]

// A Stepper scores the actions of states, in two ways: step by step for a search, and all at once for training.
type Stepper interface {
	// Feed adds the batch's words.
	Feed(b *nn.Batch)
	// Start reads the words, and gives a scorer that calls the device at most once for all the states of a step.
	Start(b *nn.Batch) (transition.Scorer[transition.Config], error)
	// LearnLocally takes a step down the local loss of one path of states for each sentence.
	LearnLocally(step model.Step, paths Paths) (float64, error)
}

// A Replayer is a Stepper that can back-propagate the error signal of a beam.
type Replayer interface {
	Replay(step model.Step, signal Signal) error
}

// A Signal is the derivative of a loss by the scores of some states' actions. Each term's Node indexes the states.
type Signal struct {
	States []State
	Terms  []transition.Term
}

// Paths are the examples of local training: the 2n states that each sentence passes through. They lie in a grid twice
// as high as that of the words, so the state before the one in a cell is Lanes cells earlier.
type Paths struct {
	train.Grid
	States  []State // by cell; the zero State in padding
	Marks   []int32 // [cell, action]
	Actions int
}

// The marks of an action in a state.
const (
	Illegal int32 = iota
	Wrong
	Right
)

// NewPaths has room for a path for each place of the batch.
func NewPaths(b *nn.Batch, actions int) Paths {
	p := Paths{Grid: train.Grid{Steps: 2 * b.Steps, Lanes: b.Lanes, Places: slices.Clone(b.Places)}, Actions: actions}
	for i := range p.Places {
		p.Places[i].Start *= 2
		p.Places[i].Length *= 2
	}
	p.States = make([]State, p.Cells())
	p.Marks = make([]int32, p.Cells()*actions)
	return p
}

// Add puts a state in its cell, and gives its marks to be filled.
func (p Paths) Add(state State) []int32 {
	cell := p.Cell(p.Places[state.Sentence], state.Step)
	p.States[cell] = state
	return p.Marks[cell*p.Actions:][:p.Actions]
}

// LocalLoss sums over states, [rows, actions]. Under the hinge loss each adds max(0, 1 + best wrong - best right),
// and otherwise -log Σ P(right action), with P the softmax over the legal actions.
func (p Parser) LocalLoss(scores, marks *Node) *Node {
	// A finite stand-in for -Inf leaves a loss of 0, and no gradient, in padding and where every legal action is right.
	lowest := Scalar(scores.Graph(), scores.DType(), -1e9)
	wrong := Equal(marks, Const(scores.Graph(), Wrong))
	right := Equal(marks, Const(scores.Graph(), Right))
	if p.Hinge {
		rival := ReduceMax(Where(wrong, AddScalar(scores, 1), lowest), 1)
		return ReduceAllSum(nn.ReLU(Sub(rival, ReduceMax(Where(right, scores, lowest), 1))))
	}
	logZ := loss.LogSumExp(Where(Or(wrong, right), scores, lowest), 1)
	losses := Sub(logZ, loss.LogSumExp(Where(right, scores, lowest), 1))
	if p.SelfNormalised {
		isState := ReduceLogicalOr(right, 1)
		losses = Add(losses, MulScalar(Square(Where(isState, logZ, ZerosLike(logZ))), selfNormalisation))
	}
	return ReduceAllSum(losses)
}

// selfNormalisation is the weight of (log Z)² (Devlin et al. 2014). A softmax ignores a number that is added to all the
// scores of a state, but a sum along a path does not. Without this term, global training would first have to undo those numbers.
const selfNormalisation = 0.1
