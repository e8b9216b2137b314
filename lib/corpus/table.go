package corpus

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const docStart = "-DOCSTART-"

// A table is the first lines of a file, split as if it had columns. Its methods weigh the evidence for what they hold.
type table struct {
	lines     []string
	separator separator
	header    []Column   // what the header row names, with "" for a column that it leaves open; nil if there is none
	body      int        // how many lines come before the data, if there is a header
	rows      [][]string // without blank lines, comments and document marks
	width     int        // the commonest
	regular   int        // how many rows have that width
	blocks    int        // runs of rows between blank lines
}

// headerNames maps what people call a column to what it holds. "" is a tag of any kind.
var headerNames = map[string]Column{
	"word": WordColumn, "token": WordColumn, "form": WordColumn, "text": WordColumn, "char": WordColumn, "character": WordColumn,
	"pos": POSColumn, "upos": POSColumn, "xpos": XPOSColumn, "chunk": ChunkColumn,
	"ner": NERColumn, "ne": NERColumn, "entity": NERColumn, "entitie": NERColumn,
	"sentence": SentenceColumn, "sent": SentenceColumn, "lemma": IgnoredColumn,
	"": "", "label": "", "bio": "", "iob": "", "gold": "", "predicted": "", "prediction": "", "pred": "", "index": "",
}

func newTable(lines []string) *table {
	isData := func(line string) bool {
		comment := strings.HasPrefix(line, "# ") && strings.Contains(line, "=")
		return trim(line) != "" && !comment && !isDocumentMark(line)
	}
	t := &table{lines: lines}
	t.separator = chooseSeparator(slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !isData(line) }))
	for i, line := range lines[:min(len(lines), titleLines)] {
		row := t.separator.split(nil, line)
		if t.header = readHeader(row); t.header != nil {
			t.body = i + 1
			break
		}
		if len(row) > 1 && (isSpanTag(row[len(row)-1]) || isKnownPOS(row[len(row)-1])) {
			break
		}
	}
	afterGap := true
	for _, line := range lines[t.body:] {
		row := t.separator.split(nil, line)
		if len(row) == 0 {
			afterGap = true
		} else if isData(line) {
			if t.rows = append(t.rows, row); afterGap {
				t.blocks++
			}
			afterGap = false
		}
	}
	t.width, t.regular = commonWidth(t.rows)
	return t
}

// isDocumentMark knows CoNLL's line between documents, and conlleval's between sentences.
func isDocumentMark(line string) bool {
	line = strings.TrimLeft(line, ` "`)
	return strings.HasPrefix(line, docStart) || strings.HasPrefix(line, "-X- ")
}

// readHeader returns the columns that a row names, or nil if it is not a header: that takes a name for the words and one more.
func readHeader(row []string) []Column {
	columns, known := make([]Column, len(row)), 0
	for i, field := range row {
		name := strings.NewReplacer(" ", "", "_", "", "-", "", "#", "").Replace(strings.ToLower(field))
		if name != "pos" && name != "upos" && name != "xpos" {
			name = strings.TrimSuffix(name, "s")
		}
		numbering := strings.HasSuffix(name, "id") || strings.HasSuffix(name, "idx")
		name = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(name, "tag"), "idx"), "id")
		column, ok := headerNames[name]
		if ok && strings.ContainsFunc(field, unicode.IsLetter) && field != "S" && field != "s" {
			known++
		}
		if !numbering || column == SentenceColumn {
			columns[i] = column
		}
	}
	if known < 2 || 2*known < len(row) || !slices.Contains(columns, WordColumn) {
		return nil
	}
	return columns
}

// column returns field i of the rows that have one.
func (t *table) column(i int) []string {
	values := make([]string, 0, len(t.rows))
	for _, row := range t.rows {
		if i < len(row) {
			values = append(values, row[i])
		}
	}
	return values
}

// share is the part of all rows whose field i passes a test.
func (t *table) share(i int, is func(string) bool) float64 {
	return float64(count(t.rows, func(row []string) bool { return i < len(row) && is(row[i]) })) / float64(max(len(t.rows), 1))
}

// numbered reports whether column i holds whole numbers that rise in steps of at most one, or start again from 0 or 1.
// repeats says that they mostly stay the same, as sentence numbers do.
func (t *table) numbered(i int) (ok, repeats bool) {
	steps, stays, previous := 0, 0, -1
	for _, value := range t.column(i) {
		if !isNumber(value) {
			continue
		}
		switch n, _ := strconv.Atoi(value); {
		case n == previous:
			stays, previous = stays+1, n
		case n <= 1 || n == previous+1:
			steps, previous = steps+1, n
		default:
			previous = n
		}
	}
	return 10*(steps+stays) >= 7*len(t.rows) && len(t.rows) > 1, stays >= steps && (t.blocks == 1 || steps >= t.blocks && stays >= 2*steps)
}

// holdsColumns reports whether the lines are a column file rather than running text.
// unspaced says that running text would have no spaces between its words.
func (t *table) holdsColumns(why purpose, unspaced bool) bool {
	rows := len(t.rows)
	regular := rows >= 2 && 10*t.regular >= 9*rows
	inBlocks := t.blocks >= 2 && rows >= 2*t.blocks
	if t.header != nil && len(t.header) == t.width || slices.ContainsFunc(t.lines, isDocumentMark) {
		return true
	}
	if t.width == 1 {
		short := t.share(0, func(word string) bool { return utf8.RuneCountInString(word) <= 3 }) > 0.8
		return regular && (!unspaced || short && inBlocks)
	}
	if rows == 0 || rows == 1 && why == asInput && t.separator.char != '\t' {
		return false
	}
	for i := range t.width {
		capitals := t.share(i, func(field string) bool { return isCapitals(field) && field != "I" }) >= 0.6 && t.share(0, isCapitals) < 0.5
		if t.holdsSpanTags(i) || i > 0 && (2*t.regular >= rows && t.share(i, isKnownPOS) >= 0.5 || regular && capitals) {
			return true
		}
	}
	if unspaced {
		return false
	}
	if t.separator.char == '\t' {
		return 2*t.regular > rows && t.share(0, hasSpace) < 0.3 && t.share(1, hasSpace) < 0.3
	}
	stops := t.share(t.width-1, func(field string) bool { return strings.TrimRight(field, ".!?") != field })
	return regular && stops < 0.5 && (why != asInput && t.width <= 3 || inBlocks && (t.width <= 3 || rows >= 50))
}

// holdsSpanTags reports whether most of column i is span tags. The word "I" is not enough.
func (t *table) holdsSpanTags(i int) bool {
	return t.share(i, isSpanTag) > 0.5 && t.share(i, func(tag string) bool { return isSpanTag(tag) && tag != "I" && tag != "i" }) > 0.2
}

// holdsKnownPOS reports whether column i is Penn or universal tags in any letter case, and no other set that shares a few names.
func (t *table) holdsKnownPOS(i int) bool {
	return t.share(i, isKnownPOS) >= 0.4 && t.share(i, func(tag string) bool { return isPOSInAnyCase(tag) || tag == strings.ToUpper(tag) }) >= 0.85
}

func hasSpace(s string) bool { return strings.Contains(s, " ") }

func isCapitals(s string) bool {
	return strings.ContainsFunc(s, unicode.IsUpper) && !strings.ContainsFunc(s, unicode.IsLower)
}
