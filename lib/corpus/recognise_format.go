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

// manyBlocks is more paragraphs than would have lines of one length by chance.
const manyBlocks = 10

// looseFormat tells a column file from running text. It weighs the signs of each, and refuses lines that have both or neither.
func looseFormat(t *table, content []string, task Task, why purpose) (Format, error) {
	chinese := isMostlyHan(content)
	text := Text
	if task == Segment || task == "" && chinese {
		text = Segmented
	}
	last := t.column(t.width - 1)
	tabs := t.separator.char == '\t'
	regular := nearlyAll(t.rows, func(row []string) bool { return len(row) == t.width })
	inBlocks := t.blocks > 1 && len(t.rows) >= 2*t.blocks
	stops := !tabs && most(last, func(word string) bool { return strings.ContainsAny(word[max(len(word)-1, 0):], ".!?") })
	tags, labelled := t.knownTags()
	oneWord := t.wordColumns(chinese) == 1
	codes := oneWord && most(last, func(field string) bool { return isCode(field, chinese) })
	repeats := len(distinct(last)) < len(distinct(t.column(0)))
	switch {
	case t.header != nil && len(t.header) == t.width, slices.ContainsFunc(t.lines, isDocumentMark):
		return Columns, nil
	case len(t.rows) == 1 && why == asInput && !tabs:
		return text, nil
	case labelled, tags && (oneWord || inBlocks || t.separator.char != ' ' || why >= asPrediction):
		return Columns, nil
	case tabs && t.width > 1 && 2*t.regular > len(t.rows) && !most(t.column(0), hasSpace) && !most(t.column(1), hasSpace):
		return Columns, nil
	case !regular, len(t.rows) < 2, stops:
		return text, nil
	case t.width == 1 && (text == Text || inBlocks && most(last, func(word string) bool { return utf8.RuneCountInString(word) <= 3 })):
		return Columns, nil
	case t.width == 1, !tabs && !inBlocks && !codes && !tags:
		return text, nil
	case !tabs && inBlocks && repeats && (codes || t.blocks >= manyBlocks):
		return Columns, nil
	}
	return "", fmt.Errorf("its lines have %d fields, so it could be a word and its tags a line (--format columns) or a sentence a line (--format %s): say which", t.width, text)
}

// knownTags reports whether most lines have span tags or well-known POS tags in one place, and whether
// those include some such as B-PER, which text does not have by chance.
func (t *table) knownTags() (tags, labelled bool) {
	for i := 0; t.width > 1 && i < t.width && 2*t.regular >= len(t.rows); i++ {
		cells := t.cells(i)
		spans := t.holdsSpans(i) && !most(cells, isHyphenatedWord)
		tags = tags || spans || t.holdsKnownPOS(i) || i > 0 && t.holdsCharacterTags(i, 0)
		labelled = labelled || spans && slices.ContainsFunc(cells, isLabelledTag)
	}
	return tags, labelled
}

// isHyphenatedWord knows e-mail and the like, which have the shape of a span tag.
func isHyphenatedWord(field string) bool {
	return isLabelledTag(field) && !strings.ContainsAny(field[:1], "BIbi") && !isCapitals(field)
}

// wordColumns counts the columns that are neither codes, nor numbers and marks, nor lemmas of the one before.
func (t *table) wordColumns(chinese bool) int {
	n := 0
	for i := range t.width {
		fields := slices.DeleteFunc(t.column(i), hasNoLetter)
		if most(fields, func(field string) bool { return !isCode(field, chinese) }) && (i == 0 || !t.holdsLemmas(i, i-1)) {
			n++
		}
	}
	return n
}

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
