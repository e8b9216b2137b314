package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strconv"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/encoder"
	"github.com/trellis/trellis/lib/transformer"
)

// transformerRecipe is that of bench/peers/transformer.py: a softmax for each word, over the first of its pieces.
const transformerRecipe = "pretrained=" + encoder.MiniLM + " loss=wll constrained=false scheme=iob2 batch=384 rate=0.002 " +
	"pretrained-rate=0.0002 pretrained-warm-up=20 pretrained-decay=0.01"

// transformer fine-tunes on half of CoNLL-2000. ONNX Runtime only predicts, with the model that PyTorch has just trained.
func (b *bench) transformer(ctx context.Context) error {
	checkpoint, err := transformer.Fetch(ctx, encoder.MiniLM, os.Stderr)
	if err != nil {
		return err
	}
	c, err := data.Load(ctx, "conll2000", corpus.Chunk, os.Stderr)
	if err != nil {
		return err
	}
	c.Train = thin(c.Train, 2)
	c.Dev = thin(c.Dev, 4)
	c.Test = thin(c.Test, 2)
	f, err := b.writeFiles(c, b.writeChunks)
	if err != nil {
		return err
	}
	r := &race{Preset: "bert-crf", Settings: transformerRecipe, Epochs: cmp.Or(b.epochs, 1)}
	pretrained := filepath.Dir(checkpoint.Files[0])
	tuned := filepath.Join(b.scratch, "fine-tuned")
	r.Sides = b.ourSides(r, f)[:2] // A baseline may have no transformers.
	r.Sides = append(r.Sides,
		b.peerSide("PyTorch", "transformer.py", f, pretrained, strconv.Itoa(r.Epochs), tuned),
		side{Name: "ONNX Runtime", Peer: true, run: func(ctx context.Context) (round, error) {
			figures, _, err := execute[round](ctx, b.python, peer("transformer_onnx.py"), f.test, tuned)
			return figures, err
		}})
	b.Transformer = r
	if err := b.runRace(ctx, r, f); err != nil {
		return err
	}
	return r.checkAccuracy()
}
