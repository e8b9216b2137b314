package main

import (
	"context"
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
	ProductRate  float64 `json:"product_gflops"`

	task corpus.Task
}

const (
	productSide  = 1536
	stepsATurn   = 5
	turnsAMedian = 9
)

func (b *bench) steps(ctx context.Context) (section view.Section, err error) {
	b.Steps = []step{
		{Preset: "bilstm-crf", Settings: taggerSizes, Corpus: "conll2000", task: corpus.Chunk},
		{Preset: "biaffine", Settings: biaffineSizes, Corpus: "ewt", task: corpus.Dependency},
		{Preset: "span-crf", Settings: spanSizes, Corpus: "gum", task: corpus.Constituency},
	}
	product, err := newProduct()
	if err != nil {
		return section, err
	}
	var rows [][]string
	for i := range b.Steps {
		s := &b.Steps[i]
		if err := s.measure(ctx, product); err != nil {
			return section, err
		}
		rows = append(rows, []string{
			s.Preset, fmt.Sprintf("%.1f", s.Milliseconds), fmt.Sprintf("%.0f", s.GFlops), fmt.Sprintf("%.0f", s.ProductRate), fmt.Sprintf("%.0f%%", 100*s.GFlops/s.ProductRate),
		})
	}
	return view.Section{Title: "Training steps, beside one large matrix product", Views: []view.View{
		view.Grid([]string{"preset", "ms a step", "GFLOP/s", "the product's", "share"}, rows),
	}}, nil
}

// newProduct gives the function that multiplies two large matrices, and tells at how many GFLOP/s.
func newProduct() (func() (float64, error), error) {
	device, err := xla.Open()
	if err != nil {
		return nil, err
	}
	matrix, err := xla.Upload(device, slices.Repeat([]float32{0.5}, productSide*productSide), productSide, productSide)
	if err != nil {
		return nil, err
	}
	program, err := device.Compile([]shapes.Shape{matrix.Shape()}, func(x []*graph.Node) []*graph.Node {
		return []*graph.Node{graph.MatMul(x[0], x[0])}
	})
	return func() (float64, error) {
		start := time.Now()
		results, err := program.Run([]xla.Array{matrix})
		defer xla.Free(results...)
		return 2e-9 * productSide * productSide * productSide / time.Since(start).Seconds(), err
	}, err
}

func (s *step) measure(ctx context.Context, product func() (float64, error)) error {
	c, err := data.Load(ctx, s.Corpus, s.task, os.Stderr)
	if err != nil {
		return err
	}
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
	grids := learner.Batches(recipe.Batch, rng)[:turnsAMedian*stepsATurn]
	var times, rates, products []float64 // The medians pass over the few steps that compile.
	for turn := range slices.Chunk(grids, stepsATurn) {
		for _, grid := range turn {
			start := time.Now()
			if _, err := learner.Step(grid, 1e-3, rng); err != nil {
				return err
			}
			seconds := time.Since(start).Seconds()
			times, rates = append(times, 1e3*seconds), append(rates, 1e-9*operations(state, grid)/seconds)
		}
		rate, err := product()
		if err != nil {
			return err
		}
		products = append(products, rate)
	}
	s.Milliseconds, s.GFlops, s.ProductRate = median(times, itself), median(rates, itself), median(products, itself)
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
