package transition

// A Config is a parser's state: a stack of partial trees and a buffer of words yet to be read.
// It is a small immutable value. The stack and buffer are linked lists that successive states
// share, so a step costs O(1) (Goldberg, Zhao and Huang, 2013).
//
// Feature templates read like the lecture's notation, and need no checks for missing items:
//
//	s1.w        c.Stack(1).Word()
//	b0.w        c.Buffer(0).Word()
//	s0.l1.l     c.Stack(0).Left(1).Label()
//	s0.r0.r0.w  c.Stack(0).Right(0).Right(0).Word()
type Config struct {
	stack, buffer *Subtree
	depth, words  int
	end           int // the END action that was taken, or 0 before it
}

// Stack returns the item i places below the top of the stack, or nil. It costs O(i).
func (c Config) Stack(i int) *Subtree { return c.stack.skip(i) }

// Buffer returns the item i places after the front of the buffer, or nil. It costs O(i).
// Only the front can have children, and only in arc-hybrid.
func (c Config) Buffer(i int) *Subtree { return c.buffer.skip(i) }

// StackLen returns the number of items on the stack.
func (c Config) StackLen() int { return c.depth }

// BufferLen returns the number of words in the buffer.
func (c Config) BufferLen() int {
	if c.buffer == nil {
		return 0
	}
	return c.words - c.buffer.Word() + 1
}

// shift moves the front of the buffer to the stack.
func (c Config) shift() Config {
	top := *c.buffer
	top.next = c.stack
	c.stack, c.buffer = &top, c.buffer.next
	c.depth++
	return c
}

// A Subtree is a word and the dependents that it has so far.
// A nil *Subtree is a missing item, and all methods accept it.
type Subtree struct {
	word, label   int32
	lefts, rights int32
	left, right   *Subtree // the outermost child on each side
	next          *Subtree // the next item of the stack or buffer, or the next sibling inwards
}

// Word returns the word's position, counted from 1, or 0 for a missing item.
// The root is never an item, so row 0 of a table of word vectors is free to hold NULL.
func (t *Subtree) Word() int {
	if t == nil {
		return 0
	}
	return int(t.word)
}

// Label returns the word's relation to its head, as an index into [Relations].Arcs.
// It is [None] for a missing item and for one on the stack or buffer.
func (t *Subtree) Label() int {
	if t == nil {
		return None
	}
	return int(t.label)
}

// Left returns a left child, or nil: 0 is the leftmost, 1 the second leftmost. It costs O(i).
func (t *Subtree) Left(i int) *Subtree {
	if t == nil {
		return nil
	}
	return t.left.skip(i)
}

// Right returns a right child, or nil: 0 is the rightmost, 1 the second rightmost. It costs O(i).
func (t *Subtree) Right(i int) *Subtree {
	if t == nil {
		return nil
	}
	return t.right.skip(i)
}

// Valency returns the number of children on each side.
func (t *Subtree) Valency() (left, right int) {
	if t == nil {
		return 0, 0
	}
	return int(t.lefts), int(t.rights)
}

func (t *Subtree) skip(i int) *Subtree {
	if i < 0 {
		return nil
	}
	for ; i > 0 && t != nil; i-- {
		t = t.next
	}
	return t
}

// attach returns a copy of head that has dependent as its outermost child and is followed by rest.
func attach(head, dependent *Subtree, label int, rest *Subtree) *Subtree {
	pair := &[2]Subtree{*head, *dependent} // one allocation for both copies
	h, d := &pair[0], &pair[1]
	h.next, d.label = rest, int32(label)
	if d.word < h.word {
		d.next, h.left = h.left, d
		h.lefts++
	} else {
		d.next, h.right = h.right, d
		h.rights++
	}
	return h
}
