package transition

import (
	"fmt"
	"slices"
)

// CheckProjective returns nil if the heads, as in corpus.Sentence, are a projective tree with one
// root, and otherwise [ErrNotTree] or [ErrNonProjective]. An arc is projective when its head
// dominates every word between its ends, so an arc over the root word is not.
// It costs the sum of the arcs' lengths.
func CheckProjective(heads []int) error {
	d, err := dominanceOf(heads)
	if err != nil {
		return err
	}
	if word := d.shortestNonProjective(heads); word != 0 {
		return fmt.Errorf("%w: the arc from word %d to word %d", ErrNonProjective, heads[word-1], word)
	}
	return nil
}

// Lift returns a projective copy of a tree, and the number of words whose head it changed.
// It moves the shortest non-projective arc up to its head's head until none is left (Nivre and
// Nilsson, 2005); the root stays the same. Heads that are no tree are [ErrNotTree].
//
// Lift training trees only: scores must be taken against the trees as they were annotated.
func Lift(heads []int) (projective []int, moved int, err error) {
	projective = slices.Clone(heads)
	for {
		d, err := dominanceOf(projective)
		if err != nil {
			return nil, 0, err
		}
		word := d.shortestNonProjective(projective)
		if word == 0 {
			return projective, moved, nil
		}
		head := projective[word-1]
		if head == heads[word-1] {
			moved++
		}
		projective[word-1] = projective[head-1]
	}
}

// dominance numbers a tree depth first: h dominates w when enter[h] ≤ enter[w] < leave[h].
type dominance struct{ enter, leave []int }

func dominanceOf(heads []int) (dominance, error) {
	n, roots := len(heads), 0
	child, sibling := make([]int, n+1), make([]int, n+1) // lists that end in 0
	for i, head := range heads {
		if head < 0 || head > n {
			return dominance{}, fmt.Errorf("%w: word %d of %d has head %d", ErrNotTree, i+1, n, head)
		}
		if head == 0 {
			roots++
		}
		sibling[i+1], child[head] = child[head], i+1
	}
	if n > 0 && roots != 1 {
		return dominance{}, fmt.Errorf("%w: it has %d roots", ErrNotTree, roots)
	}
	d, clock := dominance{make([]int, n+1), make([]int, n+1)}, 1
	var visit func(word int)
	visit = func(word int) {
		d.enter[word] = clock
		clock++
		for c := child[word]; c != 0; c = sibling[c] {
			visit(c)
		}
		d.leave[word] = clock
	}
	visit(0)
	if word := slices.Index(d.enter, 0); word >= 0 {
		return dominance{}, fmt.Errorf("%w: the heads of word %d lead into a cycle", ErrNotTree, word)
	}
	return d, nil
}

// shortestNonProjective returns that arc's dependent, the leftmost among equals, or 0 if none.
func (d dominance) shortestNonProjective(heads []int) int {
	found, shortest := 0, len(heads)+1
	for i, head := range heads {
		from, to := min(head, i+1), max(head, i+1)
		for between := from + 1; between < to && to-from < shortest; between++ {
			if at := d.enter[between]; at < d.enter[head] || at >= d.leave[head] {
				found, shortest = i+1, to-from
			}
		}
	}
	return found
}
