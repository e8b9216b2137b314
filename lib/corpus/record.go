package corpus

import (
	"errors"
	"fmt"
	"io"
	"slices"
)

// A Record is one sentence and the lines that it was read from.
type Record struct {
	Sentence Sentence
	Lines    []string // with the comments and blank lines around it; of brackets and prose, only its own text
	Path     string
	Line     int // the number of the line that holds its first word

	format    Format
	syntax    syntax
	number    int      // of the sentence, from 1
	rows      []int    // the places in Lines of the word lines
	text      string   // the sentence as typed, if the file is running text
	typed     []string // its words, before a tokeniser respelt any
	spellings []string // the words as a file of trees escapes them
	markup    Markup
	passage   *passage          // the text that the sentence is the first of, in a format of offsets
	tags      map[Task][]string // a column file's chunk and entity tags, in its own scheme
	gold      Sentence          // the first of two annotations, when read asBoth
	goldTags  []string
}

// errorf makes the error for a fault on the record's word line i.
func (r *Record) errorf(i int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", r.Path, r.Line+r.rows[i]-r.rows[0], fmt.Sprintf(format, args...))
}

// Write writes the record as it came, in UTF-8 with LF line ends, with predicted's layer for the task filled in.
// A column file gains a column, CoNLL-U has its fields replaced, and plain text comes back as columns.
//
// Dependencies always come back as CoNLL-U, with predicted's tags where the file had none. A phrase tree comes back
// on one line, except that PropBank has its parse bits replaced. Write may run while another goroutine reads on.
func (r *Record) Write(w io.Writer, task Task, predicted Sentence) error {
	if r.syntax == nil {
		return errors.New("only a record that a Reader gave can be written")
	}
	if task != Segment {
		predicted.Words = r.typedWords()
	}
	predicted.UnannotatedChunks = nil // A prediction that began as a copy of the gold still has these.
	predicted.UnannotatedEntities = nil
	lines, err := r.filled(task, predicted)
	if err != nil {
		return r.errorf(0, "%v", err)
	}
	return writeLines(w, lines)
}

// typedWords are the words as the file has them.
func (r *Record) typedWords() []string {
	if r.typed != nil {
		return r.typed
	}
	return r.Sentence.Words
}

func (r *Record) filled(task Task, predicted Sentence) ([]string, error) {
	switch err := predicted.checkLayer(task); {
	case err != nil:
		return nil, err
	case task == Dependency && r.format != CoNLLU && r.format != CoNLLX:
		return r.asCoNLLU(predicted)
	case task == Constituency && r.format == Brackets:
		return []string{predicted.Tree.over(r.spellings)}, nil
	case task == Constituency && r.format != PropBank:
		return []string{predicted.Tree.over(predicted.Words)}, nil
	}
	return r.syntax.fill(r, task, predicted)
}

// withRows returns the record's lines with the word lines replaced, one for one or all together, and a blank line to end the sentence.
func (r *Record) withRows(rows []string) []string {
	lines := slices.Clone(r.Lines)
	last := r.rows[len(r.rows)-1]
	if last == len(lines)-1 {
		lines = append(lines, "")
	}
	if len(rows) != len(r.rows) {
		return slices.Replace(lines, r.rows[0], last+1, rows...)
	}
	for i, row := range rows {
		lines[r.rows[i]] = row
	}
	return lines
}
