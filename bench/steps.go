package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/preset"
	"github.com/trellis/trellis/lib/train"
	"github.com/trellis/trellis/lib/view"
	"github.com/trellis/trellis/lib/xla"
)

// A step has the medians of one model's compiled training steps, and of large matrix products that took turns with them.
type step struct {
	Preset       string  `json:"preset"`
	Settings     string  `json:"settings"`
	Corpus       string  `json:"corpus"`
	Milliseconds float64 `json:"milliseconds"`
	GFlops       float64 `json:"gflops"`
	XLARate      float64 `json:"xla_product_gflops"`
	KernelRate   float64 `json:"kernel_product_gflops"`

	task corpus.Task
}

const (
	productSide  = 1536
	stepsATurn   = 5
	turnsAMedian = 9
)

func (b *bench) steps(ctx context.Context) error {
	b.Steps = []step{
		{Preset: "bilstm-crf", Settings: taggerSizes, Corpus: "conll2000", task: corpus.Chunk},
		{Preset: "biaffine", Settings: biaffineSizes, Corpus: "ewt", task: corpus.Dependency},
		{Preset: "span-crf", Settings: spanSizes, Corpus: "gum", task: corpus.Constituency},
	}
	byXLA, err := newProduct(graph.MatMul)
	if err != nil {
		return err
	}
	byKernel, err := newProduct(func(x, w *graph.Node) *graph.Node { return xla.Affine(x, w, nil) })
	if err != nil {
		return err
	}
	for i := range b.Steps {
		if err := b.Steps[i].measure(ctx, byXLA, byKernel, b.every); err != nil {
			return err
		}
	}
	return nil
}

func (r *record) drawSteps() view.Section {
	var rows [][]string
	for _, s := range r.Steps {
		rows = append(rows, []string{
			s.Preset, fmt.Sprintf("%.1f", s.Milliseconds), fmt.Sprintf("%.0f", s.GFlops), fmt.Sprintf("%.0f", s.XLARate), fmt.Sprintf("%.0f", s.KernelRate),
			fmt.Sprintf("%.0f%%", 100*s.GFlops/max(s.XLARate, s.KernelRate)),
		})
	}
	return view.Section{Title: "Training steps, beside one large matrix product", Views: []view.View{
		view.Grid([]string{"preset", "ms a step", "GFLOP/s", "XLA's product", "our kernel's", "share of the better"}, rows),
	}}
}

// A product multiplies two large matrices, and tells at how many GFLOP/s.
type product func() (float64, error)

func newProduct(multiply func(x, w *graph.Node) *graph.Node) (product, error) {
	device, err := xla.Open()
	if err != nil {
		return nil, err
	}
	values := make([]float32, productSide*productSide) // Our kernel would skip rows that repeat.
	for i := range values {
		values[i] = rand.Float32()
	}
	matrix, err := xla.Upload(device, values, productSide, productSide)
	if err != nil {
		return nil, err
	}
	program, err := device.Compile([]shapes.Shape{matrix.Shape()}, func(x []*graph.Node) []*graph.Node {
		return []*graph.Node{multiply(x[0], x[0])}
	})
	return func() (float64, error) {
		start := time.Now()
		results, err := program.Run([]xla.Array{matrix})
		defer xla.Free(results...)
		return 2e-9 * productSide * productSide * productSide / time.Since(start).Seconds(), err
	}, err
}

func (s *step) measure(ctx context.Context, byXLA, byKernel product, every int) error {
	c, err := data.Load(ctx, s.Corpus, s.task, os.Stderr)
	if err != nil {
		return err
	}
	c.Train = thin(c.Train, every)
	p, err := preset.Find(s.Preset)
	if err != nil {
		return err
	}
	recipe, err := p.Recipe(model.Standard, 1, strings.Fields(s.Settings)...)
	if err != nil {
		return err
	}
	m, learner, err := recipe.Start(ctx, c, os.Stderr)
	if err != nil {
		return err
	}
	state, err := m.State()
	if err != nil {
		return err
	}
	rng := rand.New(rand.NewPCG(1, 1))
	grids := learner.Batches(recipe.Batch, rng)
	grids = grids[:min(len(grids), turnsAMedian*stepsATurn)]
	var times, rates, xlaRates, kernelRates []float64 // The medians pass over the few steps that compile.
	for turn := range slices.Chunk(grids, stepsATurn) {
		for _, grid := range turn {
			start := time.Now()
			if _, err := learner.Step(grid, 1e-3, rng); err != nil {
				return err
			}
			seconds := time.Since(start).Seconds()
			times, rates = append(times, 1e3*seconds), append(rates, 1e-9*operations(state, grid)/seconds)
		}
		xlaRate, xlaErr := byXLA()
		kernelRate, kernelErr := byKernel()
		if err := errors.Join(xlaErr, kernelErr); err != nil {
			return err
		}
		xlaRates = append(xlaRates, xlaRate)
		kernelRates = append(kernelRates, kernelRate)
	}
	s.Milliseconds = median(times, itself)
	s.GFlops = median(rates, itself)
	s.XLARate = median(xlaRates, itself)
	s.KernelRate = median(kernelRates, itself)
	return nil
}

// operations counts what a step must do: with each weight of a matrix, a product and a sum for the value and for each of
// two gradients, once a word or once a span. Padding, gates and whatever is computed twice do not count.
func operations(state train.State, grid train.Grid) (count float64) {
	spans := 0
	for _, place := range grid.Places {
		spans += place.Length * (place.Length + 1) / 2
	}
	for _, array := range state.Arrays {
		switch {
		case array.Name == "spans.w":
			count += 6 * float64(len(array.Values)*spans)
		case strings.HasSuffix(array.Name, ".w"), strings.HasSuffix(array.Name, ".u"):
			count += 6 * float64(len(array.Values)*grid.Tokens())
		}
	}
	return count
}
