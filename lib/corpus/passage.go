package corpus

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// A passage is a text as annotation tools keep it. Its spans count code points, not words, and may overlap.
type passage struct {
	name   string // the tool's name or number for it, if any
	text   []rune
	tokens []Span // nil unless the tool has split the text
	spans  []Span
}

// mark adds a span. If the file quotes the span's text, the offsets must give that text, in code points or else in UTF-16 units.
func (p *passage) mark(span Span, quote string) error {
	if span.Label == "" {
		return fmt.Errorf("the span from %d to %d has no label", span.Start, span.End)
	}
	narrow := Span{Start: codePoints(p.text, span.Start), End: codePoints(p.text, span.End), Label: span.Label}
	switch {
	case p.holds(span) && (quote == "" || p.quotes(span, quote)):
		p.spans = append(p.spans, span)
	case quote != "" && p.holds(narrow) && p.quotes(narrow, quote):
		p.spans = append(p.spans, narrow)
	case p.holds(span):
		return fmt.Errorf("the span %s quotes %.40q, but the text from %d to %d is %.40q", span.Label, quote, span.Start, span.End, p.at(span))
	default:
		return fmt.Errorf("the span %s from %d to %d is not within the text's %d characters", span.Label, span.Start, span.End, len(p.text))
	}
	return nil
}

func (p *passage) holds(span Span) bool {
	return 0 <= span.Start && span.Start <= span.End && span.End <= len(p.text)
}

func (p *passage) at(span Span) string { return string(p.text[span.Start:span.End]) }

// quotes allows for the tools that write a line break as a space or as \n.
func (p *passage) quotes(span Span, quote string) bool {
	words := func(text string) []string { return strings.Fields(strings.ReplaceAll(text, `\n`, " ")) }
	return slices.Equal(words(p.at(span)), words(quote))
}

// codePoints turns an offset in UTF-16 units, as Java and JavaScript count, into one in code points.
func codePoints(text []rune, units int) int {
	for i, r := range text {
		if units <= 0 {
			return i + units
		}
		units -= utf16.RuneLen(r)
	}
	return len(text) + units
}

// trimmed returns the span without the white space at its ends.
func (p *passage) trimmed(span Span) Span {
	for span.Start < span.End && unicode.IsSpace(p.text[span.Start]) {
		span.Start++
	}
	for span.Start < span.End && unicode.IsSpace(p.text[span.End-1]) {
		span.End--
	}
	return span
}

// passageOf joins a sentence's words with spaces, and marks the task's layer. A POS tag is a span of one word.
func passageOf(task Task, s Sentence) (*passage, error) {
	if err := checkFields(s.Words, ""); err != nil {
		return nil, err
	}
	p := &passage{text: []rune(strings.Join(s.Words, " "))}
	start := 0
	for _, word := range s.Words {
		end := start + utf8.RuneCountInString(word)
		p.tokens = append(p.tokens, Span{Start: start, End: end})
		start = end + 1
	}
	switch task {
	case "", Segment:
	case POS:
		for i, tag := range s.POS {
			if tag != Unannotated {
				p.spans = append(p.spans, Span{Start: p.tokens[i].Start, End: p.tokens[i].End, Label: tag})
			}
		}
	case Chunk, NER:
		for _, span := range s.Spans(task) {
			p.spans = append(p.spans, Span{Start: p.tokens[span.Start].Start, End: p.tokens[span.End-1].End, Label: span.Label})
		}
	default:
		return nil, fmt.Errorf("a format of labelled spans has no place for the task %s: choose ner, chunk or pos", task)
	}
	return p, nil
}
