package corpus

import (
	"cmp"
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
		words[i] = fields[c.word]
		if c.mark != "" && languageMark.MatchString(words[i]) {
			_, words[i], _ = strings.Cut(words[i], ":")
		}
		if trim(words[i]) == "" {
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
	r.tags = map[Task][]string{}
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
	case line <= c.skippable:
		return fmt.Sprintf("; if it is a title or header, pass --skip %d", c.skippable)
	case c.purpose == asInput:
		return "; if the file is plain text, pass --format text"
	}
	return ""
}

// parseColumn sets one layer from its tags, which it may change.
func (c *columnSyntax) parseColumn(r *Record, column int, tags []string) (err error) {
	s := &r.Sentence
	if column == c.gold {
		s = &r.gold
	}
	switch kind := c.columns[column]; kind {
	case POSColumn:
		s.POS, err = c.parsePOS(r, column, tags)
	case XPOSColumn:
		s.XPOS, err = c.parsePOS(r, column, tags)
	case SegmentColumn:
		err = c.standardise(r, column, tags)
		spans, _ := Spans(tags)
		s.Words = joinCharacters(s.Words, spans)
	default:
		s.Choices = append(s.Choices, c.spanChoices(column, tags)...)
		err = c.standardise(r, column, tags)
		s.setSpans(Task(kind), tags)
		if column == c.gold {
			r.goldTags = tags
		} else {
			r.tags[Task(kind)] = tags
		}
	}
	return err
}

func (c *columnSyntax) parsePOS(r *Record, column int, tags []string) ([]string, error) {
	for i, tag := range tags {
		if trim(tag) == "" {
			return nil, r.errorf(i, "column %d has no tag: write %s for a word that is not annotated", column+1, Unannotated)
		}
		if c.smallPOS[column] && max(tag[0], tag[len(tag)/2]) >= 'a' && isPOSInAnyCase(tag) {
			tags[i] = strings.ToUpper(tag)
			c.recased++
		}
	}
	return slices.Clone(tags), nil
}

// standardise respells a column's span tags, in place, with the letters BIESO.
func (c *columnSyntax) standardise(r *Record, column int, tags []string) error {
	n := c.notations[column]
	for i, tag := range tags {
		if n.underscore && isOutside(tag) && (c.purpose == asGold || column == c.gold) {
			return r.errorf(i, "column %d has its first O here, so the _ above were read as outside any span: if they mean not annotated, move this sentence to the top", column+1)
		}
		standard, ok := c.labels.standard(n.read(tag))
		if !ok {
			return r.errorf(i, "%q in column %d is not a tag such as B-PER, I-PER or O%s", tag, column+1, cmp.Or(c.advice(r, i), c.spellingAdvice(column)))
		}
		tags[i] = standard
	}
	if column == c.target && c.purpose == asGold && n.scheme != IOB1 && n.letters != "IIEE" && !slices.Contains(tags, Unannotated) {
		_, repairs := Spans(tags)
		c.repairs += repairs
	}
	return nil
}

// spellingAdvice gives the two ways out for a column whose tags are not spelt as spans are.
func (c *columnSyntax) spellingAdvice(column int) string {
	columns := slices.Clone(c.columns)
	columns[column] = IgnoredColumn
	if c.places(POSColumn) == nil {
		columns[column] = POSColumn
	}
	return "; respell it or, if the column marks no spans, pass --columns " + joinNames(columns, ",")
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
