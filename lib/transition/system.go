package transition

import (
	"errors"
	"fmt"
	"slices"
)

// None stands for an action, row, label, tag, head or cost that does not exist.
const None = -1

// Errors are wrapped with their place; test for them with [errors.Is].
var (
	// ErrNotTree reports heads with a cycle, a head out of range, or other than one root.
	ErrNotTree = errors.New("not a dependency tree")
	// ErrNonProjective reports a tree with crossing arcs. [Lift] mends it.
	ErrNonProjective = errors.New("tree is not projective")
	// ErrUnknownLabel reports a relation or tag for which the system has no action.
	ErrUnknownLabel = errors.New("unknown label")
	// ErrIllegal reports a given sequence of actions that the system or the scorer forbids.
	ErrIllegal = errors.New("illegal action sequence")
	// ErrNoAction reports a search in which no item can go on.
	ErrNoAction = errors.New("no legal action")
	// ErrScore reports a score of NaN or +Inf for a legal action.
	ErrScore = errors.New("score is NaN or +Inf")
)

// A System is a set of states S and the actions that lead from one to the next.
// Actions are the integers 0 to Actions()-1. Every run of legal actions must come to an end,
// though the runs for one sentence may differ in length.
type System[S any] interface {
	// Actions returns the number of actions.
	Actions() int
	// Name returns an action's name, such as "LEFT-ARC-det".
	Name(action int) string
	// Start returns the first state for a sentence of so many words.
	Start(words int) S
	// Legal appends the actions that the state allows to dst, in ascending order.
	Legal(dst []int, state S) []int
	// Apply returns the state after a legal action, and leaves the given state as it was.
	Apply(state S, action int) S
	// Final reports whether the state is a complete structure, which allows no action.
	Final(state S) bool
}

// Replay takes the actions in turn and returns every state on the way: states[i] is the one in
// which actions[i] is chosen, and the last is final. These pairs are the examples of local training.
// An illegal action, or a sequence that stops short, is [ErrIllegal].
func Replay[S any](system System[S], words int, actions []int) ([]S, error) {
	if words < 0 {
		return nil, fmt.Errorf("a sentence cannot have %d words", words)
	}
	state := system.Start(words)
	states := append(make([]S, 0, len(actions)+1), state)
	var legal []int
	for i, action := range actions {
		if action < 0 || action >= system.Actions() {
			return nil, fmt.Errorf("%w: step %d is action %d, and the system has %d", ErrIllegal, i+1, action, system.Actions())
		}
		legal = system.Legal(legal[:0], state)
		if system.Final(state) || !slices.Contains(legal, action) {
			return nil, fmt.Errorf("%w: %s is not allowed at step %d", ErrIllegal, system.Name(action), i+1)
		}
		state = system.Apply(state, action)
		states = append(states, state)
	}
	if !system.Final(state) {
		return nil, fmt.Errorf("%w: unfinished after %d steps", ErrIllegal, len(actions))
	}
	return states, nil
}
