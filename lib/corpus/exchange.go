package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// An exchange is what the readers of other tools' formats have in common. Predictions for them come back as columns.
type exchange struct {
	tally
	task     Task // as given, or ""
	tagNames []string
	purpose  purpose
	labels   *labelBook
}

func (*exchange) fill(_ *Record, task Task, predicted Sentence) ([]string, error) {
	return plainRows(task, predicted)
}

// An item is one entry of a tool's export: a passage, or else a sentence. It has neither if it is skipped.
type item struct {
	line     int
	passage  *passage
	sentence *Sentence
}

// itemSyntax is a format that is read an item at a time.
type itemSyntax struct {
	*exchange
	next    func() (item, error) // io.EOF after the last
	line    int
	waiting []Sentence // of the item in hand
}

func (s *itemSyntax) gather(_ *source, r *Record) error {
	for len(s.waiting) == 0 {
		next, err := s.next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		s.line = next.line
		switch {
		case next.passage != nil:
			r.passage = next.passage
			s.waiting = next.passage.sentences(cmp.Or(s.task, NER), &s.tally)
		case next.sentence != nil && len(next.sentence.Words) > 0:
			s.waiting = []Sentence{*next.sentence}
		default:
			continue
		}
		if len(s.waiting) == 0 {
			s.add("texts left out because they are empty", 1)
		}
	}
	r.Sentence = s.waiting[0]
	s.waiting = s.waiting[1:]
	r.Line = s.line
	r.Lines = append(r.Lines, strings.Join(r.Sentence.Words, " "))
	r.rows = append(r.rows, 0)
	return nil
}

func (*itemSyntax) parse(*Record) error { return nil }

// rowSyntax is a format with a word a line, comments that start with #, and a blank line after each sentence.
type rowSyntax struct{ *exchange }

func (rowSyntax) kind(line, first string) lineKind { return conlluSyntax{}.kind(line, first) }

// columns cuts a record's word lines, at tabs or else at spaces, into at least so many columns.
func (r *Record) columns(least int) ([][]string, error) {
	var columns [][]string
	for i, line := range r.wordLines() {
		fields := strings.Split(trim(line), "\t")
		if len(fields) < least || slices.Contains(fields, "") {
			fields = appendFields(nil, line)
		}
		if len(fields) < least {
			return nil, r.errorf(i, "%.60q has %d columns, but the format has at least %d", line, len(fields), least)
		}
		if i == 0 {
			columns = make([][]string, len(fields))
		}
		if len(fields) != len(columns) {
			return nil, r.errorf(i, "the line has %d columns, but the sentence's first line has %d", len(fields), len(columns))
		}
		for k, field := range fields {
			columns[k] = append(columns[k], trim(field))
		}
	}
	return columns, nil
}

// setHeads checks arcs as CoNLL-U's are checked.
func (e *exchange) setHeads(r *Record, heads, relations []string) error {
	word, err := conlluSyntax{task: e.task, purpose: e.purpose, labels: e.labels}.parseHeads(&r.Sentence, heads, relations)
	if err != nil && e.purpose != asInput {
		return r.errorf(word, "%v", err)
	}
	return nil
}

// setSpanTags sets the chunks or the entities from tags of any scheme.
func (e *exchange) setSpanTags(s *Sentence, layer Task, tags []string) error {
	for i, tag := range tags {
		var ok bool
		if tags[i], ok = e.labels.standard(tag); !ok {
			return fmt.Errorf("%q is not a tag such as B-PER or O: is --task right?", tag)
		}
	}
	_, repairs := Spans(tags)
	e.add("spans that do not begin with B or S, or lack their E, and are read as conlleval reads them", repairs)
	s.setSpans(layer, tags)
	return nil
}

func repeated(field string, n int) []string { return slices.Repeat([]string{field}, n) }

func numbersFrom(first, n int) []string {
	numbers := make([]string, n)
	for i := range numbers {
		numbers[i] = strconv.Itoa(first + i)
	}
	return numbers
}
