package task

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
)

// To a parser a tree is its phrases: labelled spans in preorder, without the root and the tags.
// A unary chain is one phrase, whose label lists the chain's from the top down.
const (
	RootLabel = "TOP"
	ChainLink = "\t" // stands between the labels of a unary chain; no reader gives a label that holds one
)

// Phrases lists the phrases of a tree. It is never nil.
func Phrases(tree *corpus.Tree) []corpus.Span {
	phrases := []corpus.Span{}
	word := 0
	var walk func(t *corpus.Tree)
	walk = func(t *corpus.Tree) {
		if len(t.Children) == 0 {
			word++
			return
		}
		labels := []string{t.Label}
		for len(t.Children) == 1 && len(t.Children[0].Children) > 0 {
			t = t.Children[0]
			labels = append(labels, t.Label)
		}
		own := len(phrases)
		phrases = append(phrases, corpus.Span{Start: word, Label: strings.Join(labels, ChainLink)})
		for _, child := range t.Children {
			walk(child)
		}
		phrases[own].End = word
	}
	if tree.Label != RootLabel {
		tree = &corpus.Tree{Children: []*corpus.Tree{tree}}
	}
	for _, child := range tree.Children {
		walk(child)
	}
	return phrases
}

// TreeOf undoes Phrases, over a sentence's words and tags.
func TreeOf(phrases []corpus.Span, s *corpus.Sentence) *corpus.Tree {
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
			for _, label := range slices.Backward(UnaryChain(phrase.Label)) {
				below = []*corpus.Tree{{Label: label, Children: below}}
			}
			children = append(children, below...)
		}
		return children
	}
	return &corpus.Tree{Label: RootLabel, Children: childrenUpTo(len(s.Words))}
}

// UnaryChain lists the labels of a phrase, from the top down.
func UnaryChain(label string) []string { return strings.Split(label, ChainLink) }

// Preorder orders spans as a walk from the top down and from left to right meets them.
func Preorder(a, b corpus.Span) int {
	return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End))
}
