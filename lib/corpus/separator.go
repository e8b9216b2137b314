package corpus

import (
	"encoding/csv"
	"strings"
)

// A separator splits the lines of a column file.
type separator struct {
	char   byte // a space stands for any run of spaces and tabs
	quoted bool // fields may be in quotation marks, as spreadsheets save them
}

func (s separator) String() string {
	return map[byte]string{' ': "spaces", '\t': "tabs", ',': "commas", ';': "semicolons", '|': "bars"}[s.char]
}

// split appends the line's fields, less any empty ones at the end.
func (s separator) split(fields []string, line string) []string {
	if s.char == ' ' {
		return appendFields(fields, line)
	}
	var unquoted []string
	if s.quoted && strings.Contains(line, `"`) {
		reader := csv.NewReader(strings.NewReader(trim(line)))
		reader.Comma, reader.TrimLeadingSpace = rune(s.char), s.char != '\t'
		if parsed, err := reader.Read(); err == nil { // Otherwise its quotation marks are words.
			unquoted = parsed
		}
	}
	if unquoted != nil {
		fields = append(fields, unquoted...)
	} else {
		for field := range strings.SplitSeq(line, string(rune(s.char))) {
			fields = append(fields, field)
		}
	}
	for len(fields) > 0 && trim(fields[len(fields)-1]) == "" {
		fields = fields[:len(fields)-1]
	}
	for i, field := range fields {
		if trimmed := trim(field); trimmed != "" {
			fields[i] = trimmed
		}
	}
	return fields
}

// extend adds a field to a line, which ends with no empty field.
func (s separator) extend(line, field string) string {
	if s.quoted && strings.ContainsAny(field, `"`+string(rune(s.char))) {
		field = `"` + strings.ReplaceAll(field, `"`, `""`) + `"`
	}
	return line + string(rune(s.char)) + field
}

// trimEnd removes the empty fields at the end of a line.
func (s separator) trimEnd(line string) string {
	return strings.TrimRight(line, " \t"+string(rune(s.char)))
}

// chooseSeparator picks the separator that gives most lines the same number of fields, two or more.
func chooseSeparator(lines []string) separator {
	tab := separator{char: '\t'}
	if 2*count(lines, func(line string) bool { return strings.Contains(strings.TrimRight(line, " \t"), "\t") }) >= max(len(lines), 1) {
		// A spreadsheet saves the word " as """", or quotes every field.
		tab.quoted = count(lines, func(line string) bool { return strings.HasPrefix(line, "\"\"\"\"\t") }) > 0 &&
			count(lines, func(line string) bool { return strings.HasPrefix(line, "\"\t") }) == 0 ||
			2*count(lines, func(line string) bool { return strings.Contains(line, "\"\t\"") }) > len(lines)
		return tab
	}
	best := separator{char: ' '}
	width, most := commonWidth(best.rows(lines))
	if width < 2 {
		most = len(lines) / 2
	}
	for _, char := range []byte{',', ';', '|'} {
		if count(lines, func(line string) bool { return strings.IndexByte(line, char) >= 0 }) < most {
			continue
		}
		other := separator{char: char, quoted: true}
		rows := other.rows(lines)
		unspaced := count(rows, func(row []string) bool { return !strings.Contains(strings.Join(row, ""), " ") })
		if width, n := commonWidth(rows); width >= 2 && (n > most || n == most && 2*unspaced > n) {
			best, most = other, n
		}
	}
	return best
}

// rows splits lines, leaving out those with no field.
func (s separator) rows(lines []string) [][]string {
	var rows [][]string
	for _, line := range lines {
		if row := s.split(nil, line); len(row) > 0 {
			rows = append(rows, row)
		}
	}
	return rows
}

// commonWidth returns the commonest number of fields, the larger in a tie, and how many rows have it.
func commonWidth(rows [][]string) (width, most int) {
	counts := map[int]int{}
	for _, row := range rows {
		counts[len(row)]++
		if n := counts[len(row)]; n > most || n == most && len(row) > width {
			width, most = len(row), n
		}
	}
	return width, most
}

func count[T any](items []T, is func(T) bool) int {
	n := 0
	for _, item := range items {
		if is(item) {
			n++
		}
	}
	return n
}
