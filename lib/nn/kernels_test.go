package nn_test

import (
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/preset"
	"github.com/trellis/trellis/lib/xla"
	"github.com/trellis/trellis/lib/xla/kernel"
)

// Without kernels a CPU runs the graphs that a GPU does, Adam's included. Both must learn the same.
func TestKernelsTrainAsXLADoes(t *testing.T) {
	device, err := xla.Open()
	if err != nil {
		t.Fatal(err)
	}
	usual := device.Kernels()
	t.Cleanup(func() { _ = device.UseKernels(usual) })
	const odd = "embedding=7 hidden=13 layers=1 batch=240 rate=0.01 "
	for _, c := range []struct {
		preset, settings string
		layer            corpus.Task
	}{
		{"lample2016", "spelling=6 top=5 decay=0.1", corpus.Chunk},
		{"bilstm", "pretrained=../transformer/testdata/bert pretrained-rate=0.005 pretrained-warm-up=0", corpus.Chunk},
		{"sentence-cnn", "top=9", corpus.SRL},
		{"he2017", "layers=2 words.rate=0.02", corpus.SRL},
		{"biaffine", "top=9 label-size=5 loss=sll tags=none", corpus.Dependency},
		{"span-crf", "top=9 characters=none tags=none", corpus.Constituency},
		{"span-crf", "top=9 characters=none tags=none loss=wll span=differences encoder=lstm", corpus.Constituency},
	} {
		toy, err := data.Load(t.Context(), "toy", c.layer, io.Discard)
		if err != nil {
			t.Fatal(err)
		}
		toy.Train = slices.DeleteFunc(slices.Clone(toy.Train[:60]), func(s corpus.Sentence) bool { return len(s.Words) > 48 })
		toy.Dev = nil
		losses := func(variant string) []float64 {
			if err := device.UseKernels(variant); err != nil {
				t.Fatal(err)
			}
			return firstLosses(t, c.preset, strings.Fields(odd+c.settings), toy)
		}
		want := losses("none")
		for _, variant := range append(kernel.Variants(), xla.AsGPU) {
			if got := losses(variant); !floats.EqualApprox(got, want, 2e-4) || got[len(got)-1] >= got[0] {
				t.Errorf("%s %s: with %s the losses are %v, and with XLA alone %v", c.preset, c.settings, variant, got, want)
			}
		}
	}
}

// firstLosses takes some steps on one batch.
func firstLosses(t *testing.T, name string, settings []string, c *corpus.Corpus) (losses []float64) {
	t.Helper()
	p, err := preset.Find(name)
	if err != nil {
		t.Fatal(err)
	}
	recipe, _ := p.Recipe(model.Quick, 1, settings...) // Start reports a mistake.
	_, learner, err := recipe.Start(t.Context(), c, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	rng := rand.New(rand.NewPCG(1, 2))
	batch := learner.Batches(recipe.Batch, rng)[0]
	for range 8 {
		loss, err := learner.Step(batch, recipe.Rate, rng)
		if err != nil {
			t.Fatal(err)
		}
		losses = append(losses, loss)
	}
	return losses
}
