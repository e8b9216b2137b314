package data

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
)

// A licensedCorpus is one that only its owner can supply.
type licensedCorpus struct {
	tasks  []corpus.Task
	splits [3][]string // the names that train, dev and test go by
}

var licensed = map[string]licensedCorpus{
	"conll2003": {
		tasks:  []corpus.Task{corpus.NER, corpus.Chunk, corpus.POS},
		splits: [3][]string{{"eng.train", "train.txt"}, {"eng.testa", "valid.txt", "dev.txt"}, {"eng.testb", "test.txt"}},
	},
}

// LoadLicensed reads an owner's copy of a corpus that may not be passed on. It knows "conll2003", as a folder with
// eng.train, eng.testa and eng.testb, or train.txt, valid.txt (or dev.txt) and test.txt, gzipped or not.
// The task "" is the corpus's default.
func LoadLicensed(name, dir string, task corpus.Task) (*corpus.Corpus, error) {
	known, ok := licensed[name]
	if !ok {
		return nil, fmt.Errorf("unknown licensed corpus %q: choose from %s", name, strings.Join(slices.Sorted(maps.Keys(licensed)), ", "))
	}
	task, err := Entry{Name: name, Tasks: known.tasks}.task(task)
	if err != nil {
		return nil, err
	}
	var paths [3]string
	for i, names := range known.splits {
		if paths[i] = firstIn(dir, names); paths[i] == "" {
			return nil, fmt.Errorf("%s is not a folder with the %s file %s", dir, name, strings.Join(names, " or "))
		}
	}
	c, err := corpus.FromFiles(paths[0], paths[1], paths[2], corpus.Options{Task: task})
	if err != nil {
		return nil, err
	}
	c.Name = name
	return c, nil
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
