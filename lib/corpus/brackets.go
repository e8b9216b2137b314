package corpus

import (
	"fmt"
	"regexp"
	"strings"
)

// markupLine matches what treebanks put between their trees: comments, the Penn Treebank's notice and the Chinese Treebank's SGML.
var markupLine = regexp.MustCompile(`^(?:#|%%|//|;;|\*x\*|<.*>$)`)

// bracketSyntax is bracketed trees, which may run over many lines or share one.
type bracketSyntax struct {
	dialect dialect
	purpose purpose
	rest    string // of the line in hand

	markup, wordless, traces int // for the notes
}

// A bracket is one pair of brackets as the file has it.
type bracket struct {
	line     int
	label    string
	atoms    []string
	children []*bracket
}

// gather takes the next tree that has words. In a prediction it also takes "(())", which parsers write when they fail.
func (b *bracketSyntax) gather(src *source, r *Record) error {
	for {
		r.Lines = r.Lines[:0]
		if found, err := b.seek(src); !found {
			return err
		}
		r.Line = src.number
		outer, err := b.scan(src, r)
		if err != nil {
			return err
		}
		p := pruner{dialect: b.dialect, src: src}
		tree, err := p.tree(outer)
		if err != nil {
			return err
		}
		if b.traces += p.traces; tree == nil && (b.purpose != asPrediction || p.traces+p.remarks > 0) {
			b.wordless++
			continue
		}
		r.rows, r.spellings, r.Sentence.Tree, r.markup.Outer = append(r.rows, 0), p.spellings, tree, outerLabel(outer)
		return nil
	}
}

// seek moves to the next opening bracket, if the file has one.
func (b *bracketSyntax) seek(src *source) (found bool, err error) {
	for {
		switch b.rest = trim(b.rest); {
		case strings.HasPrefix(b.rest, "("):
			return true, nil
		case strings.HasPrefix(b.rest, ")"):
			return false, src.errorAt(src.number, fmt.Errorf("a closing bracket too many, at %.40q", b.rest))
		case markupLine.MatchString(b.rest):
			b.markup++
		case b.rest != "":
			return false, src.errorAt(src.number, fmt.Errorf("%.40q is outside any tree: if it is a title, pass --skip; if the file is plain text, pass --format text", b.rest))
		}
		if b.rest, found = src.next(); !found {
			return false, src.err
		}
	}
}

// scan reads from an opening bracket to the one that closes it, and puts that text in the record's lines.
func (b *bracketSyntax) scan(src *source, r *Record) (*bracket, error) {
	var open []*bracket
	fault := func(format string, args ...any) error { return src.errorAt(r.Line, fmt.Errorf(format, args...)) }
	for line, items, size := b.rest, 0, 0; ; {
		if b.rest = trim(b.rest); b.rest == "" {
			r.Lines = append(r.Lines, line)
			var more bool
			if line, more = src.next(); !more && src.err != nil {
				return nil, src.err
			} else if !more {
				return nil, fault("the tree that starts here is never closed: it lacks %d closing bracket(s)", len(open))
			}
			if b.rest, size = line, size+len(line); len(r.Lines) > maxSentenceLines || size > maxSentenceBytes {
				return nil, fault("the tree that starts here is over the limit of %d lines or %d bytes: is a closing bracket missing?", maxSentenceLines, maxSentenceBytes)
			}
			continue
		}
		if items++; items > maxTreeItems {
			return nil, fault("the tree that starts here is over the limit of %d brackets, labels and words: is a closing bracket missing?", maxTreeItems)
		}
		switch b.rest[0] {
		case '(':
			node := &bracket{line: src.number}
			if len(open) > 0 {
				open[len(open)-1].children = append(open[len(open)-1].children, node)
			}
			if open, b.rest = append(open, node), b.rest[1:]; len(open) > maxTreeDepth {
				return nil, fault("the tree that starts here is deeper than the limit of %d: is a closing bracket missing?", maxTreeDepth)
			}
		case ')':
			if b.rest = b.rest[1:]; len(open) == 1 {
				r.Lines = append(r.Lines, line[:strings.LastIndex(line, b.rest)])
				return open[0], nil
			}
			open = open[:len(open)-1]
		default:
			open[len(open)-1].add(b.atom())
		}
	}
}

// atom takes a label or a word from the line in hand.
func (b *bracketSyntax) atom() string {
	end := 0
	for ; end < len(b.rest) && !isGap(b.rest[end]) && b.rest[end] != '(' && b.rest[end] != ')'; end++ {
		if b.dialect.annotated && (strings.HasPrefix(b.rest[end:], `\(`) || strings.HasPrefix(b.rest[end:], `\)`)) {
			end++
		}
	}
	atom := b.rest[:end]
	b.rest = b.rest[end:]
	return atom
}

func (n *bracket) add(atom string) {
	if n.label == "" && n.children == nil {
		if n.label, atom, _ = strings.Cut(atom, "\u3000"); atom == "" { // An ideographic space may end a label.
			return
		}
	}
	n.atoms = append(n.atoms, atom)
}

func (*bracketSyntax) parse(r *Record) error {
	if s := &r.Sentence; s.Tree != nil {
		for _, leaf := range s.Tree.Leaves() {
			s.Words, s.POS = append(s.Words, leaf.Word), append(s.POS, leaf.Label)
		}
	}
	return nil
}

// fill gives the words back as plain text would, for the tasks that a tree has no place for.
func (*bracketSyntax) fill(_ *Record, task Task, predicted Sentence) ([]string, error) {
	return plainRows(task, predicted)
}

func (b *bracketSyntax) notes() []string {
	return said(
		noteIf(b.traces > 0, "empty elements, such as traces, that are removed: %d", b.traces),
		noteIf(b.wordless > 0, "trees without words, which are skipped: %d", b.wordless),
		noteIf(b.markup > 0, "lines of comment or markup between the trees: %d", b.markup),
		noteIf(b.dialect.lemmaAtom || b.dialect.lemmaSuffix, "the leaves hold lemmas, which are left out"),
		noteIf(b.dialect.small, "labels in small letters are read as capitals"),
	)
}
