package corpus

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const docStart = "-DOCSTART-"

// A table is the first lines of a file, split as if it had columns.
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

// cells returns field i of the rows where it is not a filler, such as _.
func (t *table) cells(i int) []string {
	return slices.DeleteFunc(t.column(i), isFiller)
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
