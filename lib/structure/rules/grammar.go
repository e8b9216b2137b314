package rules

import (
	"fmt"
	"slices"
)

// Rule rewrites one symbol as two. Symbols are numbered from 0.
type Rule struct{ Parent, Left, Right int }

// Grammar is a set of binary rules, indexed for parsing. All sentences can share one.
type Grammar struct {
	symbols int
	rules   []Rule
	byLeft  [][]int32 // [symbol]: the rules of which it is the left child, in the order of their right children
	// For a symbol with many such rules, those whose right child is C are byLeft[symbol][byRight[symbol][C]:byRight[symbol][C+1]].
	byRight [][]int32
}

const manyRules = 16

// NewGrammar returns the grammar with the given number of symbols. The rules must be distinct.
// Each keeps its index as its number.
func NewGrammar(symbols int, rules []Rule) (*Grammar, error) {
	if symbols < 0 {
		return nil, fmt.Errorf("a grammar cannot have %d symbols", symbols)
	}
	g := &Grammar{symbols: symbols, rules: slices.Clone(rules), byLeft: make([][]int32, symbols)}
	seen := make(map[Rule]int, len(rules))
	for i, rule := range rules {
		for _, symbol := range []int{rule.Parent, rule.Left, rule.Right} {
			if symbol < 0 || symbol >= symbols {
				return nil, fmt.Errorf("rule %d has symbol %d, but there are %d symbols", i, symbol, symbols)
			}
		}
		if earlier, ok := seen[rule]; ok {
			return nil, fmt.Errorf("rule %d repeats rule %d", i, earlier)
		}
		seen[rule] = i
		g.byLeft[rule.Left] = append(g.byLeft[rule.Left], int32(i))
	}
	g.byRight = make([][]int32, symbols)
	for left, numbers := range g.byLeft {
		slices.SortStableFunc(numbers, func(a, b int32) int { return rules[a].Right - rules[b].Right })
		for right := 0; len(numbers) >= manyRules && right <= symbols; right++ {
			first, _ := slices.BinarySearchFunc(numbers, right, func(number int32, right int) int { return rules[number].Right - right })
			g.byRight[left] = append(g.byRight[left], int32(first))
		}
	}
	return g, nil
}
