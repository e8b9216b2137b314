package corpus

import (
	"regexp"
	"strings"
)

// predicateMark matches a word between asterisks.
var predicateMark = regexp.MustCompile(`\*([\pL\pN][^\s*]*)\*`)

const splitAdvice = ": put each sentence on a line of its own, or pass --format prose"

// textSyntax is a sentence a line.
type textSyntax struct {
	segmented bool // split at white space alone
	task      Task
	tokeniser Tokeniser
	several   int // lines that seem to hold more than one sentence
}

func (*textSyntax) kind(line, _ string) lineKind {
	if strings.TrimSpace(line) == "" {
		return gapLine
	}
	return sentenceLine
}

func (t *textSyntax) parse(r *Record) error {
	tokeniser := t.tokeniser.Or(t.task)
	split := tokeniser.cut
	if t.segmented {
		split = strings.Fields
	}
	if n := len(r.Lines[r.rows[0]]); n > maxTextBytes && !t.segmented {
		return r.errorf(0, "the sentence has %d bytes, and the limit is %d%s", n, maxTextBytes, noteIf(r.format == Text, splitAdvice))
	}
	runs := strings.Fields(r.Lines[r.rows[0]])
	for i := 1; i < len(runs) && !t.segmented; i++ {
		if endsSentence(runs[i-1], runs[i]) {
			t.several++
			break
		}
	}
	r.text = strings.Join(runs, " ")
	s, done := &r.Sentence, 0
	if t.task == SRL {
		for _, mark := range predicateMark.FindAllStringSubmatchIndex(r.text, -1) {
			s.Words = append(s.Words, split(r.text[done:mark[0]])...)
			at := len(s.Words)
			s.Frames = append(s.Frames, Frame{Predicate: at, Arguments: []Span{{Start: at, End: at + 1, Label: "V"}}})
			s.Words, done = append(s.Words, split(r.text[mark[2]:mark[3]])...), mark[1]
		}
	}
	s.Words = append(s.Words, split(r.text[done:])...)
	if t.task != Segment {
		r.typed = s.Words
		s.Words = tokeniser.respell(s.Words, r.text)
	}
	return nil
}

func (*textSyntax) fill(r *Record, task Task, predicted Sentence) ([]string, error) {
	rows, err := plainRows(task, predicted)
	if task == Segment {
		rows = r.withRows(rows)[:len(r.Lines)]
	}
	return rows, err
}

// plainRows writes a prediction for a format that has no place for it.
func plainRows(task Task, predicted Sentence) ([]string, error) {
	if task == Segment {
		line, err := joinWords(predicted.Words)
		return []string{line}, err
	}
	rows, err := columnRows(task, predicted)
	return append(rows, ""), err
}

func (t *textSyntax) notes() []string {
	return said(noteIf(t.several > 0, "lines that are each read as one sentence but seem to hold several, which --format prose would split: %d", t.several))
}
