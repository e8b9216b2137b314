package transition

import (
	"errors"
	"fmt"
	"slices"
)

// Allowed is a table of the moves that a tag sequence may make. A nil field allows everything.
type Allowed struct {
	Start []bool   // Start[t]: the first word may have tag t
	Next  [][]bool // Next[s][t]: tag t may follow tag s
	End   []bool   // End[t]: the last word may have tag t
}

// Tagging is the system that tags words from left to right; action t gives the next word tag t.
//
// A tag is legal only if the table allows it here and the rest of the sentence can still be tagged
// after it, so a greedy tagger never meets a dead end. If the table allows no sequence of some
// length, the start state of that length has no legal action.
type Tagging struct {
	tags       labels
	start, end []bool
	next       [][]bool
}

// NewTagging returns the system for the given tags, and keeps its own copy of the table.
func NewTagging(tags []string, allowed Allowed) (*Tagging, error) {
	n := len(tags)
	g := &Tagging{tags: newLabels(tags)}
	if n == 0 || len(g.tags.index) != n {
		return nil, errors.New("a tagging system needs at least one tag, and no tag twice")
	}
	if allowed.Next == nil {
		allowed.Next = make([][]bool, n)
	}
	if len(allowed.Next) != n {
		return nil, fmt.Errorf("the table of allowed moves has %d rows for %d tags", len(allowed.Next), n)
	}
	rows := append([][]bool{allowed.Start, allowed.End}, allowed.Next...)
	for i, row := range rows {
		if row == nil {
			row = slices.Repeat([]bool{true}, n)
		}
		if len(row) != n {
			return nil, fmt.Errorf("the table of allowed moves has a row of %d for %d tags", len(row), n)
		}
		rows[i] = slices.Clone(row)
	}
	g.start, g.end, g.next = rows[0], rows[1], rows[2:]
	return g, nil
}

// A Prefix is a tagger's state: the tags of the first words. It is a small immutable value.
type Prefix struct {
	last          *tagLink
	length, words int
	viable        [][]bool // viable[r][t]: r more words can be tagged after t; the last row repeats
}

type tagLink struct {
	tag      int
	previous *tagLink
}

// Len returns the number of words tagged, which is also the index of the next word, from 0.
func (p Prefix) Len() int { return p.length }

// Previous returns the tag i places before the latest, or [None] before the sentence's start:
// 0 is the latest tag. It costs O(i).
func (p Prefix) Previous(i int) int {
	if i < 0 || i >= p.length {
		return None
	}
	link := p.last
	for range i {
		link = link.previous
	}
	return link.tag
}

// Actions returns the number of tags.
func (g *Tagging) Actions() int { return len(g.tags.names) }

// Name returns the tag that an action gives.
func (g *Tagging) Name(action int) string { return g.tags.names[action] }

// Start returns the empty prefix. It works back from the end of the sentence to find which tags can
// be completed, at O(tags²) a word until the answer stops changing: two or three words for BIO or BIOES.
func (g *Tagging) Start(words int) Prefix {
	viable := [][]bool{g.end}
	for len(viable) < words {
		after, row := viable[len(viable)-1], make([]bool, g.Actions())
		for s := range row {
			for t := 0; t < len(after) && !row[s]; t++ {
				row[s] = g.next[s][t] && after[t]
			}
		}
		if slices.Equal(row, after) {
			break
		}
		viable = append(viable, row)
	}
	return Prefix{words: words, viable: viable}
}

// Legal appends the tags that the next word may have to dst, in ascending order.
func (g *Tagging) Legal(dst []int, p Prefix) []int {
	if g.Final(p) {
		return dst
	}
	allowed := g.start
	if p.last != nil {
		allowed = g.next[p.last.tag]
	}
	viable := p.viable[min(p.words-p.length, len(p.viable))-1]
	for tag := range allowed {
		if allowed[tag] && viable[tag] {
			dst = append(dst, tag)
		}
	}
	return dst
}

// Apply returns the prefix with one more tag, in O(1). The tag must be legal; [Replay] checks
// actions that come from outside.
func (g *Tagging) Apply(p Prefix, action int) Prefix {
	p.last = &tagLink{action, p.last}
	p.length++
	return p
}

// Final reports whether every word has a tag.
func (g *Tagging) Final(p Prefix) bool { return p.length == p.words }

// Tags returns the names of a prefix's tags, in the order of the words.
func (g *Tagging) Tags(p Prefix) []string {
	tags := make([]string, p.length)
	for i, link := p.length-1, p.last; link != nil; i, link = i-1, link.previous {
		tags[i] = g.Name(link.tag)
	}
	return tags
}

// Oracle returns the actions that give the gold tags. A tag that the system lacks is
// [ErrUnknownLabel], and a sequence that the table forbids is [ErrIllegal].
func (g *Tagging) Oracle(gold []string) ([]int, error) {
	actions := make([]int, len(gold))
	for i, tag := range gold {
		var ok bool
		if actions[i], ok = g.tags.index[tag]; !ok {
			return nil, fmt.Errorf("%w: %q at word %d", ErrUnknownLabel, tag, i+1)
		}
	}
	if _, err := Replay(g, len(gold), actions); err != nil {
		return nil, err
	}
	return actions, nil
}
