package corpus

import (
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

// A syntax reads and writes one format. Reading may change it only in ways that fill does not see.
type syntax interface {
	// parse sets the record's Sentence from what was gathered.
	parse(r *Record) error
	// fill returns the record's lines with a prediction in them.
	fill(r *Record, task Task, predicted Sentence) ([]string, error)
	// notes says what was skipped, repaired or decided in the file so far.
	notes() []string
}

// A Reader streams the sentences of a file or folder in flat memory.
type Reader struct {
	options Options
	purpose purpose
	labels  *labelBook
	paths   []string // the files still to come
	notes   []fileNote
	given   int // how many sentences

	// Of the file in hand:
	src          *source
	syntax       syntax
	format       Format
	task         Task
	preamble     int    // lines at the top that are not data
	document     int    // how many document marks have gone by
	documentName string // that of the last sentence, in a format that names it on every line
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
func (r *Reader) Notes() []string { return summarise(r.allNotes()) }

// note says something about the file in hand.
func (r *Reader) note(format string, args ...any) {
	r.notes = append(r.notes, fileNote{r.src.name, fmt.Sprintf(format, args...)})
}

func (r *Reader) allNotes() []fileNote {
	notes := slices.Clone(r.notes)
	if r.syntax != nil {
		for _, note := range r.syntax.notes() {
			notes = append(notes, fileNote{r.src.name, note})
		}
	}
	return notes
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
	r.given++
	record.number = r.given
	if err := r.syntax.parse(record); err != nil {
		return err
	}
	if r.startsDocument(record) {
		r.document++
	}
	record.Sentence.Origin = Origin{File: record.Path, Line: record.Line, Document: r.document}
	if n := len(record.Sentence.Words); n > maxWords {
		return record.errorf(0, "the sentence has %d words, and the limit is %d%s", n, maxWords, noteIf(r.format == Text, splitAdvice))
	}
	return nil
}

// nextFile opens the next of the paths and works out how to read it.
func (r *Reader) nextFile() error {
	r.notes, r.syntax = r.allNotes(), nil
	r.Close()
	src, err := openSource(r.paths[0], r.options.Encoding)
	if err != nil {
		return err
	}
	r.src, r.paths = src, r.paths[1:]
	r.document, r.documentName = 0, ""
	if r.purpose == asInput {
		src.listen()
	}
	return r.recognise()
}

// startsDocument reports whether a record has a document mark above it or, in PropBank, a new document's name.
func (r *Reader) startsDocument(record *Record) bool {
	if record.passage != nil {
		return true
	}
	if r.format == PropBank {
		previous := r.documentName
		r.documentName = appendFields(nil, record.Lines[record.rows[0]])[0]
		return r.documentName != previous
	}
	return slices.ContainsFunc(record.Lines[:record.rows[0]], func(line string) bool {
		return strings.Contains(line, docStart) || strings.HasPrefix(line, "# newdoc") || strings.HasPrefix(line, beginDocument)
	})
}
