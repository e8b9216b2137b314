package corpus

import (
	"cmp"
	"errors"
	"io"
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

// recogniseExchange sets the syntax if the file is in another tool's format: one that the options name, or whose mark it bears.
func (r *Reader) recogniseExchange() (bool, error) {
	e := &exchange{task: r.options.Task, tagNames: r.options.TagNames, purpose: r.purpose, labels: r.labels}
	r.format = r.options.Format
	r.preamble = r.options.Skip
	r.task = NER
	var err error
	switch {
	case jsonReaders[r.format] != nil, r.format == "" && opensJSON(r.src, r.preamble):
		err = r.openJSON(e)
	default:
		return false, nil
	}
	r.task = cmp.Or(r.options.Task, r.task)
	return true, err
}
