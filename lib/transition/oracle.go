package transition

import (
	"fmt"

	"github.com/trellis/trellis/lib/corpus"
)

// goldTree is a tree that a parser can build. Its slices are indexed by word, counted from 1.
type goldTree struct {
	head, label []int
	children    [][]int
}

// gold checks a sentence's tree and numbers its labels.
// An unlabelled parser ignores the sentence's relations.
func (p *parser) gold(s corpus.Sentence) (goldTree, error) {
	n := len(s.Heads)
	if s.Words != nil && len(s.Words) != n {
		return goldTree{}, fmt.Errorf("%w: %d heads for %d words", ErrNotTree, n, len(s.Words))
	}
	if s.Relations != nil && len(s.Relations) != n {
		return goldTree{}, fmt.Errorf("%w: %d heads and %d relations", ErrNotTree, n, len(s.Relations))
	}
	if err := CheckProjective(s.Heads); err != nil {
		return goldTree{}, err
	}
	g := goldTree{append([]int{None}, s.Heads...), make([]int, n+1), make([][]int, n+1)}
	for word := 1; word <= n; word++ {
		head := g.head[word]
		g.children[head] = append(g.children[head], word)
		known, place := p.arcs, "an arc"
		if head == 0 {
			known, place = p.roots, "the root"
		}
		if len(known.names) == 1 && known.names[0] == "" {
			continue
		}
		relation, ok := "", false
		if s.Relations != nil {
			relation = s.Relations[word-1]
		}
		if g.label[word], ok = known.index[relation]; !ok {
			return goldTree{}, fmt.Errorf("%w: %q for %s, at word %d", ErrUnknownLabel, relation, place, word)
		}
	}
	return g, nil
}

// ready reports whether the arc is gold and the dependent has all its children, so that it may
// leave the stack.
func (g goldTree) ready(head, dependent *Subtree) bool {
	if head == nil || dependent == nil {
		return false
	}
	left, right := dependent.Valency()
	return g.head[dependent.word] == head.Word() && left+right == len(g.children[dependent.word])
}

// staticOracle serves both systems; leftArc names the two items that the system's LEFT-ARC joins.
func (p *parser) staticOracle(system System[Config], s corpus.Sentence, leftArc func(Config) (head, dependent *Subtree)) ([]int, error) {
	g, err := p.gold(s)
	if err != nil {
		return nil, err
	}
	actions := make([]int, 0, 2*len(s.Heads))
	for c := p.Start(len(s.Heads)); !p.Final(c); {
		var action int
		switch head, dependent := leftArc(c); {
		case g.ready(head, dependent):
			action = p.action(LeftArc, g.label[dependent.word])
		case g.ready(c.Stack(1), c.Stack(0)):
			action = p.action(RightArc, g.label[c.stack.word])
		case c.buffer != nil:
			action = p.action(Shift, None)
		default:
			action = p.action(End, g.label[c.stack.word])
		}
		actions = append(actions, action)
		c = system.Apply(c, action)
	}
	return actions, nil
}
