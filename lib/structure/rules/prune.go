package rules

import (
	"errors"
	"fmt"
	"slices"
)

// maxParts stops a space long before it fills memory: with scores and marginals, a part takes 28 bytes.
const maxParts = 1 << 28

// New returns the trees over a sentence that use only the nodes that keep accepts.
// A nil keep accepts all. If no tree is left, queries return structure.ErrNoStructure.
//
// It calls keep once for each span and symbol.
func New(grammar *Grammar, length int, keep func(Node) bool) (*Space, error) {
	return newSpace(grammar, length, func(start, end int, kept []int) []int {
		for symbol := range grammar.symbols {
			if keep == nil || keep(Node{start, end, symbol}) {
				kept = append(kept, symbol)
			}
		}
		return kept
	})
}

// Among is New for a list of the nodes to keep, in any order and with any repeats. It is faster where they are few.
func Among(grammar *Grammar, length int, nodes []Node) (*Space, error) {
	bySpan := make([][]int, (length+1)*(length+1))
	for _, node := range nodes {
		if grammar == nil || node.Start < 0 || node.Start >= node.End || node.End > length || node.Symbol < 0 || node.Symbol >= grammar.symbols {
			return nil, fmt.Errorf("the grammar has no node %v over %d words", node, length)
		}
		span := &bySpan[node.Start*(length+1)+node.End]
		*span = append(*span, node.Symbol)
	}
	return newSpace(grammar, length, func(start, end int, kept []int) []int {
		kept = append(kept, bySpan[start*(length+1)+end]...)
		slices.Sort(kept)
		return slices.Compact(kept)
	})
}

// A mask appends the symbols that a span may have, in order.
type mask func(start, end int, kept []int) []int

func newSpace(grammar *Grammar, length int, keep mask) (*Space, error) {
	if grammar == nil || length < 0 {
		return nil, errors.New("rules need a grammar and a length of 0 or more")
	}
	f := &forest{Grammar: grammar, length: length, cells: make([]*cell, (length+1)*(length+1))}
	f.findBuildable(keep)
	parts := f.findUseful()
	if parts > maxParts {
		return nil, fmt.Errorf("%d words leave %d anchored rules, and the limit is %d: prune more", length, parts, maxParts)
	}
	return f.number(parts), nil
}

// forest is the chart from which a Space is made.
type forest struct {
	*Grammar
	length int
	cells  []*cell // [start][end]; nil where no symbol is left
}

type cell struct {
	symbols []int   // those that are left, in order
	slots   []int32 // [symbol]: absent, buildable, useful or, in the end, the node's number
}

const (
	absent    = -1
	buildable = -2
	useful    = -3
)

func (f *forest) cell(start, end int) *cell { return f.cells[start*(f.length+1)+end] }

// anchors visits each rule whose children are left, at each split of a span, with their slots.
func (f *forest) anchors(start, end int, visit func(parent int, rule int32, left, right *int32)) {
	for split := start + 1; split < end; split++ {
		left, right := f.cell(start, split), f.cell(split, end)
		if left == nil || right == nil {
			continue
		}
		for _, symbol := range left.symbols {
			if first := f.byRight[symbol]; first != nil {
				for _, other := range right.symbols {
					for _, number := range f.byLeft[symbol][first[other]:first[other+1]] {
						visit(f.rules[number].Parent, number, &left.slots[symbol], &right.slots[other])
					}
				}
				continue
			}
			for _, number := range f.byLeft[symbol] {
				if rule := &f.rules[number]; right.slots[rule.Right] != absent {
					visit(rule.Parent, number, &left.slots[symbol], &right.slots[rule.Right])
				}
			}
		}
	}
}

// findBuildable goes bottom up, and keeps the nodes that pass the mask and can be built.
func (f *forest) findBuildable(keep mask) {
	var kept []int
	built := make([]bool, f.symbols)
	for width := 1; width <= f.length; width++ {
		for start, end := 0, width; end <= f.length; start, end = start+1, end+1 {
			if kept = keep(start, end, kept[:0]); len(kept) == 0 {
				continue
			}
			f.anchors(start, end, func(parent int, _ int32, _, _ *int32) { built[parent] = true })
			var c *cell
			for _, symbol := range kept {
				if width == 1 || built[symbol] {
					if c == nil {
						c = &cell{slots: slices.Repeat([]int32{absent}, f.symbols)}
					}
					c.symbols, c.slots[symbol] = append(c.symbols, symbol), buildable
				}
			}
			f.cells[start*(f.length+1)+end] = c
			clear(built)
		}
	}
}

// findUseful goes top down, drops the nodes that are in no whole tree, and counts the parts.
func (f *forest) findUseful() (parts int) {
	if top := f.cell(0, f.length); top != nil {
		for _, symbol := range top.symbols {
			top.slots[symbol] = useful
			parts++
		}
	}
	for width := f.length; width >= 1; width-- {
		for start, end := 0, width; end <= f.length; start, end = start+1, end+1 {
			c := f.cell(start, end)
			if c == nil {
				continue
			}
			c.symbols = slices.DeleteFunc(c.symbols, func(symbol int) bool { return c.slots[symbol] != useful })
			if len(c.symbols) == 0 {
				f.cells[start*(f.length+1)+end] = nil
				continue
			}
			if width == 1 {
				parts += len(c.symbols)
			}
			f.anchors(start, end, func(parent int, _ int32, left, right *int32) {
				if c.slots[parent] == useful {
					*left, *right = useful, useful
					parts++
				}
			})
		}
	}
	return parts
}

// number goes bottom up again, and numbers the nodes and the parts.
func (f *forest) number(parts int) *Space {
	s := &Space{length: f.length, edges: make([]edge, 0, parts)}
	byParent := make([][]edge, f.symbols)
	for width := 1; width <= f.length; width++ {
		for start, end := 0, width; end <= f.length; start, end = start+1, end+1 {
			c := f.cell(start, end)
			if c == nil {
				continue
			}
			f.anchors(start, end, func(parent int, rule int32, left, right *int32) {
				if c.slots[parent] == useful {
					byParent[parent] = append(byParent[parent], edge{*left, *right, rule})
				}
			})
			for _, symbol := range c.symbols {
				c.slots[symbol] = int32(len(s.nodes))
				s.nodes, s.first = append(s.nodes, Node{start, end, symbol}), append(s.first, len(s.edges))
				if width == 1 {
					s.edges = append(s.edges, edge{left: none, right: none})
				}
				s.edges, byParent[symbol] = append(s.edges, byParent[symbol]...), byParent[symbol][:0]
			}
		}
	}
	s.first = append(s.first, len(s.edges))
	if top := f.cell(0, f.length); top != nil {
		for _, symbol := range top.symbols {
			s.edges = append(s.edges, edge{left: top.slots[symbol], right: none})
		}
	}
	s.first = append(s.first, len(s.edges))
	return s
}
