package corpus

import (
	"strings"
	"unicode"
)

// strictFormat recognises the formats whose lines have a fixed shape, or returns "".
func strictFormat(content []string, task Task) Format {
	var conll, universal, propBank, props, dashes int
	verb := false
	for _, line := range content {
		if fields := splitCoNLL(nil, line); isCoNLLRow(fields) {
			conll++
			if len(fields) == 10 && (universalTags[fields[3]] || fields[3] == "_" || strings.ContainsAny(fields[8]+fields[9], ":=") || !isNumber(fields[0])) {
				universal++
			}
			continue
		}
		fields := appendFields(nil, line)
		last := fields[len(fields)-1]
		switch {
		case isPropBankRow(fields):
			propBank++
		case isRoleCell(last):
			props++
			verb = verb || strings.Contains(line, "(V*") || strings.Contains(line, "(v*")
		case last == "-" && len(fields) <= 2:
			dashes++
		}
	}
	most := func(n int) bool { return n > 0 && 2*n >= len(content) }
	switch {
	case most(conll) && 2*universal >= conll:
		return CoNLLU
	case most(conll):
		return CoNLLX
	case most(propBank):
		return PropBank
	case most(props+dashes) && (verb || task == SRL && dashes > 0):
		return Props
	}
	return ""
}

// looseFormat tells a column file from running text.
func looseFormat(t *table, content []string, task Task, why purpose) Format {
	var letters, han int
	for _, line := range content[:min(len(content), 100)] {
		for _, r := range line {
			if unicode.IsLetter(r) {
				letters++
			}
			if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) {
				han++
			}
		}
	}
	unspaced := task == Segment || task == "" && 2*han > letters
	switch {
	case t.holdsColumns(why, unspaced):
		return Columns
	case unspaced:
		return Segmented
	default:
		return Text
	}
}
