package corpus

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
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
	enough := func(n int) bool { return n > 0 && 2*n >= len(content) }
	switch {
	case enough(conll) && 2*universal >= conll:
		return CoNLLU
	case enough(conll):
		return CoNLLX
	case enough(propBank):
		return PropBank
	case enough(props+dashes) && (verb || task == SRL && dashes > 0):
		return Props
	}
	return ""
}

// looseFormat tells a column file from running text, and refuses lines that fit both.
func looseFormat(t *table, content []string, task Task) (Format, error) {
	chinese := isMostlyHan(content)
	text := Text
	if task == Segment || task == "" && chinese {
		text = Segmented
	}
	regular := nearlyAll(t.rows, func(row []string) bool { return len(row) == t.width })
	inBlocks := t.blocks > 1 && len(t.rows) >= 2*t.blocks
	tabs := t.separator.char == '\t'
	last := t.column(t.width - 1)
	switch {
	case t.header != nil && len(t.header) == t.width, slices.ContainsFunc(t.lines, isDocumentMark), t.holdsKnownTags():
		return Columns, nil
	case tabs && t.width > 1 && 2*t.regular > len(t.rows) && !most(t.column(0), hasSpace) && !most(t.column(1), hasSpace):
		return Columns, nil
	case !regular, len(t.rows) < 2, !tabs && most(last, func(word string) bool { return endsWithStop(word) && (t.width > 1 || len(word) > 1) }):
		return text, nil
	case t.width == 1 && (text == Text || inBlocks && most(last, func(word string) bool { return utf8.RuneCountInString(word) <= 3 })):
		return Columns, nil
	case t.width == 1:
		return text, nil
	}
	// Every line has as many fields, but no tags that are known. Tags look like codes, and are fewer than words.
	codes := true
	for i := 1; i < t.width; i++ {
		codes = codes && (t.holdsLemmas(i, 0) || most(t.column(i), func(field string) bool { return isCode(field, chinese) }))
	}
	repeats := len(distinct(last)) < len(distinct(t.column(0)))
	switch {
	case !tabs && inBlocks && repeats && (codes || t.blocks >= manyBlocks):
		return Columns, nil
	case !tabs && !inBlocks && !codes:
		return text, nil
	}
	return "", fmt.Errorf("each line has %d fields, so it could be a word and its tags a line (--format columns) or a sentence a line (--format %s): say which", t.width, text)
}

// manyBlocks is more paragraphs than would have lines of one length by chance.
const manyBlocks = 10

// holdsKnownTags reports whether most lines have span tags or well-known POS tags in one place.
func (t *table) holdsKnownTags() bool {
	for i := 0; t.width > 1 && i < t.width; i++ {
		// Text has stray words such as I, O and e-mail, but its lines seldom agree in length as well.
		tags := t.holdsKnownPOS(i) || t.holdsCharacterTags(i, 0) && i > 0 || t.holdsSpans(i) && !most(t.cells(i), isSmallLabelledTag)
		if tags && 2*t.regular >= len(t.rows) {
			return true
		}
	}
	return false
}

func isSmallLabelledTag(tag string) bool {
	return isLabelledTag(tag) && tag[0] >= 'a' && tag[0] != 'b' && tag[0] != 'i'
}

func endsWithStop(word string) bool { return strings.TrimRight(word, ".!?") != word }

// isCode reports whether a field looks like a tag rather than a word: VVFIN, nc0 or, in Chinese text, anything in ASCII.
func isCode(field string, chinese bool) bool {
	if hasNoLetter(field) || field == "I" {
		return false
	}
	return isCapitals(field) || strings.ContainsAny(field, "0123456789") || chinese && len(field) == utf8.RuneCountInString(field)
}

// isMostlyHan reports whether the letters are those of Chinese or Japanese, which put no spaces between words.
// Tags in ASCII may stand beside them, so letters are weighed by their bytes.
func isMostlyHan(lines []string) bool {
	letters, han := 0, 0
	for _, r := range strings.Join(lines[:min(len(lines), 100)], "") {
		if unicode.IsLetter(r) {
			letters += utf8.RuneLen(r)
		}
		if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) {
			han += utf8.RuneLen(r)
		}
	}
	return 2*han > letters
}
