package corpus

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

const holdOutEvery = 20

// FromFiles makes a corpus of a user's own files, folders or standard input. dev and test may be "".
// Without dev, every 20th training sentence is held out for it. If train is a folder whose files are named
// for their splits, such as train.txt, dev.txt and test.txt, they are used as such.
func FromFiles(train, dev, test string, options Options) (*Corpus, error) {
	c := &Corpus{Name: filepath.Base(train)}
	paths, err := splitsIn(train)
	if err != nil {
		return nil, err
	}
	if paths[0] != train {
		c.Notes = append(c.Notes, fmt.Sprintf("the splits are found by name in %s, and only %s is trained on", train, filepath.Base(paths[0])))
	}
	paths[1], paths[2] = cmp.Or(dev, paths[1]), cmp.Or(test, paths[2])
	labels := newLabelBook()
	for i, split := range []*[]Sentence{&c.Train, &c.Dev, &c.Test} {
		if paths[i] == "" && i > 0 {
			continue
		}
		file, err := readFile(paths[i], options, asGold, labels, nil)
		if err != nil {
			return nil, err
		}
		if err := file.checkLearnable(); err != nil {
			return nil, fmt.Errorf("%s: %w", file.name, err)
		}
		*split, c.Task, options.Task = file.Sentences, file.Task, file.Task
		c.Notes = append(c.Notes, file.Notes...)
	}
	if note := labels.note(); note != "" {
		c.Notes = append(c.Notes, note)
	}
	if c.Dev == nil {
		if len(c.Train) < 2 {
			return nil, fmt.Errorf("%s holds one sentence, so none can be held out: end each sentence with a blank line, or give --dev", train)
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

// HoldOutDev moves every 20th training sentence to Dev, or the last of fewer than 20, and says so in Notes.
func (c *Corpus) HoldOutDev() {
	all, note := c.Train, "dev is every 20th training sentence, held out"
	if len(all) < holdOutEvery {
		note = "dev is the last training sentence, held out"
	}
	c.Train, c.Dev, c.Notes = make([]Sentence, 0, len(all)), nil, append(c.Notes, note)
	for i, s := range all {
		if (i+1)%min(holdOutEvery, len(all)) == 0 {
			c.Dev = append(c.Dev, s)
		} else {
			c.Train = append(c.Train, s)
		}
	}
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
