package corpus

import (
	"slices"
	"strings"
)

// title counts the lines above the data: those down to a header row, or else a few that cannot be a damaged row.
func (c *columnSyntax) title(t *table) int {
	if t.header != nil {
		return t.body
	}
	title := 0
	for i, line := range t.lines[:min(len(t.lines), titleLines)] {
		if c.kind(line, "") != wordLine {
			continue
		}
		alone := i+1 < len(t.lines) && c.kind(t.lines[i+1], "") == gapLine
		words := appendFields(nil, line)
		tagged := slices.ContainsFunc(append(c.separator.split(nil, line)[1:], words[1:]...), func(field string) bool {
			return isSpanTag(field) || isCapitals(field) && isKnownPOS(field)
		})
		// Two words alone are a title, although the second could be a bare label, unless that label comes again.
		oddLabel := alone && c.notation.bare && count(t.column(t.width-1), func(tag string) bool { return tag == words[len(words)-1] }) < 2
		switch {
		case c.fits(line) && (!oddLabel || isCapitals(words[len(words)-1])) || tagged:
			return title
		case len(words) > max(2, len(c.columns)) || len(words) > 1 && (alone || len(c.separator.split(nil, line)) == 1):
			title = i + 1
		default:
			return 0
		}
	}
	return 0
}

// strayLines counts the lines down to the last that is not a row, if those all come before the first row. Otherwise
// it returns 0, since no --skip would make the file sound.
func (c *columnSyntax) strayLines(t *table) int {
	stray, rows := 0, 0
	for i, line := range t.lines {
		switch {
		case c.kind(line, "") != wordLine:
		case c.fits(line):
			rows++
		case rows > 0 || i >= titleLines:
			return 0
		default:
			stray = i + 1
		}
	}
	if rows <= stray/2 || len(c.used) == 0 {
		return 0
	}
	return stray
}

// split finds a line's fields. Where tabs give the wrong number and spaces the right one, spaces will do.
func (c *columnSyntax) split(fields []string, line string) (_ []string, respaced, ok bool) {
	width := len(c.columns)
	fields = c.separator.split(fields[:0], line)
	if n := len(fields); n == width || c.ragged && n >= c.least && n < width {
		return fields, false, true
	}
	if spaced := appendFields(nil, line); c.separator.char == '\t' && len(spaced) == width {
		return spaced, true, true
	}
	return fields, false, false
}

// fits reports whether a line is a sound row.
func (c *columnSyntax) fits(line string) bool {
	fields, _, ok := c.split(nil, line)
	return ok && !slices.ContainsFunc(c.used, func(i int) bool {
		if kind := c.columns[i]; kind == POSColumn || kind == XPOSColumn {
			return c.smallPOS[i] && !isPOSInAnyCase(fields[i]) && strings.ToUpper(fields[i]) != fields[i]
		}
		tag := c.notations[i].read(fields[i])
		return tag != Unannotated && !isSpanTag(tag)
	})
}

func (c *columnSyntax) kind(line, first string) lineKind {
	switch trimmed := trim(line); {
	case trimmed == "" || c.separator.quoted && len(c.separator.split(nil, line)) == 0:
		if c.sentence >= 0 {
			return commentLine // The sentence column marks the ends.
		}
		return gapLine
	case isDocumentMark(trimmed):
		if c.purpose == asBoth && c.task != POS && strings.HasPrefix(trimmed, docStart) && c.fits(line) {
			return wordLine // conlleval counts it as a token.
		}
		return gapLine
	case trimmed[0] == '#' && c.numbered && (c.sentence != 0 || !c.fits(line)): // A sentence's name may be a spreadsheet's #REF!.
		return commentLine
	case first == "" && strings.HasPrefix(trimmed, "# ") && !c.fits(line):
		if words := appendFields(nil, line); !isSpanTag(words[len(words)-1]) || strings.Contains(line, "=") {
			return commentLine
		}
	case c.sentence >= 0 && first != "":
		if name := c.sentenceName(line); name != "" && name != c.sentenceName(first) {
			return gapLine
		}
	}
	return wordLine
}

func (c *columnSyntax) sentenceName(line string) string {
	if fields := c.separator.split(nil, line); c.sentence < len(fields) {
		return trim(fields[c.sentence])
	}
	return ""
}
