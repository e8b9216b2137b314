package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/view"
)

// A training is one preset and its peer on CoNLL-2000, each with seed 1.
type training struct {
	Preset   string  `json:"preset"`
	Settings string  `json:"settings"`
	DataHash string  `json:"data_hash"`
	Device   string  `json:"device"`
	Tokens   int     `json:"tokens"` // in an epoch
	Ours     []round `json:"ours"`
	Theirs   []round `json:"theirs"`
}

// writeSplits gives the peers the sentences that we train and test on.
func (b *bench) writeSplits(c *corpus.Corpus) (paths []string, err error) {
	for i, split := range [][]corpus.Sentence{c.Train, c.Test} {
		var text strings.Builder
		for _, s := range split {
			for i, tag := range corpus.IOB2.Tags(s.Chunks, len(s.Words)) {
				fmt.Fprintln(&text, s.Words[i], s.POS[i], tag)
			}
			text.WriteString("\n")
		}
		paths = append(paths, filepath.Join(b.scratch, strconv.Itoa(i)+".txt"))
		if err := os.WriteFile(paths[i], []byte(text.String()), 0o600); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

func (b *bench) race(ctx context.Context, preset, settings, script string, scriptArgs ...string) (*training, error) {
	c, err := data.Load(ctx, "conll2000", corpus.Chunk, os.Stderr)
	if err != nil {
		return nil, err
	}
	splits, err := b.writeSplits(c)
	if err != nil {
		return nil, err
	}
	t := &training{Preset: preset, Settings: settings, DataHash: c.Hash()}
	for _, s := range c.Train {
		t.Tokens += len(s.Words)
	}
	for range b.Rounds {
		ours, run, err := b.train(ctx, preset, settings, "--data", "conll2000")
		if err != nil {
			return nil, err
		}
		ours.Score = run.Test.F1
		theirs, spent, err := execute[round](ctx, append([]string{b.python, peer(script), splits[0], splits[1]}, scriptArgs...)...)
		if err != nil {
			return nil, err
		}
		theirs.Seconds, theirs.Megabytes = spent.seconds, spent.megabytes
		t.Ours, t.Theirs, t.Device = append(t.Ours, ours), append(t.Theirs, theirs), run.Device
	}
	return t, nil
}

// row sets our median beside the peer's.
func (t *training) row(name string, decimals int, figure func(round) float64) []string {
	return beside(name, decimals, median(t.Ours, figure), median(t.Theirs, figure))
}

func (t *training) section(title, peer string, rows ...[]string) view.Section {
	rows = append(rows,
		t.row("seconds of training", 1, round.training),
		t.row("seconds from command to end", 1, func(r round) float64 { return r.Seconds }),
		t.row("seconds from command to first step", 1, func(r round) float64 { return r.FirstStepSeconds }),
		t.row("peak memory, MB", 0, func(r round) float64 { return r.Megabytes }),
		t.row("test F1", 2, func(r round) float64 { return r.Score }))
	seconds := view.Series{Name: "seconds", Values: []float64{median(t.Ours, round.training), median(t.Theirs, round.training)}}
	return view.Section{Title: title + ", device " + t.Device, Views: []view.View{
		view.Grid([]string{"", "Trellis", peer, "ratio"}, rows), view.Bars("Seconds of training", []string{"Trellis", peer}, seconds),
	}}
}

// tagger trains the BiLSTM-CRF at the peer's sizes. Its batches of 32 sentences average 758 tokens.
func (b *bench) tagger(ctx context.Context) (view.Section, error) {
	vectors, err := data.Vectors(ctx, "glove", os.Stderr)
	if err != nil {
		return view.Section{}, err
	}
	epochs := strconv.Itoa(b.epochs)
	settings := "vectors=glove features=pos layers=1 hidden=100 scheme=iob2 batch=768 dropout=0.5 input-dropout=0.5 rare=0 rate=0.006 epochs=" + epochs
	t, err := b.race(ctx, "bilstm-crf", settings, "tagger.py", vectors, epochs)
	if err != nil {
		return view.Section{}, err
	}
	b.Tagger = t
	return t.section("BiLSTM-CRF, "+epochs+" epochs", "PyTorch",
		t.row("tokens a second, compiling included", 0, func(r round) float64 { return r.rate(t.Tokens) }),
		t.row("tokens a second, after the first epoch", 0, func(r round) float64 { return r.steadyRate(t.Tokens) })), nil
}

// linear trains the linear CRF as it comes.
func (b *bench) linear(ctx context.Context) (view.Section, error) {
	t, err := b.race(ctx, "linear-crf", "", "linear.py")
	if err != nil {
		return view.Section{}, err
	}
	b.Linear = t
	return t.section("Linear CRF", "CRFsuite"), nil
}
