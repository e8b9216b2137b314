package lm

import (
	"context"
	"io"
	"path/filepath"
	"strings"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
)

// Task is what a language model's run records as its task.
const Task corpus.Task = "ranking"

// Text is the catalogue's unlabelled English, some 1.5 million tokens, as a corpus.
func Text(ctx context.Context, log io.Writer) (*corpus.Corpus, error) {
	text, err := data.Text(ctx, log)
	c := &corpus.Corpus{Name: "text", Task: Task, Open: true}
	for _, words := range text {
		c.Train = append(c.Train, corpus.Sentence{Words: words})
	}
	return holdOut(c), err
}

// FromFiles is FromPaths with one path a split. dev and test may be "".
func FromFiles(train, dev, test string, options corpus.Options) (*corpus.Corpus, error) {
	paths := corpus.Paths{Train: []string{train}}
	if dev != "" {
		paths.Dev = []string{dev}
	}
	if test != "" {
		paths.Test = []string{test}
	}
	return FromPaths(paths, options)
}

// FromPaths makes a corpus of the words of any files that Trellis reads, plain text among them.
func FromPaths(paths corpus.Paths, options corpus.Options) (*corpus.Corpus, error) {
	var names []string
	for _, path := range paths.Train {
		names = append(names, filepath.Base(path))
	}
	c := &corpus.Corpus{Name: strings.Join(names, "+"), Task: Task}
	splits := []*[]corpus.Sentence{&c.Train, &c.Dev, &c.Test}
	for i, split := range [][]string{paths.Train, paths.Dev, paths.Test} {
		for _, path := range split {
			file, err := corpus.ReadFile(path, options)
			if err != nil {
				return nil, err
			}
			*splits[i] = append(*splits[i], file.Sentences...)
			c.Notes = append(c.Notes, file.Notes...)
		}
	}
	if len(paths.Dev) == 0 {
		holdOut(c)
	}
	return c, nil
}

func holdOut(c *corpus.Corpus) *corpus.Corpus {
	all := c.Train
	c.Train, c.Notes = nil, append(c.Notes, "dev is every 100th sentence, held out")
	for i, s := range all {
		if i%100 == 99 {
			c.Dev = append(c.Dev, s)
		} else {
			c.Train = append(c.Train, s)
		}
	}
	return c
}
