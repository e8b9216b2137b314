package stacks

import (
	"math/rand/v2"
	"slices"
)

// The actions, numbered as package transition numbers those of an unlabelled parser.
const (
	Shift = iota
	LeftArc
	RightArc
	End
)

// Names are those of the actions.
var Names = []string{"Shift", "LeftArc", "RightArc", "End"}

// A Config is a parser's state. Words count from 1.
type Config struct {
	Stack  []int // its top is last
	Buffer []int // its front is first
	Heads  []int // Heads[d-1] is the head of word d: 0 for the root, and -1 while it has none
}

// An Item is a state on a beam, the actions that led to it, and the sum of their scores.
type Item struct {
	Config  Config
	Actions []int
	Score   float64
}

// Start is the state in which every word is in the buffer.
func Start(words int) Config {
	c := Config{Heads: slices.Repeat([]int{-1}, words)}
	for word := range words {
		c.Buffer = append(c.Buffer, word+1)
	}
	return c
}

func (c Config) legal() (actions []int) {
	if len(c.Buffer) > 0 {
		actions = append(actions, Shift)
	}
	if len(c.Stack) > 1 {
		actions = append(actions, LeftArc, RightArc)
	}
	if len(c.Stack) == 1 && len(c.Buffer) == 0 {
		actions = append(actions, End)
	}
	return actions
}

// clone leaves room on the stack, so that an answer's append can write into memory that two states share, as it would in a real search.
func (c Config) clone() Config {
	return Config{slices.Grow(slices.Clone(c.Stack), 4), slices.Clone(c.Buffer), slices.Clone(c.Heads)}
}

func (c Config) after(action int) Config {
	next, top := c.clone(), len(c.Stack)-1
	switch action {
	case Shift:
		next.Stack, next.Buffer = append(next.Stack, c.Buffer[0]), next.Buffer[1:]
	case LeftArc:
		next.Heads[c.Stack[top-1]-1], next.Stack = c.Stack[top], slices.Delete(next.Stack, top-1, top)
	case RightArc:
		next.Heads[c.Stack[top]-1], next.Stack = c.Stack[top-1], next.Stack[:top]
	case End:
		next.Heads[c.Stack[top]-1], next.Stack = 0, next.Stack[:top]
	}
	return next
}

// wander takes that many random actions, of the 2n that a sentence has.
func wander(words, steps int, rng *rand.Rand) Config {
	c := Start(words)
	for range steps {
		actions := c.legal()
		c = c.after(actions[rng.IntN(len(actions))])
	}
	return c
}

// reaches tries every way to go on from c, until one builds the gold tree.
func (c Config) reaches(gold []int) bool {
	for i, head := range c.Heads {
		if head >= 0 && head != gold[i] {
			return false
		}
	}
	actions := c.legal()
	return len(actions) == 0 || slices.ContainsFunc(actions, func(action int) bool { return c.after(action).reaches(gold) })
}
