package grammar

import (
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/task"
)

// A symbol of a grammar is a phrase's label, or starts with one of these marks. Whatever it remembers follows it.
const (
	partMark  = "\x01"   // the first few children of the phrase whose label follows
	tagMark   = "\x02"   // a word that is no phrase, with the tag that follows
	remembers = "\n"     // before each thing that a symbol remembers
	glue      = partMark // a row of phrases that no rule joins
)

// An annotation is what the symbols of a grammar remember (Klein and Manning 2003, "Accurate unlexicalized parsing").
type annotation struct {
	siblings int
	parents  bool
}

// binarise gives the 2n-1 nodes of a binary tree, in preorder. Children are joined from the left:
//
//	NP → DT JJ NN  becomes  NP → @NP NN  and  @NP → DT JJ.
func (a annotation) binarise(phrases []corpus.Span, tags []string) []corpus.Span {
	var nodes []corpus.Span
	var add func(phrase corpus.Span, parent string)
	add = func(phrase corpus.Span, parent string) {
		var above string
		if a.parents {
			above = remembers + parent
		}
		own := strings.TrimPrefix(phrase.Label[strings.LastIndex(phrase.Label, task.ChainLink)+1:], partMark)
		nodes = append(nodes, corpus.Span{Start: phrase.Start, End: phrase.End, Label: phrase.Label + above})
		var children []string
		for word := phrase.Start; word < phrase.End && phrase.End-phrase.Start > 1; {
			child := corpus.Span{Start: word, End: word + 1, Label: tagMark + tags[word]}
			if len(phrases) > 0 && phrases[0].Start == word {
				child = phrases[0]
				phrases = phrases[1:]
				add(child, own)
			} else {
				nodes = append(nodes, child)
			}
			children = append(children, remembers+task.UnaryChain(child.Label)[0])
			word = child.End
			if len(children) > 1 && word < phrase.End {
				last := strings.Join(children[max(len(children)-a.siblings, 0):], "")
				nodes = append(nodes, corpus.Span{Start: phrase.Start, End: word, Label: partMark + own + above + last})
			}
		}
	}
	root := corpus.Span{End: len(tags), Label: partMark + task.RootLabel}
	switch {
	case len(phrases) > 0 && phrases[0].Start == 0 && phrases[0].End == root.End:
		root = phrases[0]
		phrases = phrases[1:]
	case len(tags) == 1:
		return []corpus.Span{{End: 1, Label: tagMark + tags[0]}}
	}
	add(root, task.RootLabel)
	slices.SortFunc(nodes, task.Preorder)
	return nodes
}

// bare is a symbol without what it remembers.
func bare(symbol string) string {
	symbol, _, _ = strings.Cut(symbol, remembers)
	return symbol
}

// labelOf is the label of the phrase that a symbol stands for, or "" if it stands for none.
func labelOf(symbol string) string {
	if strings.HasPrefix(symbol, partMark) || strings.HasPrefix(symbol, tagMark) {
		return ""
	}
	return bare(symbol)
}

// unbinarise undoes binarise.
func unbinarise(nodes []corpus.Span) []corpus.Span {
	phrases := []corpus.Span{}
	for _, node := range nodes {
		node.Label = labelOf(node.Label)
		if node.Label != "" {
			phrases = append(phrases, node)
		}
	}
	return phrases
}

// readable writes a label or a symbol for people, as in S+VP, @NP and NP^S.
var readable = strings.NewReplacer(task.ChainLink, "+", partMark, "@", tagMark, "", remembers, "^").Replace
