package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"io"
)

// A File is the sentences of a file or folder.
type File struct {
	Format        Format
	Task          Task // as given, or else what the file suggests: its last column, POS for CoNLL-U, none for plain text
	Sentences     []Sentence
	SurfaceTokens int      // as in the running text: fewer than the words where CoNLL-U has multiword tokens
	Columns       []Column // what each column of a column file was read as
	Scheme        Scheme   // of a column file's span tags
	Notes         []string // what was skipped, repaired or decided

	name  string
	doubt string // see columnSyntax
}

// ReadFile reads a whole file, a folder of files, or standard input for "-".
// If options name a task, every sentence must be annotated for it. A file with no sentence is an error.
func ReadFile(path string, options Options) (*File, error) {
	labels := newLabelBook()
	file, err := readFile(path, options, asGold, labels, nil)
	if note := labels.note(); err == nil && note != "" {
		file.Notes = append(file.Notes, note)
	}
	return file, err
}

// readFile shows each record to visit, if there is one. The record and its tags are good only until visit returns.
func readFile(path string, options Options, why purpose, labels *labelBook, visit func(*Record)) (*File, error) {
	r, err := open(path, options, why, labels)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	file := &File{name: path}
	if path == "-" {
		file.name = r.src.name
	}
	var record Record
	for {
		if err := r.read(&record); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		c, inColumns := r.syntax.(*columnSyntax)
		if file.Sentences == nil {
			file.Format, file.Task = r.format, r.task
			r.options.Task = r.task // The rest of a folder must agree.
			if inColumns {
				file.Columns, file.Scheme = c.columns, c.notation.scheme
			}
		}
		if inColumns {
			file.doubt = cmp.Or(file.doubt, c.doubt)
		}
		if task := r.options.Task; task != "" && !record.Sentence.Has(task) && record.Sentence.Words != nil && (options.Task != "" || r.format == Text) {
			return nil, record.errorf(0, "%s", lacking(r.format, task))
		}
		file.SurfaceTokens += len(record.Sentence.Words)
		for _, token := range record.markup.Multiword {
			file.SurfaceTokens -= token.End - token.Start - 1
		}
		if file.Sentences = append(file.Sentences, record.Sentence); visit != nil {
			visit(&record)
		}
	}
	if file.Sentences == nil {
		return nil, fmt.Errorf("%s holds no sentences", file.name)
	}
	file.Notes = r.Notes()
	return file, nil
}

// lacking says why a sentence in some format has no annotation for a task.
func lacking(format Format, task Task) string {
	switch {
	case task == Constituency && format != PropBank:
		return fmt.Sprintf("this reads as %s, with no trees: give bracketed trees, and pass --format brackets if it has them", format)
	case task == Dependency && (format == CoNLLU || format == CoNLLX):
		return "the sentence has no dependency annotation: its HEAD fields are all _"
	case task == Dependency:
		return fmt.Sprintf("this reads as %s, with no heads: give CoNLL-U or CoNLL-X, and pass --format conllu if it is that", format)
	case format == Text || format == Prose || format == Segmented:
		return fmt.Sprintf("this reads as plain text, with no %s tags: give a word and its tag a line, or pass --format columns", task)
	}
	return fmt.Sprintf("the sentence has no %s annotation: is --task right?", task)
}
