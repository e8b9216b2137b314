package metric

import (
	"fmt"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
)

// A bracketing is a tree without its punctuation: the words that are left, and the phrases over them.
type bracketing struct {
	leaves  []*corpus.Tree
	phrases []corpus.Span
}

// bracketsOf lists the phrases of a tree, but for TOP and those that cover only deleted words. deleted is asked about
// each leaf and its position. PRT is counted as ADVP.
func bracketsOf(tree *corpus.Tree, deleted func(position int, leaf *corpus.Tree) bool) bracketing {
	var b bracketing
	position := 0
	var walk func(*corpus.Tree)
	walk = func(t *corpus.Tree) {
		start := len(b.leaves)
		if len(t.Children) == 0 {
			if position++; !deleted(position-1, t) {
				b.leaves = append(b.leaves, t)
			}
			return
		}
		for _, child := range t.Children {
			walk(child)
		}
		if t.Label == "PRT" {
			b.add(start, "ADVP")
		} else if t.Label != "TOP" {
			b.add(start, t.Label)
		}
	}
	if tree != nil {
		walk(tree)
	}
	return b
}

// add adds a phrase from start to the last word so far.
func (b *bracketing) add(start int, label string) {
	if start < len(b.leaves) {
		b.phrases = append(b.phrases, corpus.Span{Start: start, End: len(b.leaves), Label: label})
	}
}

// byGoldTags deletes from both trees the words that have a punctuation tag in the gold.
func byGoldTags(gold, predicted *corpus.Tree, punctuation []string) (want, got bracketing) {
	if gold == nil {
		return want, got
	}
	leaves := gold.Leaves()
	deleted := func(i int, _ *corpus.Tree) bool { return slices.Contains(punctuation, leaves[i].Label) }
	return bracketsOf(gold, deleted), bracketsOf(predicted, deleted)
}

// matchPhrases compares two multisets: a phrase that the gold has once is right only once.
func matchPhrases(gold, predicted []corpus.Span) Counts {
	counts, left := Counts{Gold: len(gold), Predicted: len(predicted)}, map[corpus.Span]int{}
	for _, phrase := range gold {
		left[phrase]++
	}
	for _, phrase := range predicted {
		if left[phrase]--; left[phrase] >= 0 {
			counts.Correct++
		}
	}
	return counts
}

// A treeStatus is EVALB's code for what became of a sentence.
type treeStatus int

const (
	scored     treeStatus = iota
	mismatched            // the trees have different words
	unparsed              // the prediction has none
)

// A treeResult is one row of EVALB's report.
type treeResult struct {
	Counts
	status                     treeStatus
	cause                      string // why it is not scored
	length                     int    // with punctuation
	crossing, words, tagsRight int
}

// evalb scores one sentence as EVALB does, after each tree has lost its own punctuation.
func evalb(want, got bracketing) treeResult {
	if len(got.leaves) == 0 {
		return treeResult{status: unparsed, cause: "the prediction has no words but punctuation"}
	}
	if len(want.leaves) != len(got.leaves) {
		return treeResult{status: mismatched, cause: fmt.Sprintf("without punctuation the gold has %d words and the prediction %d", len(want.leaves), len(got.leaves))}
	}
	for i, leaf := range want.leaves {
		if other := got.leaves[i].Word; other != leaf.Word {
			return treeResult{status: mismatched, cause: fmt.Sprintf("the prediction has %q where the gold has %q", other, leaf.Word)}
		}
	}
	return scoreTree(want, got)
}

func scoreTree(want, got bracketing) treeResult {
	r := treeResult{Counts: matchPhrases(want.phrases, got.phrases), words: len(want.leaves)}
	for i, leaf := range got.leaves {
		if leaf.Label == want.leaves[i].Label {
			r.tagsRight++
		}
	}
	for _, p := range got.phrases {
		if slices.ContainsFunc(want.phrases, func(g corpus.Span) bool {
			return g.Start < p.Start && p.Start < g.End && g.End < p.End || p.Start < g.Start && g.Start < p.End && p.End < g.End
		}) {
			r.crossing++
		}
	}
	return r
}
