package corpus

import (
	"errors"
	"fmt"
	"strings"
)

// parseBits builds a tree from CoNLL's parse bits, such as "(S(NP*" and "*)", where the star is the word under its tag.
// On a fault it says at which word.
func parseBits(bits, words, tags []string) (root *Tree, word int, err error) {
	var open []*Tree
	add := func(node *Tree) {
		if len(open) == 0 {
			root = node
		} else {
			parent := open[len(open)-1]
			parent.Children = append(parent.Children, node)
		}
	}
	for i, bit := range bits {
		opens, closes, _ := strings.Cut(bit, "*")
		if !isRoleCell(bit) || strings.Trim(closes, ")") != "" {
			return nil, i, fmt.Errorf("%q is not a parse bit such as (NP* or *)", bit)
		}
		if i > 0 && len(open) == 0 {
			return nil, i, errors.New("the tree is closed before the sentence ends")
		}
		for _, label := range strings.Split(opens, "(")[1:] {
			node := &Tree{Label: bareLabel(label)}
			add(node)
			open = append(open, node)
		}
		if len(open) > maxTreeDepth {
			return nil, i, fmt.Errorf("the tree is deeper than the limit of %d", maxTreeDepth)
		}
		if len(closes) > len(open) {
			return nil, i, fmt.Errorf("%q closes more phrases than are open", bit)
		}
		add(&Tree{Label: tags[i], Word: words[i]})
		open = open[:len(open)-len(closes)]
	}
	if len(open) > 0 {
		return nil, len(bits) - 1, fmt.Errorf("the phrase %s is never closed", open[len(open)-1].Label)
	}
	if root.Children == nil || !isRootLabel(root.Label) {
		root = &Tree{Children: []*Tree{root}}
	}
	root.Label = topLabel
	return root, 0, nil
}

// bits is the inverse of parseBits.
func (t *Tree) bits() []string {
	if len(t.Children) == 0 {
		return []string{"*"}
	}
	var bits []string
	for _, child := range t.Children {
		bits = append(bits, child.bits()...)
	}
	bits[0] = "(" + t.Label + bits[0]
	bits[len(bits)-1] += ")"
	return bits
}
