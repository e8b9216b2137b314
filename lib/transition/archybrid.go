package transition

import "github.com/trellis/trellis/lib/corpus"

// ArcHybrid is the parser of Kuhlmann, Gómez-Rodríguez and Satta (2011). It differs from
// [ArcStandard] only in LEFT-ARC, whose head is the front of the buffer. That is what gives
// it a simple [DynamicOracle].
//
//	SHIFT      σ, b0|β     ⇒  σ|b0, β
//	LEFT-ARC   σ|s0, b0|β  ⇒  σ, b0|β   adds s0 ← b0
//	RIGHT-ARC  σ|s1|s0, β  ⇒  σ|s1, β   adds s1 → s0
//	END        [s0], []                 makes s0 the root
type ArcHybrid struct{ parser }

// NewArcHybrid returns the arc-hybrid system over the given labels.
func NewArcHybrid(r Relations) *ArcHybrid { return &ArcHybrid{newParser(r)} }

func (*ArcHybrid) moves(c Config) moves { return movesOf(c, c.depth >= 1 && c.buffer != nil) }

// Legal appends the actions that c allows to dst, in ascending order.
func (p *ArcHybrid) Legal(dst []int, c Config) []int { return p.legal(dst, p.moves(c)) }

// Apply returns the state after an action, in O(1). It panics if the action is not legal;
// [Replay] checks actions that come from outside.
func (p *ArcHybrid) Apply(c Config, action int) Config {
	s0, s1, b0 := c.Stack(0), c.Stack(1), c.Buffer(0)
	switch move, label := p.mustMove(action, p.moves(c)); move {
	case Shift:
		return c.shift()
	case LeftArc:
		c.stack, c.buffer, c.depth = s1, attach(b0, s0, label, b0.next), c.depth-1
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
func (p *ArcHybrid) Oracle(gold corpus.Sentence) ([]int, error) {
	return p.staticOracle(p, gold, func(c Config) (head, dependent *Subtree) { return c.Buffer(0), c.Stack(0) })
}
