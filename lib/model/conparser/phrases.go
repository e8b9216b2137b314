package conparser

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
)

// Inside this package a tree is its phrases: labelled spans in preorder, without the root and the tags.
// A unary chain is one phrase, whose label lists the chain's from the top down.

const (
	rootLabel = "TOP"
	chainLink = "\t" // no reader gives a label that holds one
)

// phrasesOf lists the phrases of a tree. It is never nil.
func phrasesOf(tree *corpus.Tree) []corpus.Span {
	phrases, word := []corpus.Span{}, 0
	var walk func(t *corpus.Tree)
	walk = func(t *corpus.Tree) {
		if len(t.Children) == 0 {
			word++
			return
		}
		label, at := t.Label, len(phrases)
		for len(t.Children) == 1 && len(t.Children[0].Children) > 0 {
			t = t.Children[0]
			label += chainLink + t.Label
		}
		phrases = append(phrases, corpus.Span{Start: word, Label: label})
		for _, child := range t.Children {
			walk(child)
		}
		phrases[at].End = word
	}
	if tree.Label != rootLabel {
		tree = &corpus.Tree{Children: []*corpus.Tree{tree}}
	}
	for _, child := range tree.Children {
		walk(child)
	}
	return phrases
}

// treeOf undoes phrasesOf, over a sentence's words and tags.
func treeOf(phrases []corpus.Span, s *corpus.Sentence) *corpus.Tree {
	word := 0
	var childrenUpTo func(end int) []*corpus.Tree
	childrenUpTo = func(end int) (children []*corpus.Tree) {
		for word < end {
			if len(phrases) == 0 || phrases[0].Start > word {
				children = append(children, &corpus.Tree{Label: s.POS[word], Word: s.Words[word]})
				word++
				continue
			}
			phrase := phrases[0]
			phrases = phrases[1:]
			below := childrenUpTo(phrase.End)
			for _, label := range slices.Backward(chain(phrase.Label)) {
				below = []*corpus.Tree{{Label: label, Children: below}}
			}
			children = append(children, below...)
		}
		return children
	}
	return &corpus.Tree{Label: rootLabel, Children: childrenUpTo(len(s.Words))}
}

// chain lists the labels of a unary chain, from the top down.
func chain(label string) []string { return strings.Split(label, chainLink) }

// topOf is the first label of a unary chain.
func topOf(label string) string {
	top, _, _ := strings.Cut(label, chainLink)
	return top
}

func preorder(a, b corpus.Span) int {
	return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End))
}
