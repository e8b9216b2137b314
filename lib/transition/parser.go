package transition

import (
	"fmt"

	"github.com/trellis/trellis/lib/corpus"
)

// A Parser is a transition system for labelled projective dependency trees:
// [ArcStandard] or [ArcHybrid]. A sentence of n words takes exactly 2n actions.
type Parser interface {
	System[Config]
	// Move splits an action into its move and its label.
	Move(action int) (move Move, label int)
	// Oracle returns the actions that build the sentence's gold tree.
	Oracle(gold corpus.Sentence) ([]int, error)
	// Tree returns the arcs that a state has built.
	Tree(c Config) (heads []int, relations []string)
}

// A Move is a parser's action without its label.
type Move int

// The moves. Actions are numbered in this order, and by label within a move.
const (
	Shift    Move = iota // push the front of the buffer
	LeftArc              // give a word a head on its right, and remove it from the stack
	RightArc             // give a word a head on its left, and remove it from the stack
	End                  // make the one remaining word the root
)

// String returns the move's name in the lecture.
func (m Move) String() string {
	return [...]string{"SHIFT", "LEFT-ARC", "RIGHT-ARC", "END"}[m]
}

// parser is all that the two systems share: they differ only in LEFT-ARC.
type parser struct {
	arcs, roots labels
}

func newParser(r Relations) parser {
	if len(r.Arcs) == 0 {
		r.Arcs = []string{""}
	}
	if len(r.Roots) == 0 {
		r.Roots = []string{""}
	}
	return parser{newLabels(r.Arcs), newLabels(r.Roots)}
}

// Actions returns 1 + 2·len(Arcs) + len(Roots).
func (p *parser) Actions() int { return p.action(End, len(p.roots.names)) }

// action is the inverse of Move.
func (p *parser) action(move Move, label int) int {
	if move == Shift {
		return 0
	}
	return 1 + int(move-LeftArc)*len(p.arcs.names) + label
}

// Move splits an action into its move and its label. The label indexes [Relations].Arcs for
// an arc and [Relations].Roots for [End]; it is [None] for [Shift].
func (p *parser) Move(action int) (move Move, label int) {
	for move = End; move > Shift; move-- {
		if first := p.action(move, 0); action >= first {
			return move, action - first
		}
	}
	return Shift, None
}

// Name returns a name such as "SHIFT" or "LEFT-ARC-det".
// END shows its label only where there is a choice of them.
func (p *parser) Name(action int) string {
	move, label := p.Move(action)
	switch {
	case move == End && len(p.roots.names) > 1:
		return move.String() + "-" + p.roots.names[label]
	case move == Shift || move == End || p.arcs.names[label] == "":
		return move.String()
	}
	return move.String() + "-" + p.arcs.names[label]
}

// Start returns an empty stack and a buffer of all the words. It costs O(words).
func (p *parser) Start(words int) Config {
	c := Config{words: words}
	leaves := make([]Subtree, words)
	for i := words - 1; i >= 0; i-- {
		leaves[i] = Subtree{word: int32(i + 1), label: None, next: c.buffer}
		c.buffer = &leaves[i]
	}
	return c
}

// Final reports whether END has been taken, or the sentence is empty.
func (p *parser) Final(c Config) bool { return c.end != 0 || c.words == 0 }

// Tree returns one head and one relation a word, as in [corpus.Sentence].
// Before the final state, a word that has no head yet has [None] and "". It costs O(words).
func (p *parser) Tree(c Config) (heads []int, relations []string) {
	heads, relations = make([]int, c.words), make([]string, c.words)
	var visit func(list *Subtree, head int)
	visit = func(list *Subtree, head int) {
		for t := list; t != nil; t = t.next {
			heads[t.word-1] = head
			if head != None {
				relations[t.word-1] = p.arcs.names[t.label]
			}
			visit(t.left, t.Word())
			visit(t.right, t.Word())
		}
	}
	visit(c.stack, None)
	visit(c.buffer, None)
	if c.end != 0 {
		_, label := p.Move(c.end)
		heads[c.stack.word-1], relations[c.stack.word-1] = 0, p.roots.names[label]
	}
	return heads, relations
}

// moves says which moves a state allows.
type moves [End + 1]bool

// movesOf applies the shared conditions, given the system's own for LEFT-ARC. The root is not on
// the stack: only END makes one, and only of the last word left, so every tree has exactly one.
func movesOf(c Config, leftArc bool) moves {
	return moves{
		Shift:    c.buffer != nil,
		LeftArc:  leftArc,
		RightArc: c.depth >= 2,
		End:      c.buffer == nil && c.depth == 1 && c.end == 0,
	}
}

// legal appends every action of the allowed moves.
func (p *parser) legal(dst []int, allowed moves) []int {
	for move := Shift; move <= End; move++ {
		if !allowed[move] {
			continue
		}
		stop := p.Actions()
		if move < End {
			stop = p.action(move+1, 0)
		}
		for action := p.action(move, 0); action < stop; action++ {
			dst = append(dst, action)
		}
	}
	return dst
}

// mustMove is Move for an action that is about to be applied.
func (p *parser) mustMove(action int, allowed moves) (Move, int) {
	move, label := p.Move(action)
	if action < 0 || action >= p.Actions() || !allowed[move] {
		panic(fmt.Sprintf("transition: action %d (%v) is not legal in this state", action, move))
	}
	return move, label
}
