package main

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/lib/corpus"
)

// The sizes of bench/peers/parsers.py.
const (
	spanSizes     = "vectors=glove tags=gold characters=none features=none layers=2 hidden=200 top=200 batch=1000 tag-embedding=100"
	biaffineSizes = spanSizes + " label-size=100"
)

func (b *bench) dependency(ctx context.Context) error {
	b.Dependency = &race{Preset: "biaffine", Settings: biaffineSizes, Corpus: "ewt", Epochs: 3, Other: "chen2014", OtherSettings: "vectors=glove steps=300"}
	return b.parsers(ctx, b.Dependency, corpus.Dependency, corpus.CoNLLU)
}

func (b *bench) constituency(ctx context.Context) error {
	// After three epochs, a small change of the rate still moves our dev score by two points.
	b.Constituency = &race{Preset: "span-crf", Settings: spanSizes, Corpus: "gum", Epochs: 5, Other: "durrett2015", OtherSettings: "vectors=glove steps=20"}
	return b.parsers(ctx, b.Constituency, corpus.Constituency, corpus.Brackets)
}

// parsers races SuPar on every fourth training tree, every eighth of the dev set, and every second of the test set.
func (b *bench) parsers(ctx context.Context, r *race, task corpus.Task, format corpus.Format) error {
	c, err := data.Load(ctx, r.Corpus, task, os.Stderr)
	if err != nil {
		return err
	}
	vectors, err := data.Vectors(ctx, "glove", os.Stderr)
	if err != nil {
		return err
	}
	c.Train = thin(c.Train, 4)
	c.Dev = thin(c.Dev, 8)
	c.Test = thin(c.Test, 2)
	for _, s := range slices.Concat(c.Train, c.Dev, c.Test) { // Subtypes are not scored, so no side learns them.
		for i := range s.Relations {
			s.Relations[i], _, _ = strings.Cut(s.Relations[i], ":")
		}
	}
	f, err := b.writeFiles(c, func(name string, trees []corpus.Sentence) (string, error) {
		path := filepath.Join(b.scratch, name)
		return path, cache.Write(path, func(w io.Writer) error { return corpus.Write(w, format, task, trees) })
	})
	if err != nil {
		return err
	}
	r.Epochs = cmp.Or(b.epochs, r.Epochs)
	epochs := strconv.Itoa(r.Epochs)
	r.Sides = append(b.ourSides(r, f),
		b.peerSide("SuPar, nn.LSTM", "parsers.py", f, string(task), vectors, epochs, "native"),
		b.peerSide("SuPar", "parsers.py", f, string(task), vectors, epochs, "default"))
	if err := b.runRace(ctx, r, f); err != nil {
		return err
	}
	if err := b.timeOther(ctx, r, f); err != nil {
		return err
	}
	return r.checkAccuracy()
}

// timeOther trains for a few steps only, since a parser's speed hardly depends on its weights.
func (b *bench) timeOther(ctx context.Context, r *race, f files) error {
	if _, err := b.train(ctx, program{path: b.trellis}, r.Other, r.OtherSettings, "--task", string(f.Task), "--train", f.train, "--dev", f.dev); err != nil {
		return err
	}
	for range b.rounds {
		rate, err := b.predictionRate(f.Test)
		if err != nil {
			return err
		}
		r.OtherRates = append(r.OtherRates, rate)
	}
	return nil
}
