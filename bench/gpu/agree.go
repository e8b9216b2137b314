package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/internal/randombert"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/preset"
	"github.com/trellis/trellis/lib/train"
)

// A trial is a small model on toy.
type trial struct {
	preset   string
	task     corpus.Task
	settings string
	repeat   bool // it is also trained twice, and resumed
}

// Between them, the trials have every loop and scatter of lib/xla, and losses in the graph and on the host.
var trials = []trial{
	{"bilstm-crf", corpus.Chunk, "hidden=16 embedding=16", true},
	{"biaffine", corpus.Dependency, "hidden=16 embedding=16 top=16 label-size=8", true},
	{"bert-crf", corpus.Chunk, "pretrained-warm-up=0", true},
	{"span-crf", corpus.Constituency, "hidden=16 embedding=16 top=16", false},
	{"stack-lstm", corpus.Dependency, "embedding=16 characters=none", false},
}

var smallBERT = randombert.Sizes{Vocabulary: 2000, Hidden: 32, Inner: 64, Layers: 2, Heads: 2, Dropout: 0.1, AttentionDropout: 0.1}

// start makes an untrained model. One that needs a transformer gets a random one of those sizes.
func (c *check) start(ctx context.Context, name, settings string, sentences *corpus.Corpus, bert randombert.Sizes) (*model.Model, train.Learner, model.Recipe, error) {
	own := strings.Fields(settings)
	if strings.HasPrefix(name, "bert") {
		var words []string
		for _, s := range sentences.Train {
			words = append(words, s.Words...)
		}
		folder, err := os.MkdirTemp(c.scratch, "bert")
		if err := errors.Join(err, randombert.Write(folder, bert, words)); err != nil {
			return nil, nil, model.Recipe{}, err
		}
		own = append(own, "pretrained="+folder)
	}
	p, err := preset.Find(name)
	if err != nil {
		return nil, nil, model.Recipe{}, err
	}
	recipe, _ := p.Recipe(model.Quick, 1, own...) // Start reports a mistake.
	m, learner, err := recipe.Start(ctx, sentences, io.Discard)
	return m, learner, recipe.Complete(), err
}

func (c *check) startTrial(ctx context.Context, t trial) (train.Learner, model.Recipe, error) {
	toy, err := data.Load(ctx, "toy", t.task, io.Discard)
	if err != nil {
		return nil, model.Recipe{}, err
	}
	short := slices.DeleteFunc(slices.Clone(toy.Train), func(s corpus.Sentence) bool { return len(s.Words) > longest })
	toy.Train = short[:60]
	toy.Dev = short[60:70]
	_, learner, recipe, err := c.start(ctx, t.preset, t.settings+" batch=192 epochs=2", toy, smallBERT)
	return learner, recipe, err
}

// An outcome is what the first steps of a trial give.
type outcome struct {
	Losses []float64
	// Gradients are Adam's moments after one step. The first of them is the clipped gradient, times a constant.
	Gradients []gradient
}

// A gradient is that of one array of weights. The JSON of a train.Array has no values.
type gradient struct {
	Name   string
	Values []float32
}

const firstSteps = 3

func (c *check) firstSteps(ctx context.Context, t trial) (o outcome, err error) {
	learner, recipe, err := c.startTrial(ctx, t)
	if err != nil {
		return o, err
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for _, grid := range learner.Batches(recipe.Batch, rng)[:firstSteps] {
		loss, err := learner.Step(grid, recipe.Rate, rng)
		if err != nil {
			return o, err
		}
		o.Losses = append(o.Losses, loss)
		if o.Gradients != nil {
			continue
		}
		moments, err := learner.Moments()
		if err != nil {
			return o, err
		}
		for _, array := range moments {
			if array.Name != "steps" && !strings.HasSuffix(array.Name, ".v") {
				o.Gradients = append(o.Gradients, gradient{array.Name, slices.Clone(array.Values)})
			}
		}
	}
	return o, nil
}

func copied(arrays []train.Array) []train.Array {
	arrays = slices.Clone(arrays)
	for i := range arrays {
		arrays[i].Values = slices.Clone(arrays[i].Values)
	}
	return arrays
}

// An agreement has the largest relative differences from the CPU.
type agreement struct {
	Preset   string  `json:"preset"`
	Loss     float64 `json:"loss"`
	Gradient float64 `json:"gradient"`
	Array    string  `json:"array"` // that has that gradient
}

// tolerance lies between the rounding of float32, 6e-8 a number, and that of TF32, 5e-4.
const tolerance = 1e-4

func (c *check) agree(ctx context.Context, t trial) error {
	want, err := load[outcome](c, t.preset)
	if err != nil {
		return err
	}
	got, err := c.firstSteps(ctx, t)
	if err != nil {
		return err
	}
	a, err := compare(got, want)
	if err != nil {
		return err
	}
	a.Preset = t.preset
	c.Agreements = append(c.Agreements, a)
	fmt.Printf("%s differs from the CPU by %.0e in its losses and %.0e in its gradients\n", t.preset, a.Loss, a.Gradient)
	if max(a.Loss, a.Gradient) > tolerance {
		return fmt.Errorf("that is over %.0e; the gradient of %s differs most", tolerance, a.Array)
	}
	return nil
}

// compare measures each array's difference against its own norm, or against a hundredth of the largest norm if that is more:
// some gradients are 0 but for rounding.
func compare(got, want outcome) (a agreement, err error) {
	sameShape := func(x, y gradient) bool { return x.Name == y.Name && len(x.Values) == len(y.Values) }
	if len(got.Losses) != len(want.Losses) || !slices.EqualFunc(got.Gradients, want.Gradients, sameShape) {
		return a, errors.New("the CPU's results are of another model: pack the kit again")
	}
	for i, loss := range want.Losses {
		a.Loss = max(a.Loss, math.Abs(got.Losses[i]-loss)/loss)
	}
	largest := 0.0
	for _, array := range want.Gradients {
		largest = max(largest, norm(array.Values))
	}
	for i, array := range want.Gradients {
		difference := slices.Clone(array.Values)
		for j, x := range got.Gradients[i].Values {
			difference[j] -= x
		}
		relative := norm(difference) / max(norm(array.Values), largest/100)
		if relative > a.Gradient {
			a.Array = array.Name
		}
		a.Gradient = max(a.Gradient, relative)
	}
	if math.IsNaN(a.Loss+a.Gradient) || math.IsInf(a.Loss+a.Gradient, 0) {
		return a, errors.New("a loss or a gradient is not finite")
	}
	return a, nil
}

func norm(values []float32) float64 {
	squares := 0.0
	for _, x := range values {
		squares += float64(x) * float64(x)
	}
	return math.Sqrt(squares)
}

// A repetition tells whether two more runs ended with the very weights and moments of the first.
type repetition struct {
	Preset  string `json:"preset"`
	Seed    bool   `json:"seed"`    // a run from the start
	Resumed bool   `json:"resumed"` // a run from the first's checkpoint
}

// repeat makes a new model for each run, so that its programs are compiled anew.
func (c *check) repeat(ctx context.Context, t trial) error {
	var checkpoint *train.Checkpoint
	keep := func(saved train.Checkpoint) error {
		checkpoint = &train.Checkpoint{Position: saved.Position, Weights: copied(saved.Weights), Moments: copied(saved.Moments), Best: copied(saved.Best)}
		return nil
	}
	first, err := c.fit(ctx, t, train.Loop{Save: keep})
	if err != nil {
		return err
	}
	if checkpoint == nil {
		return errors.New("the run saved no checkpoint")
	}
	again, againErr := c.fit(ctx, t, train.Loop{})
	resumed, resumedErr := c.fit(ctx, t, train.Loop{From: checkpoint})
	if err := errors.Join(againErr, resumedErr); err != nil {
		return err
	}
	same := func(x, y train.Array) bool { return slices.Equal(x.Values, y.Values) }
	r := repetition{t.preset, slices.EqualFunc(first, again, same), slices.EqualFunc(first, resumed, same)}
	c.Repeats = append(c.Repeats, r)
	fmt.Printf("%s repeats its seed: %v; resumes exactly: %v\n", t.preset, r.Seed, r.Resumed)
	if !r.Seed || !r.Resumed {
		return errors.New("the runs end with different weights")
	}
	return nil
}

// fit gives the weights of the best epoch, and the moments after the last.
func (c *check) fit(ctx context.Context, t trial, loop train.Loop) ([]train.Array, error) {
	learner, recipe, err := c.startTrial(ctx, t)
	if err != nil {
		return nil, err
	}
	loop.Schedule = recipe.Schedule
	loop.Seed = recipe.Seed
	if _, err := loop.Fit(ctx, learner); err != nil {
		return nil, err
	}
	weights, weightsErr := learner.Weights()
	moments, momentsErr := learner.Moments()
	return slices.Concat(weights, moments), errors.Join(weightsErr, momentsErr)
}
