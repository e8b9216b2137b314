package view

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/result"
)

// Tree draws a constituency tree, with the probabilities of its phrases if it has them.
// Given a gold tree, it marks with ✗ the phrases that gold lacks, and lists those that only gold has.
func Tree(parse result.WithPhrases) View {
	p := parse.Constituents()
	var ours, gold forest
	root, err := ours.add(p.Tree)
	if err != nil {
		return failf("view.Tree: %w", err)
	}
	if p.Gold != nil {
		if _, err := gold.add(p.Gold); err != nil {
			return failf("view.Tree: in Gold, %w", err)
		}
		if len(gold.words) != len(ours.words) {
			return failf("view.Tree: Tree has %d words and Gold has %d", len(ours.words), len(gold.words))
		}
	}
	for _, n := range ours.phrases {
		if i := slices.IndexFunc(p.Spans, func(s result.ProbableSpan) bool { return s.Span == n.span }); i >= 0 {
			n.text += " " + probability(p.Spans[i].Probability)
		}
	}
	if p.Gold == nil {
		return root.picture("")
	}
	wrong, missed := markUnshared(ours, gold)
	var caption []string
	if len(wrong) > 0 {
		caption = append(caption, "✗ marks a phrase that the gold tree lacks.")
	}
	if len(missed) > 0 {
		caption = append(caption, "Only gold has "+ours.list(missed)+".")
	}
	if caption == nil {
		caption = append(caption, allAgree)
	}
	return Stack(root.picture(""), note(strings.Join(caption, " ")))
}

const allAgree = "All phrases agree with gold."

// treeAgainstGold draws both trees under their names, and marks in each the phrases that the other lacks.
func treeAgainstGold(predictedTree, goldTree *corpus.Tree) View {
	var ours, gold forest
	predictedRoot, err := ours.add(predictedTree)
	if err != nil {
		return failf("in the predicted tree, %w", err)
	}
	goldRoot, err := gold.add(goldTree)
	if err != nil {
		return failf("in the gold tree, %w", err)
	}
	if len(gold.words) != len(ours.words) {
		return failf("the predicted tree has %d words and the gold tree has %d", len(ours.words), len(gold.words))
	}
	wrong, missed := markUnshared(ours, gold)
	var caption []string
	if len(wrong) > 0 {
		caption = append(caption, "Only the prediction has "+ours.list(wrong)+".")
	}
	if len(missed) > 0 {
		caption = append(caption, "Only gold has "+ours.list(missed)+".")
	}
	if caption == nil {
		return Stack(predictedRoot.picture("Predicted"), note(allAgree))
	}
	both := Beside(predictedRoot.picture("Predicted: ✗ marks a wrong phrase"), goldRoot.picture("Gold: ✗ marks a missed phrase"))
	return Stack(both, note(strings.Join(caption, " ")))
}

// markUnshared marks the phrases that only one of two trees has, and lists them.
func markUnshared(ours, gold forest) (wrong, missed []*node) {
	missed = slices.Clone(gold.phrases)
	for _, n := range ours.phrases {
		if i := slices.IndexFunc(missed, func(g *node) bool { return g.span == n.span }); i >= 0 {
			missed = slices.Delete(missed, i, i+1)
		} else {
			wrong = append(wrong, n)
		}
	}
	for _, n := range slices.Concat(wrong, missed) {
		n.text = "✗ " + n.text
		n.wrong = true
	}
	return wrong, missed
}

// list writes phrases in brackets, with their words.
func (f forest) list(phrases []*node) string {
	return distinct(phrases, ", ", func(n *node) string {
		return "[" + n.span.Label + " " + strings.Join(f.words[n.span.Start:n.span.End], " ") + "]"
	})
}

// picture draws the tree whose root is n.
func (n *node) picture(title string) View {
	var c canvas
	n.measure()
	floor := 16 + treeRise*float64(n.height)
	n.draw(&c, 4, floor)
	return c.view(title, "Tree: "+n.String(), n.width+8, floor+36)
}

// A node is a phrase, or a tag over a word, as it is drawn.
type node struct {
	span       corpus.Span
	text, word string
	wrong      bool
	children   []*node
	height     int // above the tags
	width      float64
}

// A forest collects the words and the phrases of a tree.
type forest struct {
	words   []string
	phrases []*node
}

func (f *forest) add(tree *corpus.Tree) (*node, error) {
	if tree == nil {
		return nil, errors.New("a tree is nil")
	}
	n := &node{span: corpus.Span{Start: len(f.words), Label: tree.Label}, text: tree.Label, word: tree.Word}
	for _, subtree := range tree.Children {
		child, err := f.add(subtree)
		if err != nil {
			return nil, err
		}
		n.children, n.height = append(n.children, child), max(n.height, child.height+1)
	}
	if n.children == nil {
		f.words = append(f.words, tree.Word)
	} else {
		f.phrases = append(f.phrases, n)
	}
	n.span.End = len(f.words)
	return n, nil
}

const treeRise = 40.0

var (
	phraseFont   = font{size: 12.5, bold: true}
	treeWordFont = font{size: 15}
)

func (n *node) measure() {
	for _, child := range n.children {
		child.measure()
		n.width += child.width
	}
	n.width = max(n.width, phraseFont.width(n.text)+20, treeWordFont.width(n.word)+14)
}

// draw sets n in the room that starts at left, with tags at the height floor. It returns the middle of its label.
func (n *node) draw(c *canvas, left, floor float64) (x, y float64) {
	y = floor - treeRise*float64(n.height)
	if n.children == nil {
		x = left + n.width/2
		c.text(x, y, n.text, font{size: 12, colour: muted})
		c.text(x, y+20, n.word, treeWordFont)
		return x, y
	}
	spare := n.width
	for _, child := range n.children {
		spare -= child.width
	}
	branch, bar := pen{colour: muted, width: 1.2}, y+treeRise/2
	var xs []float64
	at := left + spare/2
	for _, child := range n.children {
		childX, childY := child.draw(c, at, floor)
		c.line(branch, childX, bar, childX, childY-11)
		xs, at = append(xs, childX), at+child.width
	}
	first, last, width := xs[0], xs[len(xs)-1], phraseFont.width(n.text)+12
	x = max(left+width/2, min((first+last)/2, left+n.width-width/2))
	c.line(branch, min(first, x), bar, max(last, x), bar)
	c.line(branch, x, y, x, bar)
	if n.wrong {
		c.tile(boxAround(x, y, width, 22), orange, 0.35, pen{orange, 1.2, "4 2"})
	} else {
		c.tile(boxAround(x, y, width, 22), blue, 0.3, pen{})
	}
	c.text(x, y, n.text, phraseFont)
	return x, y
}

func (n *node) String() string {
	parts := []string{n.word}
	if n.children != nil {
		parts = nil
	}
	for _, child := range n.children {
		parts = append(parts, child.String())
	}
	return fmt.Sprintf("(%s %s)", n.text, strings.Join(parts, " "))
}
