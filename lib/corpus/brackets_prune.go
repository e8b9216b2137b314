package corpus

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

var (
	coindex     = regexp.MustCompile(`(.)(?:[-=]\d+)+$`)
	backslashes = strings.NewReplacer(`\(`, "(", `\)`, ")")
)

// A pruner turns the brackets of one tree into a Tree of words and bare labels.
type pruner struct {
	dialect
	src *source

	spellings       []string // the words as the file escapes them
	traces, remarks int      // how many nodes of each kind were removed
}

// isWrapper knows the outer bracket that is not a phrase.
func isWrapper(n *bracket) bool { return n.atoms == nil && isRootLabel(n.label) }

// outerLabel is the value of [Markup.Outer] for a tree.
func outerLabel(n *bracket) string {
	switch {
	case !isWrapper(n) || n.label == topLabel:
		return ""
	case n.label == "":
		return "()"
	}
	return n.label
}

// tree returns the tree under TOP, or nil if it has no word.
func (p *pruner) tree(outer *bracket) (*Tree, error) {
	top := []*bracket{outer}
	for len(top) == 1 && isWrapper(top[0]) {
		top = top[0].children
	}
	children, err := p.nodes(top)
	if children == nil {
		return nil, err
	}
	return &Tree{Label: topLabel, Children: children}, nil
}

func (p *pruner) nodes(brackets []*bracket) ([]*Tree, error) {
	var kept []*Tree
	for _, n := range brackets {
		node, err := p.node(n)
		if err != nil {
			return nil, err
		}
		if node != nil {
			kept = append(kept, node)
		}
	}
	return kept, nil
}

// node returns nil for a bracket that covers no word.
func (p *pruner) node(n *bracket) (*Tree, error) {
	if p.small && n.label == strings.ToLower(n.label) {
		n.label = strings.ToUpper(n.label)
	}
	switch {
	case p.isRemark(n):
		p.remarks++
		return nil, nil
	case n.atoms != nil:
		return p.leaf(n)
	case n.children == nil && n.label != "" && !p.annotated:
		return nil, p.src.errorAt(n.line, fmt.Errorf("(%.40s) needs both a tag and a word; a bracket as a word is written -LRB- or -RRB-", n.label))
	case n.children != nil && (n.label == "" || n.label == topLabel || n.label == "ROOT"):
		return nil, p.src.errorAt(n.line, errors.New("a new tree, or a phrase without a label, starts inside another: is a closing bracket missing above?"))
	}
	children, err := p.nodes(n.children)
	if children == nil {
		return nil, err
	}
	return &Tree{Label: bareLabel(n.label), Children: children}, nil
}

func (p *pruner) leaf(n *bracket) (*Tree, error) {
	spelling, ok := p.spelling(n)
	switch {
	case !ok || n.label == "":
		return nil, p.src.errorAt(n.line, fmt.Errorf("under %.20q, the word %.40q is beside another word or a phrase: give each word its own tag, as in (NN owl)",
			n.label, n.atoms[len(n.atoms)-1]))
	case p.isEmpty(n):
		p.traces++
		return nil, nil
	}
	tag := n.label
	if p.historical {
		tag = coindex.ReplaceAllString(tag, "$1")
	}
	p.spellings = append(p.spellings, backslashes.Replace(spelling))
	return &Tree{Label: tag, Word: unescaper.Replace(spelling)}, nil
}
