package result

import (
	"slices"

	"github.com/trellis/trellis/lib/transition"
)

// A Derivation is the steps that a transition-based parser takes.
type Derivation []Step

// A Step is a parser's state, and what it does there.
type Step struct {
	Stack  []string `json:"stack"`           // its top is last
	Buffer []string `json:"buffer"`          // its front is first
	Action string   `json:"action,omitzero"` // empty in the final state
	Builds string   `json:"builds,omitzero"` // what the action adds, such as "the ← boats"
}

// DerivationOf replays a parser's actions over words. Its error is that of transition.Replay.
func DerivationOf(parser transition.Parser, words []string, actions []int) (Derivation, error) {
	states, err := transition.Replay(parser, len(words), actions)
	if err != nil {
		return nil, err
	}
	steps := make(Derivation, len(states))
	for i, state := range states {
		for depth := state.StackLen() - 1; depth >= 0; depth-- {
			steps[i].Stack = append(steps[i].Stack, words[state.Stack(depth).Word()-1])
		}
		steps[i].Buffer = slices.Clone(words[len(words)-state.BufferLen():])
		if i == len(actions) {
			break
		}
		steps[i].Action = parser.Name(actions[i])
		before, _ := parser.Tree(state)
		after, _ := parser.Tree(states[i+1])
		for word, head := range after {
			switch {
			case head == before[word]:
			case head == 0:
				steps[i].Builds = "ROOT → " + words[word]
			case head-1 < word:
				steps[i].Builds = words[head-1] + " → " + words[word]
			default:
				steps[i].Builds = words[word] + " ← " + words[head-1]
			}
		}
	}
	return steps, nil
}

// A Beam holds the items that a beam search kept after each step, best first.
type Beam [][]BeamItem

// A BeamItem is a sequence of actions: that of its parent, and one more.
type BeamItem struct {
	Action  string  `json:"action"`
	Score   float64 `json:"score"`            // of the whole sequence
	Parent  int     `json:"parent"`           // its index in the step before; unused in the first step
	Gold    bool    `json:"gold,omitzero"`    // it is a prefix of the gold sequence
	Dropped bool    `json:"dropped,omitzero"` // it fell off the beam, and is listed after those that stayed
}

// BeamOf names the actions in the trace of a search over system.
func BeamOf[S any](system transition.System[S], trace transition.Trace[S]) Beam {
	var beam Beam
	for step := 1; step < len(trace); step++ { // Step 0 is the start state.
		items := make([]BeamItem, len(trace[step]))
		for i, entry := range trace[step] {
			items[i] = BeamItem{Action: "(done)", Score: entry.Score, Parent: entry.Parent, Gold: entry.Gold, Dropped: entry.Dropped}
			if entry.Action != transition.None {
				items[i].Action = system.Name(entry.Action)
			}
		}
		beam = append(beam, items)
	}
	return beam
}
