package main

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/view"
)

// A load is one process of the BiLSTM-CRF, on input of some size.
type load struct {
	Work      string  `json:"work"`
	Sentences int     `json:"sentences"`
	Tokens    int     `json:"tokens"`
	Seconds   float64 `json:"seconds"`
	Megabytes float64 `json:"megabytes"`
}

// scale trains for one epoch on a corpus and on ten copies of it, and then tags ever longer files. It has one round.
func (b *bench) scale(ctx context.Context) error {
	b.Scale = nil
	c, err := data.Load(ctx, "conll2000", corpus.Chunk, os.Stderr)
	if err != nil {
		return err
	}
	dev, err := b.writeChunks("dev", thin(c.Dev, b.every))
	if err != nil {
		return err
	}
	cold := program{path: b.trellis, cold: true}
	train := func(path string) (cost, error) {
		r, err := b.train(ctx, cold, "bilstm-crf", taggerSizes+" epochs=1", "--task", "chunk", "--train", path, "--dev", dev)
		return cost{Seconds: r.Seconds, Megabytes: r.Megabytes}, err
	}
	predict := func(path string) (cost, error) { return b.predict(ctx, cold, path) }

	short := slices.DeleteFunc(slices.Clone(c.Train), func(s corpus.Sentence) bool { return len(s.Words) > 10 })[:500]
	var long corpus.Sentence
	for _, s := range c.Dev[:80] {
		long.Words, long.POS = append(long.Words, s.Words...), append(long.POS, s.POS...)
	}
	for _, work := range []struct {
		name      string
		sentences []corpus.Sentence
		times     int
		do        func(path string) (cost, error)
	}{
		{"train one epoch", c.Train, 1, train}, {"train one epoch", c.Train, 10, train},
		{"tag", short, 200, predict}, {"tag", short, 2000, predict},
		{"tag", c.Train, 1, predict}, {fmt.Sprintf("tag, with a sentence of %d words", len(long.Words)), slices.Concat([]corpus.Sentence{long}, c.Train), 1, predict},
	} {
		sentences := slices.Repeat(thin(work.sentences, b.every), work.times)
		path, err := b.writeChunks("input", sentences)
		if err != nil {
			return err
		}
		spent, err := work.do(path)
		if err != nil {
			return err
		}
		b.Scale = append(b.Scale, load{work.name, len(sentences), tokens(sentences), spent.Seconds, spent.Megabytes})
	}
	return nil
}

func (r *record) drawScale() view.Section {
	var rows [][]string
	for _, l := range r.Scale {
		rows = append(rows, []string{l.Work, fmt.Sprint(l.Sentences), fmt.Sprint(l.Tokens), fmt.Sprintf("%.1f", l.Seconds), fmt.Sprintf("%.0f", l.Megabytes)})
	}
	return view.Section{Title: "How the BiLSTM-CRF's time and memory grow with its input", Views: []view.View{
		view.Grid([]string{"work", "sentences", "tokens", "seconds", "peak MB"}, rows),
	}}
}
