package transition

import "github.com/trellis/trellis/lib/corpus"

// ArcStandard is the lecture's parser (Nivre, 2004). With stack σ, whose top is s0, and buffer β:
//
//	SHIFT      σ, b0|β     ⇒  σ|b0, β
//	LEFT-ARC   σ|s1|s0, β  ⇒  σ|s0, β   adds s1 ← s0
//	RIGHT-ARC  σ|s1|s0, β  ⇒  σ|s1, β   adds s1 → s0
//	END        [s0], []                 makes s0 the root
type ArcStandard struct{ parser }

// NewArcStandard returns the arc-standard system over the given labels.
func NewArcStandard(r Relations) *ArcStandard { return &ArcStandard{newParser(r)} }

func (*ArcStandard) moves(c Config) moves { return movesOf(c, c.depth >= 2) }

// Legal appends the actions that c allows to dst, in ascending order.
func (p *ArcStandard) Legal(dst []int, c Config) []int { return p.legal(dst, p.moves(c)) }

// Apply returns the state after an action, in O(1). It panics if the action is not legal;
// [Replay] checks actions that come from outside.
func (p *ArcStandard) Apply(c Config, action int) Config {
	s0, s1 := c.Stack(0), c.Stack(1)
	switch move, label := p.mustMove(action, p.moves(c)); move {
	case Shift:
		return c.shift()
	case LeftArc:
		c.stack, c.depth = attach(s0, s1, label, s1.next), c.depth-1
	case RightArc:
		c.stack, c.depth = attach(s1, s0, label, s1.next), c.depth-1
	case End:
		c.end = action
	}
	return c
}

// Oracle returns the actions that build the gold Heads and Relations, in O(words). It makes each
// arc as soon as the dependent has all its own children. A tree that the system cannot build is
// [ErrNotTree], [ErrNonProjective] or [ErrUnknownLabel].
func (p *ArcStandard) Oracle(gold corpus.Sentence) ([]int, error) {
	return p.staticOracle(p, gold, func(c Config) (head, dependent *Subtree) { return c.Stack(0), c.Stack(1) })
}
