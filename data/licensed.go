package data

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
)

// A licensedCorpus is one that only its owner can supply.
type licensedCorpus struct {
	tasks       []corpus.Task
	splits      [3][]string // the names that train, dev and test go by; if nil, any with those words in them
	punctuation []string    // of its dependency conversions
}

var licensed = map[string]licensedCorpus{
	"conll2003": {
		tasks:  []corpus.Task{corpus.NER, corpus.Chunk, corpus.POS},
		splits: [3][]string{{"eng.train", "train.txt"}, {"eng.testa", "valid.txt", "dev.txt"}, {"eng.testb", "test.txt"}},
	},
	"ptb": {tasks: []corpus.Task{corpus.Constituency, corpus.Dependency}, punctuation: []string{",", ":", ".", "``", "''"}},
	"ctb": {tasks: []corpus.Task{corpus.Dependency}, punctuation: []string{"PU"}},
}

// LoadLicensed reads an owner's copy of a corpus that may not be passed on. The task "" is the first one listed.
//
//   - "conll2003" (NER, Chunk, POS): eng.train, eng.testa and eng.testb, or train.txt, valid.txt (or dev.txt) and test.txt.
//   - "ptb" (Constituency): the Penn Treebank's wsj_*.mrg files, at any depth, of which sections 02 to 21 are train,
//     22 dev and 23 test; or else files of trees with train, dev and test in their names.
//   - "ptb" and "ctb" (Dependency): a conversion to CoNLL-X or CoNLL-U, in files with train, dev and test in their names.
//
// Any file may be gzipped.
func LoadLicensed(name, dir string, task corpus.Task) (*corpus.Corpus, error) {
	known, ok := licensed[name]
	if !ok {
		return nil, fmt.Errorf("unknown licensed corpus %q: choose from %s", name, strings.Join(slices.Sorted(maps.Keys(licensed)), ", "))
	}
	task, err := Entry{Name: name, Tasks: known.tasks}.task(task)
	if err != nil {
		return nil, err
	}
	var c *corpus.Corpus
	if task == corpus.Constituency {
		c, err = readSections(dir)
	}
	if c == nil && err == nil {
		c, err = known.readSplits(name, dir, task)
	}
	if err != nil {
		return nil, err
	}
	c.Name = name
	if task == corpus.Dependency && slices.ContainsFunc(c.Train, known.marksPunctuation) {
		c.Punctuation = slices.Clone(known.punctuation)
	}
	return c, nil
}

// marksPunctuation is false throughout a conversion that has only other tags, such as the universal ones.
func (l licensedCorpus) marksPunctuation(s corpus.Sentence) bool {
	return slices.ContainsFunc(slices.Concat(s.POS, s.XPOS), func(tag string) bool { return slices.Contains(l.punctuation, tag) })
}

func (l licensedCorpus) readSplits(name, dir string, task corpus.Task) (*corpus.Corpus, error) {
	var paths [3]string
	for i, split := range []string{"train", "dev", "test"} {
		if names := l.splits[i]; names != nil {
			if paths[i] = firstIn(dir, names); paths[i] == "" {
				return nil, fmt.Errorf("%s is not a folder with the %s file %s", dir, name, strings.Join(names, " or "))
			}
			continue
		}
		matches, _ := fs.Glob(os.DirFS(dir), "[^.]*") // The pattern is sound.
		matches = slices.DeleteFunc(matches, func(file string) bool {
			file = strings.ToLower(file)
			return !strings.Contains(file, split) && (split != "dev" || !strings.Contains(file, "valid"))
		})
		if len(matches) != 1 {
			return nil, fmt.Errorf("%s must be a folder with one %s file named for each of train, dev and test (or, for trees, the wsj_*.mrg files), but it has %d for %s",
				dir, name, len(matches), split)
		}
		paths[i] = filepath.Join(dir, matches[0])
	}
	return corpus.FromFiles(paths[0], paths[1], paths[2], corpus.Options{Task: task})
}

var wsjFile = regexp.MustCompile(`(?i)^wsj_(\d\d)\d\d\.mrg(\.gz)?$`)

// readSections reads the standard split of the Wall Street Journal, or returns nil if dir has none of its files.
func readSections(dir string) (*corpus.Corpus, error) {
	sections, seen := map[int][]string{}, map[string]bool{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if parts := wsjFile.FindStringSubmatch(entry.Name()); parts != nil {
			document := strings.ToLower(entry.Name()[:len("wsj_0000")])
			if seen[document] {
				return fmt.Errorf("it holds %s twice: name the one folder that has the sections", document)
			}
			section, _ := strconv.Atoi(parts[1])
			sections[section], seen[document] = append(sections[section], filepath.Join(dir, path)), true
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("reading the folder %s: %w", dir, err)
	} else if len(sections) == 0 {
		return nil, nil
	}
	var r recipe
	var paths []string
	for section := 2; section <= 23; section++ {
		if sections[section] == nil {
			return nil, fmt.Errorf("%s lacks section %02d of the Wall Street Journal, and the standard split needs 02 to 23", dir, section)
		}
		paths = append(paths, sections[section]...)
		split := cmp.Or(map[int]string{22: "dev", 23: "test"}[section], "train")
		r.files = append(r.files, slices.Repeat([]pin{{split: split}}, len(sections[section]))...)
	}
	c := &corpus.Corpus{Task: corpus.Constituency, Notes: []string{"sections 02 to 21 are train, 22 is dev and 23 is test"}}
	return c, r.read(c, paths)
}

func firstIn(dir string, names []string) string {
	for _, name := range names {
		for _, suffix := range []string{"", ".gz", ".txt"} {
			path := filepath.Join(dir, name+suffix)
			if _, err := os.Stat(path); err == nil {
				return path
			}
		}
	}
	return ""
}
