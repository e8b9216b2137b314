package corpus

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A purpose is why a file is read. It settles what must be in the file, and which column is meant.
type purpose int

const (
	asInput      purpose = iota // to predict on: any layer may be missing
	asGold                      // to learn from or score against
	asPrediction                // to be scored: its last column of the task's kind counts
	asBoth                      // gold and prediction side by side
)

// A lineKind is the part that a line plays in a file.
type lineKind int

const (
	gapLine      lineKind = iota // ends a sentence
	commentLine                  // is carried along
	wordLine                     // is one of a sentence's lines
	sentenceLine                 // is a whole sentence
)

// A syntax reads and writes one format. Only parse may change it, and only in ways that fill does not see.
type syntax interface {
	// kind classifies a line. first is the first word line of the sentence so far, or "".
	kind(line, first string) lineKind
	// parse sets the record's Sentence from its lines.
	parse(r *Record) error
	// fill returns the record's lines with a prediction in them.
	fill(r *Record, task Task, predicted Sentence) ([]string, error)
}

// A Record is one sentence and the lines that it was read from.
type Record struct {
	Sentence Sentence
	Lines    []string // with the comments and blank lines around it, so that a file's records hold all its lines
	Path     string
	Line     int // the number of the line that holds its first word

	syntax   syntax
	rows     []int    // the places in Lines of the word lines
	tags     []string // the task's span tags, in the file's scheme
	gold     Sentence // the first of two annotations, when read asBoth
	goldTags []string
	merged   int // how many fewer tokens than words the text has, by its multiword tokens
}

// errorf makes the error for a fault on the record's word line i.
func (r *Record) errorf(i int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", r.Path, r.Line+r.rows[i]-r.rows[0], fmt.Sprintf(format, args...))
}

// Write writes the record as it came, in UTF-8 with LF line ends, with predicted's layer for the task filled in.
// A column file gains a column, CoNLL-U has its fields replaced, and plain text comes back as columns.
// It may run while another goroutine reads on.
func (r *Record) Write(w io.Writer, task Task, predicted Sentence) error {
	if r.syntax == nil {
		return errors.New("only a record that a Reader gave can be written")
	}
	if task != Segment {
		predicted.Words = r.Sentence.Words
	}
	if err := predicted.checkLayer(task); err != nil {
		return r.errorf(0, "%v", err)
	}
	lines, err := r.syntax.fill(r, task, predicted)
	if err != nil {
		return r.errorf(0, "%v", err)
	}
	return writeLines(w, lines)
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

// A Reader streams the sentences of a file or folder in flat memory.
type Reader struct {
	options Options
	purpose purpose
	labels  *labelBook
	paths   []string // the files still to come
	notes   []string

	// Of the file in hand:
	src      *source
	syntax   syntax
	format   Format
	task     Task
	preamble int // lines at the top that are not data
}

// Open starts to read sentences for prediction, so the file need have nothing but words. The path "-" is standard input.
//
// For the task Segment, a line of raw text gives one Word for each run of characters between spaces:
// split them with [Characters]. For SRL, plain text marks a predicate with asterisks, as in "Mira *sings* ."
// Each gives a Frame whose only argument is its V; with no mark, Frames is nil.
func Open(path string, options Options) (*Reader, error) {
	return open(path, options, asInput, newLabelBook())
}

func open(path string, options Options, why purpose, labels *labelBook) (*Reader, error) {
	options, err := options.checked()
	if err != nil {
		return nil, err
	}
	r := &Reader{options: options, purpose: why, labels: labels}
	if r.paths, r.notes, err = filesAt(path); err != nil {
		return nil, err
	}
	if err := r.nextFile(); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// Format is that of the file in hand.
func (r *Reader) Format() Format { return r.format }

// Notes says what the reader has skipped, repaired or decided for itself so far.
func (r *Reader) Notes() []string {
	if c, ok := r.syntax.(*columnSyntax); ok {
		return slices.Concat(r.notes, c.notes(r.src.name))
	}
	return slices.Clone(r.notes)
}

// Close lets go of the file.
func (r *Reader) Close() {
	if r.src != nil {
		r.src.close()
	}
}

// Next returns the next sentence, which has at least one word, or io.EOF after the last.
func (r *Reader) Next() (*Record, error) {
	record := &Record{}
	if err := r.read(record); err != nil {
		return nil, err
	}
	return record, nil
}

// read fills record, reusing its buffers.
func (r *Reader) read(record *Record) error {
	for {
		if err := r.gather(record); err != nil {
			return err
		}
		if len(record.rows) > 0 {
			break
		}
		if len(r.paths) == 0 {
			return io.EOF
		}
		if err := r.nextFile(); err != nil {
			return err
		}
	}
	if err := r.syntax.parse(record); err != nil {
		return err
	}
	if n := len(record.Sentence.Words); n > maxWords {
		return record.errorf(0, "the sentence has %d words, and the limit is %d: put each sentence on a line of its own", n, maxWords)
	}
	return nil
}

// gather takes the lines of one sentence. It leaves record without rows at the end of the file.
func (r *Reader) gather(record *Record) error {
	src := r.src
	*record = Record{Path: src.name, syntax: r.syntax, Lines: record.Lines[:0], rows: record.rows[:0]}
	take := func() {
		line, _ := src.next()
		record.Lines = append(record.Lines, line)
	}
	first := ""
	for line, ok := src.peek(0); ok; line, ok = src.peek(0) {
		kind := commentLine
		if src.number >= r.preamble {
			kind = r.syntax.kind(line, first)
		}
		if kind == gapLine && first != "" {
			break
		}
		if take(); kind == gapLine || kind == commentLine {
			continue
		}
		if first == "" {
			first, record.Line = line, src.number
		}
		if record.rows = append(record.rows, len(record.Lines)-1); kind == sentenceLine {
			return nil
		}
		if len(record.rows) > maxWords {
			return record.errorf(0, "the sentence is over the limit of %d words: end each with a blank line, or name a sentence column with --columns", maxWords)
		}
	}
	if _, more := src.peek(0); !more {
		return src.err
	}
	for range r.trailingLines() {
		take()
	}
	return nil
}

// trailingLines counts the coming lines that belong to the sentence just read: the blank ones, or all if no word follows.
func (r *Reader) trailingLines() int {
	if r.src.interactive {
		return 1
	}
	blank := 0
	for i := 0; ; i++ {
		line, ok := r.src.peek(i)
		if !ok {
			return i
		}
		kind := r.syntax.kind(line, "")
		if kind == wordLine {
			return blank
		}
		if kind == gapLine && blank == i && !strings.Contains(line, docStart) {
			blank++
		}
	}
}

// nextFile opens the next of the paths and works out how to read it.
func (r *Reader) nextFile() error {
	r.notes = r.Notes()
	r.Close()
	src, err := openSource(r.paths[0], r.options.Encoding)
	if err != nil {
		return err
	}
	r.src, r.paths = src, r.paths[1:]
	return r.recognise()
}
