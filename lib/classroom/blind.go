package classroom

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
)

const (
	blindName = "blind.txt"
	toyCorpus = "toy"
)

// A blindSource is what a master's Blind line says. It is zero if there is none.
type blindSource struct {
	corpus    string
	sentences int
}

// make gives the corpus in use, and the blind file: on each line a word, its part of speech and its chunk tag.
func (b blindSource) make(ctx context.Context, seed uint64, file string, log io.Writer) (name, content string, err error) {
	if b.corpus == "" {
		if file != "" {
			err = errors.New("this assignment is not scored on a blind file")
		}
		return "", "", err
	}
	name = data.UnlessToy(b.corpus, toyCorpus)
	var sentences []corpus.Sentence
	if file == "" {
		c, err := data.Load(ctx, name, corpus.Chunk, log)
		if err != nil {
			return "", "", err
		}
		for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(c.Test))[:min(b.sentences, len(c.Test))] {
			sentences = append(sentences, c.Test[i])
		}
	} else {
		read, err := corpus.ReadFile(file, corpus.Options{Task: corpus.Chunk})
		if err != nil {
			return "", "", err
		}
		for _, note := range read.Notes {
			fmt.Fprintf(log, "%s: %s\n", file, note)
		}
		sentences = read.Sentences
	}
	var text strings.Builder
	for _, s := range sentences {
		if s.POS == nil {
			return "", "", fmt.Errorf("%s: a blind file needs a word, a part of speech and a chunk tag on each line", file)
		}
		for i, tag := range corpus.IOB2.Tags(s.Chunks, len(s.Words)) {
			fmt.Fprintf(&text, "%s\t%s\t%s\n", s.Words[i], s.POS[i], tag)
		}
		text.WriteString("\n")
	}
	return name, text.String(), nil
}
