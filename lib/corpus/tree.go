package corpus

import (
	"cmp"
	"strings"
)

const topLabel = "TOP"

var (
	escaper   = strings.NewReplacer("(", "-LRB-", ")", "-RRB-", " ", "_", "\t", "_", "\n", "_", "\r", "_")
	unescaper = strings.NewReplacer(
		"-LRB-", "(", "-RRB-", ")", "-LCB-", "{", "-RCB-", "}", "-LSB-", "[", "-RSB-", "]", `\/`, "/", `\*`, "*", // Penn
		`\(`, "(", `\)`, ")", "<paren>", "(", "<$paren>", ")", "<$$paren>", ")", "-Fpa-", "(", "-Fpt-", ")",
	)
)

// Leaves returns the part-of-speech nodes of t, from left to right.
func (t *Tree) Leaves() []*Tree { return t.appendLeaves(nil) }

func (t *Tree) appendLeaves(leaves []*Tree) []*Tree {
	if len(t.Children) == 0 {
		return append(leaves, t)
	}
	for _, child := range t.Children {
		leaves = child.appendLeaves(leaves)
	}
	return leaves
}

// String is the tree on one line, as in (TOP (NP (DT the) (NN owl))). In words and labels, round brackets
// are written -LRB- and -RRB-, and white space as an underscore.
func (t *Tree) String() string {
	if t == nil {
		return "(())"
	}
	var line strings.Builder
	t.write(&line, func(leaf *Tree) string { return leaf.Word })
	return line.String()
}

// write takes the word of each leaf, from left to right, from word.
func (t *Tree) write(line *strings.Builder, word func(leaf *Tree) string) {
	line.WriteString("(" + escaper.Replace(cmp.Or(t.Label, "_")))
	if len(t.Children) == 0 {
		line.WriteString(" " + escaper.Replace(cmp.Or(word(t), "_")))
	}
	for _, child := range t.Children {
		line.WriteByte(' ')
		child.write(line, word)
	}
	line.WriteByte(')')
}

// over is String with other words at the leaves.
func (t *Tree) over(words []string) string {
	var line strings.Builder
	next := 0
	t.write(&line, func(*Tree) string {
		next++
		return words[next-1]
	})
	return line.String()
}

func isRootLabel(label string) bool {
	label = strings.ToUpper(label)
	return label == "" || label == topLabel || label == "ROOT" || label == "VROOT" || label == "S1"
}

// bareLabel cuts the function tags and indices from a phrase's label. It leaves one such as -LRB- whole.
func bareLabel(label string) string {
	if i := strings.IndexAny(label, "-=;"); i > 0 {
		return label[:i]
	}
	return label
}
