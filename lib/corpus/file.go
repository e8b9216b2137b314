package corpus

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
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

	name   string
	unread bool            // see layout
	doubts map[Task]string // see columnSyntax
}

// ReadFile reads a whole file, a folder of files, or standard input for "-". If options name a task, every sentence
// must have its layer, though words may be [Unannotated]. A file with no sentence is an error, and so is one that
// seems to be misread, such as one whose words all hold their tags.
func ReadFile(path string, options Options) (*File, error) {
	labels := newLabelBook()
	file, err := readGold(path, options, labels)
	if err != nil {
		return nil, err
	}
	file.Notes = append(file.Notes, said(labels.note())...)
	return file, nil
}

// readGold reads and checks an annotated file.
func readGold(path string, options Options, labels *labelBook) (*File, error) {
	file, err := readFile(path, options, asGold, labels, nil)
	if err != nil {
		return nil, err
	}
	return file, file.checkGold(options)
}

func (f *File) checkGold(options Options) error {
	if err := f.settle(f.Task); err != nil && options.Task != "" {
		return err
	}
	if f.unread && f.Task == POS && options.Task == "" && options.Columns == nil {
		return fmt.Errorf("%s: the tags of column %d are of no known kind: if they mark spans, spell them as B-PER, I-PER and O; "+
			"otherwise name them with --columns, or pass --task pos for those of column %d", f.name, len(f.Columns), slices.Index(f.Columns, POSColumn)+1)
	}
	return f.check(options)
}

// readFile shows each record to visit, if there is one. The record and its tags are good only until visit returns.
func readFile(path string, options Options, why purpose, labels *labelBook, visit func(*Record)) (*File, error) {
	r, err := open(path, options, why, labels)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	file := &File{name: path, doubts: map[Task]string{}}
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
				file.Columns, file.Scheme, file.unread = c.columns, c.notation.scheme, c.unread
			}
		}
		if inColumns {
			maps.Copy(file.doubts, c.doubts)
		}
		if task := r.options.Task; task != "" && r.format == Text && !record.Sentence.Has(task) {
			return nil, record.errorf(0, "%s", lacking(Text, task))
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

func (f *File) note(format string, args ...any) {
	f.Notes = append(f.Notes, f.name+": "+fmt.Sprintf(format, args...))
}

// has reports whether any sentence has the task's layer.
func (f *File) has(task Task) bool {
	return slices.ContainsFunc(f.Sentences, func(s Sentence) bool { return s.Has(task) })
}

// settle makes task the file's own, or names the first sentence that lacks its layer.
func (f *File) settle(task Task) error {
	f.Task = task
	if task == POS {
		f.completePOS()
		f.readTagChoices()
	}
	for _, s := range f.Sentences {
		if s.Words != nil && !s.Has(task) {
			return fmt.Errorf("%s: %s", s.Origin, lacking(f.Format, task))
		}
	}
	return nil
}

// completePOS takes XPOS if the file has no other tags, and marks as unannotated the sentences that have none among some that do.
func (f *File) completePOS() {
	if !f.has(POS) {
		for i, s := range f.Sentences {
			f.Sentences[i].POS = s.XPOS
		}
		if !f.has(POS) {
			return
		}
		f.note("UPOS is empty, so the tags are those of XPOS")
	}
	for i, s := range f.Sentences {
		if s.POS == nil {
			f.Sentences[i].POS = slices.Repeat([]string{Unannotated}, len(s.Words))
		}
	}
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
