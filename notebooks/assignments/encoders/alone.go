package encoders

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/classroom/trial"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/train"
)

// tolerance allows for the rounding of float32, whose sums have another order in a grid of another shape.
const tolerance = 1e-3

// SentenceMean checks a function that gives each word the mean of the vectors of its own sentence.
func SentenceMean(mean func(p *nn.Pass, x *graph.Node) *graph.Node, seed uint64) trial.Suite {
	design := func(_ *nn.Network, below nn.Encoder) nn.Encoder { return nn.Map(below, below.Size(), mean) }
	return func(trying func(string)) (trial.Result, error) {
		p, err := newProbe(design, seed)
		if err != nil {
			return trial.Result{}, err
		}
		judge := func(l layout) error { return p.checkMeans(l.grid(), rand.New(rand.NewPCG(seed, 0))) }
		return trial.Judge[layout](judge).On(seed, layouts)(trying)
	}
}

func (p *probe) checkMeans(grid train.Grid, rng *rand.Rand) error {
	inputs := noise(grid.Cells()*inputSize, rng)
	got, err := p.run(grid, inputs)
	if err != nil {
		return err
	}
	for _, place := range grid.Places {
		mean := make([]float64, inputSize)
		for _, vector := range vectorsAt(grid, place, inputs) {
			for i, x := range vector {
				mean[i] += x / float64(place.Length)
			}
		}
		expected := slices.Repeat([][]float64{mean}, place.Length)
		if err := trial.Near("mean", expected, vectorsAt(grid, place, got), tolerance); err != nil {
			return fmt.Errorf("%s: %w", describe(place), err)
		}
	}
	return nil
}

func describe(place train.Place) string {
	return fmt.Sprintf("In the sentence at steps %d to %d of lane %d", place.Start, place.Start+place.Length-1, place.Lane)
}

// Alone checks that each word's vector depends on all of its own sentence, and on nothing else: not on padding,
// on other sentences, or on where the sentence lies in a batch.
func Alone(design Design, seed uint64) trial.Suite {
	return func(trying func(string)) (trial.Result, error) {
		p, _, err := start(design, seed)
		if err != nil {
			return trial.Result{}, err
		}
		judge := func(l layout) error { return p.checkAlone(l.grid(), rand.New(rand.NewPCG(seed, 0))) }
		return trial.Judge[layout](judge).On(seed, layouts)(trying)
	}
}

// start builds a design with shaken weights, which it also gives. It refuses one that has no weights or ignores part
// of the sentence, since an encoder that does nothing would have every other property.
func start(design Design, seed uint64) (*probe, []train.Array, error) {
	p, err := newProbe(design, seed)
	if err != nil {
		return nil, nil, err
	}
	rng := rand.New(rand.NewPCG(seed, 1))
	weights, err := p.shake(rng)
	if err != nil {
		return nil, nil, err
	}
	if len(weights) == 0 {
		return nil, nil, told("The encoder has no weights, so it cannot learn.")
	}
	return p, weights, p.checkReach(rng)
}

// checkReach changes each word of a sentence in turn, and looks for a change in the vector of every word.
// A maximum over the words ignores most small changes, so it makes several large ones.
func (p *probe) checkReach(rng *rand.Rand) error {
	const tries = 20
	place := train.Place{Length: longest}
	grid := train.Grid{Steps: longest, Lanes: 1, Places: []train.Place{place}}
	for changed := range longest {
		moved := make([]bool, longest)
		for try := 0; try < tries && slices.Contains(moved, false); try++ {
			inputs := noise(longest*inputSize, rng)
			before, err := p.run(grid, inputs)
			if err != nil {
				return err
			}
			for i, x := range noise(inputSize, rng) {
				inputs[changed*inputSize+i] += 3 * x
			}
			after, err := p.run(grid, inputs)
			if err != nil {
				return err
			}
			was := vectorsAt(grid, place, before)
			for word, vector := range vectorsAt(grid, place, after) {
				moved[word] = moved[word] || !slices.Equal(vector, was[word])
			}
		}
		if word := slices.Index(moved, false); word >= 0 {
			return told("Every word must read its whole sentence. In one of %d words, the vector of word %d does not depend on word %d.", longest, word, changed)
		}
	}
	return nil
}

func (p *probe) checkAlone(grid train.Grid, rng *rand.Rand) error {
	inputs := noise(grid.Cells()*inputSize, rng)
	batched, err := p.run(grid, inputs)
	if err != nil {
		return err
	}
	for _, place := range grid.Places {
		own, ownInputs := alone(grid, place, inputs)
		plain, err := p.run(own, ownInputs)
		if err != nil {
			return err
		}
		padding := ownInputs[place.Length*inputSize:]
		copy(padding, noise(len(padding), rng))
		noisy, err := p.run(own, ownInputs)
		if err != nil {
			return err
		}
		expected := vectorsAt(own, own.Places[0], plain)
		if err := trial.Near("vectors", expected, vectorsAt(own, own.Places[0], noisy), tolerance); err != nil {
			return told("The encoder reads padding, or gives NaN. %s, the vectors change when only the padding does: %w", describe(place), err)
		}
		if err := trial.Near("vectors", expected, vectorsAt(grid, place, batched), tolerance); err != nil {
			return told("The encoder reads other sentences, padding, or the shape of the batch. %s, the vectors are not those that it gets alone: %w", describe(place), err)
		}
	}
	return nil
}
