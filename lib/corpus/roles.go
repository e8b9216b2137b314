package corpus

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A roleLayout places the columns of a file of semantic roles. -1 marks one that the format lacks.
type roleLayout struct {
	word, tag, bit int
	roleset        int // "-" unless the word is a predicate; a column a predicate follows
}

var (
	propBankLayout  = roleLayout{word: 3, tag: 4, bit: 5, roleset: 7}
	propsLayout     = roleLayout{word: -1, tag: -1, bit: -1, roleset: 0}
	wordPropsLayout = roleLayout{word: 0, tag: -1, bit: -1, roleset: 1}
)

func isPropBankRow(fields []string) bool {
	return len(fields) >= 8 && isNumber(fields[1]) && isNumber(fields[2]) && (fields[5] == "-" || isRoleCell(fields[5]))
}

// isPropsRow is false of a title: several words, with no cell of roles and no "-" for a lemma.
func isPropsRow(fields []string) bool {
	return len(fields) > 0 && (len(fields) == 1 || slices.ContainsFunc(fields, func(field string) bool { return field == "-" || isRoleCell(field) }))
}

// isRoleCell knows the cells of a bracket column, such as "(ARG0*", "*" and "*)".
func isRoleCell(cell string) bool {
	opens, closes, ok := strings.Cut(cell, "*")
	return ok && (opens == "" || opens[0] == '(') && (closes == "" || strings.HasSuffix(closes, ")"))
}

// propsLayoutOf sees whether the lemmas come first or after the words.
func propsLayoutOf(lines []string) roleLayout {
	withWord := count(lines, func(line string) bool {
		fields := appendFields(nil, line)
		return len(fields) > 1 && !isRoleCell(fields[1])
	})
	if 2*withWord > len(lines) {
		return wordPropsLayout
	}
	return propsLayout
}

// roleSyntax is the PropBank and props formats. Where the file has no words, each is "_".
type roleSyntax struct {
	roleLayout
	purpose purpose
}

func (l roleSyntax) kind(line, _ string) lineKind {
	switch line = trim(line); {
	case line == "":
		return gapLine
	case line[0] == '#' && l.roleLayout == propBankLayout:
		return commentLine
	}
	return wordLine
}

// split keeps the spaces inside a word if tabs divide the line.
func (l roleSyntax) split(line string) []string {
	if fields := (separator{char: '\t'}).split(nil, line); len(fields) > l.roleset && l.word >= 0 && !slices.ContainsFunc(fields[l.word+1:], func(field string) bool {
		return field == "" || hasSpace(field)
	}) {
		return fields
	}
	return appendFields(nil, line)
}

func (l roleSyntax) parse(r *Record) error {
	rows := make([][]string, len(r.rows))
	frames := []Frame{}
	for i, row := range r.rows {
		if rows[i] = l.split(r.Lines[row]); len(rows[i]) <= l.roleset {
			return r.errorf(i, "%.60q has %d columns, but the format has at least %d", r.Lines[row], len(rows[i]), l.roleset+1)
		}
		if len(rows[i]) != len(rows[0]) {
			return r.errorf(i, "the line has %d columns, but the sentence's first line has %d", len(rows[i]), len(rows[0]))
		}
		if roleset := rows[i][l.roleset]; roleset != "-" {
			frames = append(frames, Frame{Predicate: i, Roleset: roleset, Arguments: []Span{{Start: i, End: i + 1, Label: "V"}}})
		}
	}
	column := func(k int) []string {
		cells := make([]string, len(rows))
		for i, row := range rows {
			if cells[i] = "_"; k >= 0 {
				cells[i] = row[k]
			}
		}
		return cells
	}
	s := &r.Sentence
	s.Words, s.Frames = column(l.word), frames
	if tags := column(l.tag); count(tags, isFiller) < len(tags) {
		s.POS = tags
	}
	if bits := column(l.bit); count(bits, isFiller) < len(bits) {
		tree, word, err := parseBits(bits, s.Words, column(l.tag))
		if err != nil {
			return r.errorf(word, "column %d: %v", l.bit+1, err)
		}
		s.Tree = tree
	}
	columns := len(rows[0]) - l.roleset - 1
	if columns == 0 && l.purpose == asInput {
		return nil
	}
	if columns != len(frames) {
		return r.errorf(0, "the sentence has %d predicates but %d columns of roles", len(frames), columns)
	}
	for k := range frames {
		arguments, word, err := parseRoles(column(l.roleset + 1 + k))
		if err != nil {
			return r.errorf(word, "column %d: %v", l.roleset+2+k, err)
		}
		frames[k].Arguments = arguments
	}
	return nil
}

var knownRole = regexp.MustCompile(`(?i)^(?:[CR]-)?(?:V|A(?:RG)?(?:[0-6A]|M-[A-Z]+))$`)

// roleLabel spells PropBank's own labels in capitals.
func roleLabel(label string) string {
	if capitals := strings.ToUpper(label); capitals != label && knownRole.MatchString(label) {
		return capitals
	}
	return label
}

// parseRoles reads one predicate's column, or says at which word it is at fault.
func parseRoles(cells []string) (spans []Span, word int, err error) {
	spans = []Span{}
	open := false
	for i, cell := range cells {
		opens, closes, _ := strings.Cut(cell, "*")
		switch {
		case !isRoleCell(cell) || opens == "(" || strings.Count(opens, "(") > 1 || strings.Count(closes, ")") > 1:
			return nil, i, fmt.Errorf("%q is not a cell such as (ARG0*, * or *)", cell)
		case opens != "" && open:
			return nil, i, fmt.Errorf("%q opens an argument inside another", cell)
		case opens == "" && closes != "" && !open:
			return nil, i, fmt.Errorf("%q closes an argument, but none is open", cell)
		case opens != "":
			spans, open = append(spans, Span{Start: i, Label: roleLabel(opens[1:])}), true
		}
		if closes != "" {
			spans[len(spans)-1].End, open = i+1, false
		}
	}
	if open {
		last := spans[len(spans)-1]
		return nil, last.Start, fmt.Errorf("the argument %s is never closed", last.Label)
	}
	return spans, 0, nil
}

func (roleSyntax) notes() []string { return nil }
