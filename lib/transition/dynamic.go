package transition

import (
	"fmt"

	"github.com/trellis/trellis/lib/corpus"
)

// A DynamicOracle prices the actions of any [ArcHybrid] state against one gold tree, so that a
// parser can go on learning after a mistake (Goldberg and Nivre, 2013).
//
// The cost of an action is the number of gold arcs, with their labels, that it puts out of reach:
//
//	cost(c, a) = min loss of a tree reachable from Apply(c, a) − min loss of a tree reachable from c
//
// where the loss counts words with a wrong head or relation. Counting arcs one at a time is exact,
// because all the gold arcs that are within reach singly are within reach together. The single
// root keeps that true: the root arc is within reach just while its word is in the buffer or at
// the bottom of the stack.
type DynamicOracle struct {
	system *ArcHybrid
	gold   goldTree
}

// DynamicOracle returns the oracle for a sentence. Its errors are those of [ArcHybrid.Oracle].
func (p *ArcHybrid) DynamicOracle(gold corpus.Sentence) (*DynamicOracle, error) {
	g, err := p.gold(gold)
	if err != nil {
		return nil, err
	}
	return &DynamicOracle{p, g}, nil
}

// Costs appends one cost for each action of the system to dst; an illegal action has [None].
// Unless c is final, some action costs 0. It takes O(actions + stack depth + children of s0),
// and panics if c belongs to a sentence of another length.
func (o *DynamicOracle) Costs(dst []int, c Config) []int {
	p, g := o.system, o.gold
	if words := len(g.head) - 1; c.words != words {
		panic(fmt.Sprintf("transition: a state of %d words was given to an oracle for %d", c.words, words))
	}
	allowed := p.moves(c)
	s0, s1, b0 := c.Stack(0).Word(), c.Stack(1).Word(), c.Buffer(0).Word() // below the bottom is 0, the root
	inBuffer := func(word int) bool { return b0 != 0 && word >= b0 }

	// Leaving the stack, s0 loses its children in the buffer, and its head unless it gets it now.
	orphans := 0
	for _, child := range g.children[s0] {
		if inBuffer(child) {
			orphans++
		}
	}
	reachable := g.head[s0] == s1 || inBuffer(g.head[s0])
	newHead := [...]int{LeftArc: b0, RightArc: s1, End: 0}

	for action := range p.Actions() {
		move, label := p.Move(action)
		switch {
		case !allowed[move]:
			dst = append(dst, None)
		case move == Shift:
			dst = append(dst, g.shiftCost(c))
		case reachable && (newHead[move] != g.head[s0] || label != g.label[s0]):
			dst = append(dst, orphans+1)
		default:
			dst = append(dst, orphans)
		}
	}
	return dst
}

// shiftCost counts what b0 loses on the stack: its children there, and a head below s0.
// The root lies below the bottom of the stack.
func (g goldTree) shiftCost(c Config) int {
	cost, b0 := 0, c.buffer.Word()
	for t := c.stack; t != nil; t = t.next {
		if g.head[t.word] == b0 {
			cost++
		}
		if g.head[b0] == t.next.Word() {
			cost++
		}
	}
	return cost
}
