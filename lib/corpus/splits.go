package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Paths are the files or folders of each split, which are joined in order. "-" is standard input.
type Paths struct {
	Train, Dev, Test []string
}

// FromFiles is [FromPaths] with one path a split. dev and test may be "".
func FromFiles(train, dev, test string, options Options) (*Corpus, error) {
	return FromPaths(Paths{Train: []string{train}, Dev: said(dev), Test: said(test)}, options)
}

// FromPaths makes a corpus of a user's own files. Without dev, [Corpus.HoldOutDev] takes some from train. If a training
// path is a folder whose files are named for their splits, such as train.txt, dev.txt and test.txt, they are used as such.
func FromPaths(paths Paths, options Options) (*Corpus, error) {
	if len(paths.Train) == 0 {
		return nil, errors.New("a corpus needs a training file")
	}
	c := &Corpus{Name: joinedName(paths.Train)}
	paths, notes, err := paths.withNamedSplits()
	if err != nil {
		return nil, err
	}
	c.Notes = notes
	labels := newLabelBook()
	splits := []*[]Sentence{&c.Train, &c.Dev, &c.Test}
	for i, split := range [][]string{paths.Train, paths.Dev, paths.Test} {
		for _, path := range split {
			file, err := readFile(path, options, asGold, labels, nil)
			if err != nil {
				return nil, err
			}
			if err := file.checkLearnable(); err != nil {
				return nil, fmt.Errorf("%s: %w", file.name, err)
			}
			*splits[i] = append(*splits[i], file.Sentences...)
			c.Task = file.Task
			c.Notes = append(c.Notes, file.Notes...)
			options.Task = file.Task // The other files must agree.
		}
	}
	c.Notes = append(c.Notes, said(labels.note())...)
	if c.Dev == nil {
		if len(c.Train) < 2 {
			return nil, fmt.Errorf("%s holds one sentence, so none can be held out: end each sentence with a blank line, or give --dev", paths.Train[0])
		}
		c.HoldOutDev()
	}
	c.noteUnseenLabels()
	if tags, standard := findPunctuation(c.Task, c.Train); c.Task == Constituency && !standard {
		c.Punctuation = tags
		c.Notes = append(c.Notes, fmt.Sprintf("the tags are not Penn's, so scores leave out those whose words are punctuation marks: %s", cmp.Or(strings.Join(tags, " "), "none")))
	}
	return c, nil
}

// joinedName names a corpus after its training files.
func joinedName(paths []string) string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = filepath.Base(path)
	}
	return strings.Join(names, "+")
}

// withNamedSplits replaces each training folder that has files named for their splits with those files.
// Dev and test files that were given are used in place of the folder's.
func (p Paths) withNamedSplits() (found Paths, notes []string, err error) {
	for _, path := range p.Train {
		splits, err := splitsIn(path)
		if err != nil {
			return Paths{}, nil, err
		}
		if splits[0] != path {
			notes = append(notes, fmt.Sprintf("the splits are found by name in %s, and only %s is trained on", path, filepath.Base(splits[0])))
		}
		found.Train = append(found.Train, splits[0])
		found.Dev = append(found.Dev, said(splits[1])...)
		found.Test = append(found.Test, said(splits[2])...)
	}
	if len(p.Dev) > 0 {
		found.Dev = p.Dev
	}
	if len(p.Test) > 0 {
		found.Test = p.Test
	}
	return found, notes, nil
}

// checkLearnable refuses what would train without complaint and mean nothing.
func (f *File) checkLearnable() error {
	if f.Task == "" {
		return fmt.Errorf("it reads as %s with no tags to learn: give a word and its tag a line, or name the columns with --columns", f.Format)
	}
	if f.doubt != "" {
		return fmt.Errorf("%s: say which with --columns, such as --columns %s", f.doubt, f.firstChoice())
	}
	words, characters := 0, 0
	for i, s := range f.Sentences {
		if !s.Has(f.Task) {
			return fmt.Errorf("sentence %d has no %s annotation: name the task with --task", i+1, f.Task)
		}
		if words += len(s.Words); f.Task == Segment {
			characters += len(Characters(s.Words...))
		}
	}
	if f.Task == Segment && words == len(f.Sentences) && characters > 4*words {
		return fmt.Errorf("none of its %d lines is segmented: put spaces between the words", words)
	}
	layers := []Task{f.Task}
	if f.Task == Dependency || f.Task == Constituency {
		layers = append(layers, POS) // A parser learns a tagger too.
	}
	for _, layer := range layers {
		if n := len(Labels(layer, f.Sentences)); n > maxLabels {
			advice := noteIf(f.Format == Columns, ": if that is the wrong column, name the right one with --columns")
			return fmt.Errorf("it has %d different %s labels, and the limit is %d%s", n, layer, maxLabels, advice)
		}
	}
	return nil
}

// firstChoice is the list of columns that picks the first of the task's kind.
func (f *File) firstChoice() string {
	columns := slices.Clone(f.Columns)
	for i := range columns {
		if columns[i] == Column(f.Task) && slices.Contains(columns[:i], columns[i]) {
			columns[i] = IgnoredColumn
		}
	}
	return joinNames(columns, ",")
}

func (c *Corpus) noteUnseenLabels() {
	seen := Labels(c.Task, c.Train)
	unseen := slices.DeleteFunc(Labels(c.Task, slices.Concat(c.Dev, c.Test)), func(label string) bool {
		_, found := slices.BinarySearch(seen, label)
		return found
	})
	if len(unseen) > 0 {
		c.Notes = append(c.Notes, fmt.Sprintf("labels that dev or test has but train lacks count as misses: %.200s", strings.Join(unseen, ", ")))
	}
}
