package charts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
)

// Labels number the labels of spans. Label 0 is empty, and marks a span that is no phrase. Phrases over the same words
// share one label, such as "S+VP".
type Labels []string

// LabelsOf collects the labels of a treebank.
func LabelsOf(sentences []corpus.Sentence) Labels {
	labels := Labels{""}
	for _, s := range sentences {
		for _, span := range binarise(s.Tree, 0) {
			if !slices.Contains(labels, span.Label) {
				labels = append(labels, span.Label)
			}
		}
	}
	return labels
}

// Spans gives the 2n-1 spans of a tree. A phrase with more than two children branches to the right, through spans with
// the empty label, which also stands for a label that is not in the list.
func (l Labels) Spans(tree *corpus.Tree) (spans []Span) {
	for _, span := range binarise(tree, 0) {
		spans = append(spans, Span{Start: span.Start, End: span.End, Label: max(0, slices.Index(l, span.Label))})
	}
	return spans
}

// binarise lists spans with the widest first.
func binarise(t *corpus.Tree, start int) []corpus.Span {
	switch len(t.Children) {
	case 0:
		return []corpus.Span{{Start: start, End: start + 1}}
	case 1:
		spans := binarise(t.Children[0], start)
		spans[0].Label = strings.Trim(t.Label+"+"+spans[0].Label, "+")
		return spans
	}
	left := binarise(t.Children[0], start)
	right := binarise(&corpus.Tree{Children: t.Children[1:]}, left[0].End)
	return slices.Concat([]corpus.Span{{Start: start, End: right[0].End, Label: t.Label}}, left, right)
}

// Tree undoes [Labels.Spans]. The spans may come in any order, and leaves are the words under their parts of speech.
func (l Labels) Tree(spans []Span, leaves []*corpus.Tree) *corpus.Tree {
	spans = slices.SortedFunc(slices.Values(spans), func(a, b Span) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	var next func() []*corpus.Tree
	next = func() (nodes []*corpus.Tree) {
		span := spans[0]
		if spans = spans[1:]; span.End == span.Start+1 {
			nodes = []*corpus.Tree{leaves[span.Start]}
		} else {
			nodes = slices.Concat(next(), next())
		}
		for _, label := range slices.Backward(strings.FieldsFunc(l[span.Label], func(r rune) bool { return r == '+' })) {
			nodes = []*corpus.Tree{{Label: label, Children: nodes}}
		}
		return nodes
	}
	nodes := next()
	if len(nodes) == 1 && len(nodes[0].Children) > 0 {
		return nodes[0]
	}
	return &corpus.Tree{Label: "TOP", Children: nodes}
}
