package corpus

import (
	"strconv"
	"strings"
)

func (c *columnSyntax) fill(r *Record, task Task, predicted Sentence) ([]string, error) {
	style := c.notation
	if task == Segment {
		if !c.characters || len(Characters(predicted.Words...)) != len(r.rows) {
			return r.withRows(predicted.Words), checkFields(predicted.Words, "")
		}
		if c.target < 0 {
			style = characterNotation
		}
	}
	added, err := taskColumns(task, predicted, style)
	if err != nil {
		return nil, err
	}
	rows := make([]string, len(r.rows))
	for i, row := range r.rows {
		rows[i] = c.separator.trimEnd(r.Lines[row])
		if c.ragged {
			rows[i] += strings.Repeat("\t-", len(c.columns)-len(c.separator.split(nil, rows[i])))
		}
	}
	forbidden := ""
	if !c.separator.quoted {
		forbidden = string(rune(c.separator.char))
	}
	for _, column := range added {
		if err := checkFields(column, forbidden); err != nil {
			return nil, err
		}
		for i := range rows {
			rows[i] = c.separator.extend(rows[i], column[i])
		}
	}
	lines := r.withRows(rows)
	if c.sentence >= 0 && len(lines) > len(r.Lines) {
		lines = lines[:len(r.Lines)] // The sentence column marks the ends.
	}
	for i, line := range lines {
		if isHeader := i < r.rows[0] && c.header != "" && line == c.header; isHeader || isDocumentMark(line) && len(c.separator.split(nil, line)) > 1 {
			lines[i] = c.separator.trimEnd(line)
			for k := range added {
				name := style.write([]string{"O"})[0]
				if isHeader {
					name = strings.TrimSuffix("predicted"+strconv.Itoa(k+1), "1")
				}
				lines[i] = c.separator.extend(lines[i], name)
			}
		}
	}
	return lines, nil
}
