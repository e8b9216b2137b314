package corpus

import (
	"fmt"
	"slices"
	"strings"
)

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
		if words[i] = fields[c.word]; trim(words[i]) == "" {
			c.emptyWords++
		}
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
				c.recased++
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
	switch column {
	case c.target:
		if r.tags = tags; c.notation.scheme != IOB1 && !c.unlettered[column] && c.purpose == asGold {
			c.repairs += repairs
		}
	case c.gold:
		r.goldTags = tags
	}
	switch kind {
	case ChunkColumn, NERColumn:
		s.setSpans(Task(kind), tags)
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
