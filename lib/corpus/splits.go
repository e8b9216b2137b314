package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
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
			file, err := readGold(path, options, labels)
			if err != nil {
				return nil, err
			}
			if err := file.checkLearnable(); err != nil {
				return nil, err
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
	if err := c.Check(); err != nil {
		return nil, fmt.Errorf("%s: %w", strings.Join(paths.Train, ", "), err)
	}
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
