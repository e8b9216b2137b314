package corpus

import (
	"regexp"
	"strings"
)

// quotedCell matches a cell that a spreadsheet has put in quotation marks, in a line split by tabs.
var quotedCell = regexp.MustCompile(`^"(?:\d+"\t|# )|\t""""\t`)

// sheetSeparator finds how a spreadsheet has saved a format with fixed columns, such as CoNLL-U, if it has.
func sheetSeparator(content []string) (separator, bool) {
	for _, char := range []byte{',', ';', '\t'} {
		cells := separator{char: char, quoted: true}
		rows := count(content, func(line string) bool {
			if strings.Count(line, string(rune(char))) < 7 {
				return false
			}
			fields := cells.split(nil, line)
			return isCoNLLRow(fields) || isPropBankRow(fields)
		})
		if 2*rows > len(content) && (char != '\t' || count(content, quotedCell.MatchString) > 0 && count(content, hasBareQuote) == 0) {
			return cells, true
		}
	}
	return separator{}, false
}

func hasBareQuote(line string) bool { return strings.Contains(line, "\t\"\t") }

// retab writes a spreadsheet's row as a line split by tabs. An empty cell, which the fixed formats do not allow, becomes "_".
func (s separator) retab(line string) string {
	fields := s.split(nil, line)
	if len(fields) > 0 && strings.HasPrefix(fields[0], "#") {
		if strings.HasPrefix(line, `"`) {
			return fields[0]
		}
		return s.trimEnd(line)
	}
	for i, field := range fields {
		if field == "" && i > fieldForm {
			fields[i] = "_"
		}
	}
	return strings.Join(fields, "\t")
}
