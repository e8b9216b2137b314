package structuretest

import (
	"iter"
	"slices"
)

// Sequences yields every list of the given length whose entries are 0..values-1.
func Sequences(length, values int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		if length > 0 && values <= 0 {
			return
		}
		for sequence := make([]int, length); yield(slices.Clone(sequence)); {
			i := length - 1
			for ; i >= 0 && sequence[i] == values-1; i-- {
				sequence[i] = 0
			}
			if i < 0 {
				return
			}
			sequence[i]++
		}
	}
}

// Trees lists every dependency tree over words 1..length, as the head of each word, 0 for the root.
// It tries every list of heads, and keeps those that fit the definition.
func Trees(length int, manyRoots, projective bool) [][]int {
	var trees [][]int
	for heads := range Sequences(length, length+1) {
		descends := func(word, ancestor int) bool {
			for steps := 0; word != ancestor && word != 0 && steps < length; steps++ {
				word = heads[word-1]
			}
			return word == ancestor
		}
		legal, roots := true, 0
		for i, head := range heads {
			legal = legal && descends(i+1, 0)
			for between := min(head, i+1) + 1; projective && between < max(head, i+1); between++ {
				legal = legal && descends(between, head)
			}
			if head == 0 {
				roots++
			}
		}
		if legal && (manyRoots || roots <= 1) {
			trees = append(trees, heads)
		}
	}
	return trees
}

// Bracketings lists every binary tree over a sentence, as half-open [start, end] pairs in preorder.
func Bracketings(length int) [][][2]int {
	if length == 0 {
		return [][][2]int{nil}
	}
	return bracketings(0, length)
}

func bracketings(start, end int) (trees [][][2]int) {
	top := [][2]int{{start, end}}
	if end == start+1 {
		return [][][2]int{top}
	}
	for split := start + 1; split < end; split++ {
		for _, left := range bracketings(start, split) {
			for _, right := range bracketings(split, end) {
				trees = append(trees, slices.Concat(top, left, right))
			}
		}
	}
	return trees
}
