package lm

import (
	"context"
	"io"
	"path/filepath"
	"strings"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/task"
)

// Text is the catalogue's unlabelled English, some 1.5 million tokens, as a corpus.
func Text(ctx context.Context, log io.Writer) (*corpus.Corpus, error) {
	text, err := data.Text(ctx, log)
	c := &corpus.Corpus{Name: "text", Task: task.Ranking, Open: true}
	for _, words := range text {
		c.Train = append(c.Train, corpus.Sentence{Words: words})
	}
	if err != nil {
		return nil, err
	}
	c.HoldOutDev()
	return c, nil
}

// FromPaths makes a corpus of the words of any files that Trellis reads, plain text among them.
func FromPaths(paths corpus.Paths, options corpus.Options) (*corpus.Corpus, error) {
	var names []string
	for _, path := range paths.Train {
		names = append(names, filepath.Base(path))
	}
	c := &corpus.Corpus{Name: strings.Join(names, "+"), Task: task.Ranking}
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
		c.HoldOutDev()
	}
	return c, nil
}
