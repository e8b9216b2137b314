package transition

import "slices"

// An Item is an unfinished state whose actions need scores, and the way to it.
type Item[S any] struct {
	Sentence int // the index in the batch
	State    S
	Step     int // the number of actions taken so far
	Parent   int // the row of the state before, in the scorer's previous call; None at step 0
	Action   int // the action that led here from Parent; None at step 0
}

// A Scorer writes the score of action a in items[i] to scores[i*Actions()+a].
//
// It is called once a step, with the unfinished items of all sentences, ordered by sentence and
// then best first. A recurrent scorer keeps one hidden state a row: it takes row Parent of its
// previous call and feeds in Action.
//
// The scores arrive as zeros. -Inf forbids an action, and the scores of illegal actions are never
// read. Both slices are reused after the call, though the states in them may be kept.
// An error stops the search.
type Scorer[S any] func(items []Item[S], scores []float64) error

// A Beam searches for the action sequences of highest score,
//
//	score(a₁…aₘ) = Σⱼ o(sⱼ₋₁)[aⱼ]
//
// by keeping the best Width at each step. Among equal scores, the child of the better parent
// comes first, and then the lower action. A sequence that finishes early keeps its score and
// competes for its place until all have finished.
//
// Apart from the scorer, a step costs O(Width·actions·log Width) a sentence at worst, and calls
// Apply only for the items that it keeps.
type Beam[S any] struct {
	System System[S]
	Scorer Scorer[S]
	Width  int  // 1 is greedy
	Local  bool // o is the log-softmax of the scores over the legal actions, not the raw scores
	Trace  bool // return each step's beam
}

// A Result is what the search found for one sentence.
type Result[S any] struct {
	Best  []Hypothesis[S] // from 1 to Width complete sequences, best first
	Trace Trace[S]        // nil unless [Beam].Trace is set
}

// A Hypothesis is a complete sequence of actions.
// A parser can reach one tree by several sequences, and each is a hypothesis of its own.
type Hypothesis[S any] struct {
	State   S
	Actions []int
	Score   float64
}

// A Trace holds the beam after each step, best first. Trace[0] is the start state alone.
type Trace[S any] [][]Entry[S]

// An Entry is one place in one step's beam.
type Entry[S any] struct {
	State   S
	Score   float64 // of the whole sequence so far
	Parent  int     // the index in the step before; None at the start
	Action  int     // None at the start, and for a finished sequence that is waiting for the rest
	Final   bool
	Gold    bool // in training, this is a prefix of the gold sequence
	Dropped bool // this gold prefix fell off the beam, and is listed after it
}

// Decode searches a batch of sentences, given by their numbers of words, and returns a result for
// each. It fails with [ErrScore] on a bad score, and with [ErrNoAction] if every item of a beam is
// left with no action that is both legal and scored above -Inf.
func (b Beam[S]) Decode(lengths []int) ([]Result[S], error) {
	traces, err := b.search(lengths, nil)
	if err != nil {
		return nil, err
	}
	results := make([]Result[S], len(traces))
	for i, trace := range traces {
		last := trace.last()
		results[i].Best = make([]Hypothesis[S], len(last))
		for k, entry := range last {
			results[i].Best[k] = Hypothesis[S]{entry.State, trace.actions(k), entry.Score}
		}
		if b.Trace {
			results[i].Trace = trace
		}
	}
	return results, nil
}

func (t Trace[S]) last() []Entry[S] { return t[len(t)-1] }

// actions follows the parents back from entry k of the last step.
func (t Trace[S]) actions(k int) []int {
	actions := make([]int, 0, len(t)-1)
	for _, beam := range slices.Backward(t) {
		if beam[k].Action != None {
			actions = append(actions, beam[k].Action)
		}
		k = beam[k].Parent
	}
	slices.Reverse(actions)
	return actions
}
