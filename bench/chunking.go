package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/lib/corpus"
)

// writeChunks writes sentences as the peers read them.
func (b *bench) writeChunks(name string, sentences []corpus.Sentence) (string, error) {
	var text strings.Builder
	for _, s := range sentences {
		for i, tag := range corpus.IOB2.Tags(s.Chunks, len(s.Words)) {
			fmt.Fprintln(&text, s.Words[i], s.POS[i], tag)
		}
		text.WriteString("\n")
	}
	path := filepath.Join(b.scratch, name)
	return path, cache.WriteBytes(path, []byte(text.String()))
}

func (b *bench) chunkFiles(ctx context.Context) (files, error) {
	c, err := data.Load(ctx, "conll2000", corpus.Chunk, os.Stderr)
	if err != nil {
		return files{}, err
	}
	return b.writeFiles(c, b.writeChunks)
}

// taggerSizes are those of bench/peers/tagger.py, whose batches of 32 sentences average 758 tokens.
const taggerSizes = "vectors=glove features=pos layers=1 hidden=100 scheme=iob2 batch=768 dropout=0.5 input-dropout=0.5 rare=0 rate=0.006"

func (b *bench) tagger(ctx context.Context) error {
	vectors, err := data.Vectors(ctx, "glove", os.Stderr)
	if err != nil {
		return err
	}
	f, err := b.chunkFiles(ctx)
	if err != nil {
		return err
	}
	r := &race{Preset: "bilstm-crf", Settings: taggerSizes, Epochs: cmp.Or(b.epochs, 4)}
	epochs := strconv.Itoa(r.Epochs)
	r.Sides = append(b.ourSides(r, f),
		b.peerSide("PyTorch, tuned", "tagger.py", f, vectors, epochs, "tuned"),
		b.peerSide("PyTorch", "tagger.py", f, vectors, epochs, "plain"))
	b.Tagger = r
	if err := b.runRace(ctx, r, f); err != nil {
		return err
	}
	return r.checkAccuracy()
}

// lbfgsIterations are passes over the data too, but each makes a single update, so L-BFGS gets many more than our epochs.
const lbfgsIterations = "50"

// linear leaves out the features that occur once.
func (b *bench) linear(ctx context.Context) error {
	f, err := b.chunkFiles(ctx)
	if err != nil {
		return err
	}
	r := &race{Preset: "linear-crf", Settings: "cutoff=1", Epochs: cmp.Or(b.epochs, 3)}
	r.Sides = b.ourSides(r, f)[1:] // It compiles nothing, so it is never cold.
	r.Sides = append(r.Sides,
		b.peerSide("CRFsuite, SGD", "linear.py", f, "l2sgd", strconv.Itoa(r.Epochs)),
		b.peerSide("CRFsuite, "+lbfgsIterations+" of L-BFGS", "linear.py", f, "lbfgs", lbfgsIterations))
	b.Linear = r
	if err := b.runRace(ctx, r, f); err != nil {
		return err
	}
	return r.checkAccuracy()
}
