package corpus

import (
	"fmt"
	"slices"
	"strings"
)

// columnSyntax is a word and its tags a line.
type columnSyntax struct {
	layout
	separator separator
	purpose   purpose
	labels    *labelBook
	notation  notation
	header    string // the header row, if there is one

	word, sentence int    // columns; sentence is -1 if there is none
	used           []int  // the columns of tags that are read
	target, gold   int    // the task's column and, when read asBoth, the gold's; else -1
	least          int    // how many fields a row needs
	unlettered     []bool // for each column, whether it has bare labels such as PER in place of tags
	smallPOS       []bool // for each column, whether it has well-known POS tags, some in small letters
	doubt          string // why the choice of the task's column needs the user's word

	fields, tags                 []string // scratch space for parse
	repairs, comments, respacing int
}

func newColumnSyntax(t *table, options Options, why purpose, labels *labelBook) (*columnSyntax, error) {
	l, err := newLayout(t, options, why)
	if err != nil {
		return nil, err
	}
	c := &columnSyntax{
		layout: l, separator: t.separator, purpose: why, labels: labels, target: -1, gold: -1,
		word: slices.Index(l.columns, WordColumn), sentence: slices.Index(l.columns, SentenceColumn),
		unlettered: make([]bool, len(l.columns)), smallPOS: make([]bool, len(l.columns)),
	}
	if t.header != nil {
		c.header = t.lines[t.body-1]
	}
	if len(l.columns) == 1 && t.separator.char == ' ' && t.regular == len(t.rows) {
		c.separator.char = '\t'
	}
	if len(t.rows) > 0 {
		if err := c.chooseColumns(); err != nil {
			return nil, err
		}
	}
	c.least = slices.Max(append([]int{c.word, c.sentence}, c.used...)) + 1
	for _, i := range c.used {
		if kind := l.columns[i]; kind == POSColumn || kind == XPOSColumn {
			c.smallPOS[i] = t.share(i, isPOSInAnyCase) >= 0.7
			continue
		}
		c.unlettered[i] = t.share(i, isLabelledTag) == 0 && t.share(i, isSpanTag) < 1 && t.share(i, isLetterTag) == 0 &&
			t.share(i, func(tag string) bool { return isSpanTag(tag) || isBareLabel(tag) }) == 1 && t.share(i, isSpanTag) > 0
		labels.prefer(t.column(i))
		if !c.unlettered[i] && (i == c.target && c.gold < 0 || i == c.gold || c.target < 0) {
			c.notation = notationOf(t.column(i))
		}
	}
	return c, nil
}

func isBareLabel(tag string) bool {
	return len(tag) > 1 && tag[1] != '-' && isCapitals(tag) && !strings.ContainsAny(tag, " \t")
}

// chooseColumns picks the first column of each kind, but the last for the task's own.
func (c *columnSyntax) chooseColumns() error {
	for _, kind := range []Column{POSColumn, XPOSColumn, ChunkColumn, NERColumn, SegmentColumn} {
		places := c.places(kind)
		switch n := len(places); {
		case n == 0, kind == SegmentColumn && c.task != Segment:
		case kind != Column(c.task):
			c.used = append(c.used, places[0])
		case n > 1 && c.purpose == asBoth:
			c.gold, c.target = places[n-2], places[n-1]
			c.used = append(c.used, c.gold, c.target)
		default:
			c.target = places[n-1]
			c.used = append(c.used, c.target)
			if n > 1 && c.purpose == asGold {
				c.doubt = fmt.Sprintf("columns %d and %d could both hold the %s tags", places[n-2]+1, c.target+1, c.task)
			}
		}
	}
	found := fmt.Sprintf("its columns read as %s; if that is wrong, name them with --columns", joinNames(c.columns, ","))
	switch {
	case c.purpose == asBoth && c.gold < 0:
		return fmt.Errorf("one file needs a gold and a predicted column of tags, but %s; or give two files", found)
	case c.purpose != asInput && c.target < 0 && c.task != "" && c.task != Segment:
		return fmt.Errorf("no column has tags for the task %s: %s", c.task, found)
	}
	return nil
}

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
		switch {
		case c.fits(line) || tagged:
			return title
		case len(words) > max(2, len(c.columns)) || len(words) > 1 && (alone || len(c.separator.split(nil, line)) == 1):
			title = i + 1
		default:
			return 0
		}
	}
	return 0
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
		return !isSpanTag(fields[i]) && (!c.unlettered[i] || !isBareLabel(fields[i]))
	})
}

func (c *columnSyntax) kind(line, first string) lineKind {
	switch trimmed := trim(line); {
	case trimmed == "":
		return gapLine
	case isDocumentMark(trimmed):
		if c.purpose == asBoth && c.task != POS && strings.HasPrefix(trimmed, docStart) && c.fits(line) {
			return wordLine // conlleval counts it as a token.
		}
		return gapLine
	case c.separator.quoted && len(c.separator.split(nil, line)) == 0:
		return gapLine
	case trimmed[0] == '#' && c.numbered:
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

func (c *columnSyntax) parse(r *Record) error {
	n := len(r.rows)
	words := make([]string, n)
	c.tags = slices.Grow(c.tags[:0], n*len(c.used))[:n*len(c.used)]
	for i, row := range r.rows {
		fields, respaced, ok := c.split(c.fields, r.Lines[row])
		if c.fields = fields; !ok {
			return r.errorf(i, "%.60q has %d columns where the other lines have %d, split by %s%s",
				r.Lines[row], len(fields), len(c.columns), c.separator, c.advice(r, i))
		}
		if respaced {
			c.respacing++
		}
		words[i] = fields[c.word]
		for k, column := range c.used {
			c.tags[k*n+i] = fields[column]
		}
	}
	if !c.numbered {
		c.comments += count(r.Lines[:r.rows[0]], func(line string) bool { return strings.HasPrefix(line, "# ") })
	}
	r.Sentence.Words, r.gold.Words = words, words
	for k, column := range c.used {
		if err := c.parseColumn(r, column, c.tags[k*n:(k+1)*n]); err != nil {
			return err
		}
	}
	return nil
}

// advice names the flag that may settle a fault on a record's word line i.
func (c *columnSyntax) advice(r *Record, i int) string {
	switch line := r.Line + r.rows[i] - r.rows[0]; {
	case line <= titleLines && i == 0 && line == r.rows[0]+1:
		return fmt.Sprintf("; if it is a title or header, pass --skip %d", line)
	case c.purpose == asInput:
		return "; if the file is plain text, pass --format text"
	}
	return ""
}

// parseColumn sets one layer from its tags, which it may change but does not keep.
func (c *columnSyntax) parseColumn(r *Record, column int, tags []string) error {
	s, kind := &r.Sentence, c.columns[column]
	if column == c.gold {
		s = &r.gold
	}
	if kind == POSColumn || kind == XPOSColumn {
		for i, tag := range tags {
			if trim(tag) == "" {
				return r.errorf(i, "column %d has no tag", column+1)
			}
			if c.smallPOS[column] && max(tag[0], tag[len(tag)/2]) >= 'a' && isPOSInAnyCase(tag) {
				tags[i] = strings.ToUpper(tag)
			}
		}
		if kind == POSColumn {
			s.POS = slices.Clone(tags)
		} else {
			s.XPOS = slices.Clone(tags)
		}
		return nil
	}
	for i, tag := range tags {
		if c.unlettered[column] && isBareLabel(tag) && !isSpanTag(tag) {
			tag = "I-" + tag
		}
		standard, ok := c.labels.standard(tag)
		if !ok {
			return r.errorf(i, "%q in column %d is not a tag such as B-PER, I-PER or O%s", tag, column+1, c.advice(r, i))
		}
		tags[i] = standard
	}
	spans, repairs := Spans(tags)
	if column == c.target {
		if r.tags = tags; c.notation.scheme != IOB1 && !c.unlettered[column] && c.purpose == asGold {
			c.repairs += repairs
		}
	} else if column == c.gold {
		r.goldTags = tags
	}
	switch kind {
	case ChunkColumn:
		s.Chunks = spans
	case NERColumn:
		s.Entities = spans
	default:
		s.Words = joinCharacters(s.Words, spans)
	}
	return nil
}

// joinCharacters makes a word of each span, and of each character outside the spans.
func joinCharacters(characters []string, spans []Span) []string {
	var words []string
	end := 0
	for _, span := range spans {
		words = append(append(words, characters[end:span.Start]...), strings.Join(characters[span.Start:span.End], ""))
		end = span.End
	}
	return append(words, characters[end:]...)
}

func (c *columnSyntax) notes(name string) []string {
	var notes []string
	add := func(when bool, format string, args ...any) {
		if when {
			notes = append(notes, name+": "+fmt.Sprintf(format, args...))
		}
	}
	add(c.doubt != "", "%s; the last is read, and --columns picks another", c.doubt)
	add(c.gold >= 0 && c.gold != c.target-1, "column %d is read as the gold and column %d as the prediction", c.gold+1, c.target+1)
	add(c.repairs > 0, "spans that break the %s scheme, read as conlleval reads them: %d", c.notation.scheme, c.repairs)
	add(c.comments > 0, "lines that start with # and are read as comments: %d", c.comments)
	add(c.respacing > 0, "lines split at spaces, where the rest are split at tabs: %d", c.respacing)
	add(slices.Contains(c.unlettered, true), "the labels have no B- or I-, so neighbours with one label are read as one span")
	return notes
}
