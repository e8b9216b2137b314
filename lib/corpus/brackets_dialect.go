package corpus

import (
	"regexp"
	"slices"
	"strings"
)

var (
	treeStart   = regexp.MustCompile(`^\(\s*[^\s()]*\s*\(`)
	leafText    = regexp.MustCompile(`\(\s*([^\s()]+)\s+([^\s()]+)(?:\s+([^\s()]+))?\s*\)`)
	outerRemark = regexp.MustCompile(`^\(\s*(?:ROOT)?\s*\((?:CODE\s|(?s:.*)\(ID\s)`)
	bareTrace   = regexp.MustCompile(`^\*(?:pro|con|exp|arb|T|ICH)\*`)
)

// A dialect is the habits of one treebank's files.
type dialect struct {
	historical  bool // the Penn historical corpora: ID and CODE nodes, and empty elements such as (NP *pro*) without -NONE-
	lemmaSuffix bool // IcePaHC: (N-N hestur-hestur)
	lemmaAtom   bool // CESS and AnCora: (vmip3s0 juega jugar), and the empty element *0*
	annotated   bool // Greynir: a META node, (no_ft Styrkir (lemma styrkur)), and \( for a bracket
	small       bool // Penn or universal tags in small letters
}

// opensTree knows the first line of a file of trees.
func opensTree(line string) bool { return strings.HasPrefix(line, "(") }

// treeLines returns the trimmed lines that are neither blank, nor markup, nor a title above the first tree.
func treeLines(lines []string) []string {
	var kept []string
	for _, line := range lines[titleAbove(lines, opensTree):] {
		if line = trim(line); line != "" && !markupLine.MatchString(line) {
			kept = append(kept, line)
		}
	}
	return kept
}

// holdsTrees reports whether the first lines of a file are bracketed trees.
func holdsTrees(lines []string) bool {
	lines = treeLines(lines)
	if 2*count(lines, func(line string) bool { return line[0] == '(' || line[0] == ')' }) <= len(lines) {
		return false
	}
	return treeStart.MatchString(strings.Join(lines[:min(3, len(lines))], " ")) &&
		slices.ContainsFunc(lines, func(line string) bool { return leafText.MatchString(line) || line == "(())" })
}

// dialectOf weighs the first lines of a file.
func dialectOf(lines []string) dialect {
	const enough = 1 << 13 // bytes
	var sample strings.Builder
	for _, line := range treeLines(lines) {
		if sample.WriteString(line[:min(len(line), enough)] + "\n"); sample.Len() > enough {
			break
		}
	}
	text := sample.String()
	leaves := leafText.FindAllStringSubmatch(text, -1)
	having := func(is func(tag, word, lemma string) bool) int {
		return count(leaves, func(leaf []string) bool { return is(leaf[1], leaf[2], leaf[3]) })
	}
	var d dialect
	d.historical = outerRemark.MatchString(text) ||
		having(func(tag, word, _ string) bool {
			return !strings.EqualFold(tag, "-NONE-") && bareTrace.MatchString(word)
		}) > 0
	d.annotated = having(func(tag, _, _ string) bool { return tag == "lemma" || tag == "ID-CORPUS" }) > 0
	d.lemmaSuffix = d.historical && (having(func(_, word, _ string) bool { return word == ".-." || word == ",-," }) > 0 ||
		3*having(func(tag, word, _ string) bool { return tag != "ID" && tag != "CODE" && strings.Contains(word, "-") }) > 2*len(leaves))
	d.lemmaAtom = !d.annotated && having(func(_, word, lemma string) bool { return strings.EqualFold(word, lemma) }) > 0 &&
		2*having(func(_, _, lemma string) bool { return lemma != "" }) > len(leaves)
	d.small = 2*having(func(tag, _, _ string) bool { return tag == strings.ToLower(tag) && isPOSInAnyCase(tag) }) > len(leaves)
	return d
}

// isRemark knows the nodes that are about the sentence, and not of it.
func (d dialect) isRemark(n *bracket) bool {
	return d.historical && (n.label == "ID" || n.label == "CODE") || d.annotated && n.label == "META"
}

// isEmpty knows a trace or other leaf that stands for no word.
func (d dialect) isEmpty(n *bracket) bool {
	word := n.atoms[0]
	return strings.EqualFold(n.label, "-NONE-") ||
		d.historical && (word[0] == '*' || word == "0" && !strings.HasPrefix(n.label, "NUM")) ||
		d.lemmaAtom && len(n.atoms) == 1 && word[0] == '*'
}

// spelling returns a leaf's word, still escaped, without its lemma or gloss. It reports whether the leaf has one of the dialect's forms.
func (d dialect) spelling(n *bracket) (string, bool) {
	if d.annotated {
		isNote := func(child *bracket) bool { return child.label == "lemma" || strings.HasPrefix(child.label, "exp_") }
		return strings.Join(n.atoms, "_"), count(n.children, isNote) == len(n.children)
	}
	word := n.atoms[0]
	if i := strings.IndexByte(word[1:], '-'); d.lemmaSuffix && i >= 0 && i+2 < len(word) {
		word = word[:i+1]
	}
	if i := strings.IndexByte(word, '^'); d.historical && i > 0 {
		word = word[:i]
	}
	return word, n.children == nil && (len(n.atoms) == 1 || len(n.atoms) == 2 && d.lemmaAtom)
}
