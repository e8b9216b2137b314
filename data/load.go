package data

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/trellis/trellis/data/internal/toy"
	"github.com/trellis/trellis/lib/corpus"
)

// Load returns a corpus of the catalogue, fetching it if need be. The task "" is the corpus's default.
// Sentences carry all the layers that the corpus has, whatever the task. Downloads are announced on log, which may be nil.
func Load(ctx context.Context, name string, task corpus.Task, log io.Writer) (*corpus.Corpus, error) {
	r, err := find(name)
	if err != nil {
		return nil, err
	}
	if task, err = r.task(task); err != nil {
		return nil, err
	}
	c := &corpus.Corpus{Name: r.Name, Task: task, Open: r.Open, Punctuation: slices.Clone(r.punctuation), Notes: slices.Clone(r.notes)}
	if r.Name == toyName {
		c.Train, c.Dev, c.Test = toy.Splits()
		c.Synthetic, c.Notes = true, []string{"synthetic sentences from a small grammar: scores say nothing about real text"}
		for _, split := range [][]corpus.Sentence{c.Train, c.Dev, c.Test} {
			for i := 0; task == corpus.Constituency && i < len(split); i++ {
				split[i].POS = split[i].XPOS // The leaves have Penn's tags.
			}
		}
		return c, nil
	}
	files := bundle{r.Name, r.Licence, r.files}
	var paths []string
	if r.Name == propBankName {
		paths, err = fetchPropBank(ctx, files, upstreamPropBank, log)
	} else {
		paths, err = r.archives.fetch(ctx, files, log)
	}
	if err != nil {
		return nil, err
	}
	if err := r.read(c, paths); err != nil {
		return nil, fmt.Errorf("the cached copy of %s is damaged, so delete it: %w", r.Name, err)
	}
	return c, c.Check()
}

// read fills the splits of c from the recipe's files, side by side.
func (r recipe) read(c *corpus.Corpus, paths []string) error {
	files := make([][]corpus.Sentence, len(paths))
	var group errgroup.Group
	group.SetLimit(max(3, runtime.GOMAXPROCS(0)))
	for i, path := range paths {
		group.Go(func() error {
			file, err := corpus.ReadFile(path, corpus.Options{Task: c.Task, Columns: r.columns, Encoding: r.encoding})
			if err != nil {
				return err
			}
			for k := 0; r.mend != nil && k < len(file.Sentences); k++ {
				r.mend(&file.Sentences[k])
			}
			files[i] = file.Sentences
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for i, sentences := range files {
		trainEnd, devEnd := 0, 0
		switch n, split := len(sentences), r.files[i].split; {
		case split == "all":
			trainEnd, devEnd = 8*n/10, 9*n/10
		case split == "train" || split == "" && i == 0:
			trainEnd, devEnd = n, n
		case split == "dev" || split == "" && i < len(files)-1:
			devEnd = n
		}
		c.Train, c.Dev, c.Test = append(c.Train, sentences[:trainEnd]...), append(c.Dev, sentences[trainEnd:devEnd]...), append(c.Test, sentences[devEnd:]...)
	}
	c.Train, c.Dev, c.Test = slices.Clip(c.Train), slices.Clip(c.Dev), slices.Clip(c.Test)
	if c.Dev == nil {
		c.HoldOutDev()
	}
	return nil
}

// toyVariable, set to 1, lets notebooks run with no download.
const toyVariable = "TRELLIS_TOY"

// Must is [Load] for a notebook cell: it takes the default task, reports on standard error, and panics on failure.
// With TRELLIS_TOY=1 in the environment it gives a little of "toy" for the same task instead, and says so on standard output.
func Must(name string) *corpus.Corpus { return MustFor(name, "") }

// MustFor is [Must] for a given task.
func MustFor(name string, task corpus.Task) *corpus.Corpus {
	r, err := find(name)
	if err == nil {
		task, err = r.task(task)
	}
	if err != nil {
		panic(err)
	}
	c, err := Load(context.Background(), UnlessToy(r.Name, toyName), task, os.Stderr)
	if err != nil {
		panic(err)
	}
	if c.Name != r.Name {
		// A recipe that counts epochs would take nearly as long on the whole of toy as on a lesson's real corpus.
		c.Train, c.Dev, c.Test = c.Train[:150:150], c.Dev[:40:40], c.Test[:40:40]
		fmt.Printf("%s=1: part of the synthetic corpus %s stands in for %s\n", toyVariable, toyName, r.Name)
	}
	return c
}

// UnlessToy is usual, or standIn if TRELLIS_TOY=1 is in the environment. A notebook names its other downloads
// through it, so that it needs none in that mode:
//
//	recipe.Vectors = data.UnlessToy("glove", "none")
func UnlessToy[T any](usual, standIn T) T {
	if os.Getenv(toyVariable) == "1" {
		return standIn
	}
	return usual
}
