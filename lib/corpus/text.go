package corpus

import (
	"regexp"
	"strings"
)

// predicateMark matches a word between asterisks.
var predicateMark = regexp.MustCompile(`\*([\pL\pN][^\s*]*)\*`)

// textSyntax is a sentence a line.
type textSyntax struct {
	segmented bool // split at white space alone
	task      Task
}

func (textSyntax) kind(line, _ string) lineKind {
	if strings.TrimSpace(line) == "" {
		return gapLine
	}
	return sentenceLine
}

func (t textSyntax) parse(r *Record) error {
	split := Tokenise
	if t.segmented {
		split = strings.Fields
	}
	s, line, done := &r.Sentence, r.Lines[r.rows[0]], 0
	if t.task == SRL {
		for _, mark := range predicateMark.FindAllStringSubmatchIndex(line, -1) {
			s.Words = append(s.Words, split(line[done:mark[0]])...)
			at := len(s.Words)
			s.Frames = append(s.Frames, Frame{Predicate: at, Arguments: []Span{{Start: at, End: at + 1, Label: "V"}}})
			s.Words, done = append(s.Words, split(line[mark[2]:mark[3]])...), mark[1]
		}
	}
	s.Words = append(s.Words, split(line[done:])...)
	return nil
}

func (textSyntax) fill(r *Record, task Task, predicted Sentence) ([]string, error) {
	var rows []string
	var err error
	switch task {
	case Segment:
		line, err := joinWords(predicted.Words)
		return r.withRows([]string{line})[:len(r.Lines)], err
	case Dependency:
		rows, err = conlluRows(predicted)
	default:
		rows, err = columnRows(task, predicted)
	}
	return append(rows, ""), err
}
