// Package arcs holds what the dependency structures share. Words are 1..n, the root is 0,
// and the arc from head h to dependent d is part h·(n+1) + d.
package arcs

import (
	"fmt"
	"math"
)

// Size is the number of arcs, unused ones included, or -1 if n is negative.
func Size(n int) int {
	if n < 0 {
		return -1
	}
	return (n + 1) * (n + 1)
}

// Heads returns the head of each word: heads[d-1] for word d. It skips parts that are not arcs.
func Heads(n int, parts []int) []int {
	heads := make([]int, n)
	for _, part := range parts {
		if head, dependent := part/(n+1), part%(n+1); head <= n && dependent > 0 {
			heads[dependent-1] = head
		}
	}
	return heads
}

// Parts returns the arcs of a tree, or says why the heads are not one.
func Parts(n int, heads []int, manyRoots bool) ([]int, error) {
	if len(heads) != n {
		return nil, fmt.Errorf("%d heads for %d words", len(heads), n)
	}
	parts, roots := make([]int, n), 0
	for i, head := range heads {
		switch {
		case head < 0 || head > n:
			return nil, fmt.Errorf("word %d has head %d, but there are %d words", i+1, head, n)
		case head == i+1:
			return nil, fmt.Errorf("word %d is its own head", head)
		case head == 0:
			roots++
		}
		parts[i] = head*(n+1) + i + 1
	}
	firstSeenFrom := make([]int, n+1)
	for word := 1; word <= n; word++ {
		at := word
		for ; at != 0 && firstSeenFrom[at] == 0; at = heads[at-1] {
			firstSeenFrom[at] = word
		}
		if firstSeenFrom[at] == word {
			return nil, fmt.Errorf("word %d is on a cycle", at)
		}
	}
	if roots > 1 && !manyRoots {
		return nil, fmt.Errorf("%d words hang from the root; want one", roots)
	}
	return parts, nil
}

// ProjectiveParts is [Parts] for trees in which no arcs cross, the root's included.
func ProjectiveParts(n int, heads []int, manyRoots bool) ([]int, error) {
	parts, err := Parts(n, heads, manyRoots)
	if err != nil {
		return nil, err
	}
	for i, head := range heads {
		left, right := min(head, i+1), max(head, i+1)
		for word := left + 1; word < right; word++ {
			if other := heads[word-1]; other < left || other > right {
				return nil, fmt.Errorf("not projective: arc %d→%d crosses arc %d→%d", other, word, head, i+1)
			}
		}
	}
	return parts, nil
}

// Impose forbids the other heads of an arc's dependent. It reports false for an arc into the root.
func Impose(n int, scores []float64, part int) bool {
	dependent := part % (n + 1)
	if dependent == 0 {
		return false
	}
	for arc := dependent; arc < Size(n); arc += n + 1 {
		if arc != part {
			scores[arc] = math.Inf(-1)
		}
	}
	return true
}

// Incoming copies the scores of the arcs into a word to row, by head, with -Inf for its own.
func Incoming(row, scores []float64, dependent int) {
	for head := range row {
		row[head] = scores[head*len(row)+dependent]
	}
	row[dependent] = math.Inf(-1)
}
