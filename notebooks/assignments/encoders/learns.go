package encoders

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/classroom/trial"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/train"
)

// Every design gets the same budget.
const (
	trainingSteps = 200
	batchTokens   = 192
	peakRate      = 0.02
	embeddingSize = 16
	target        = 93.0 // the accuracy to reach; a bag of words gets about 85, and a small BiLSTM about 96
)

// Learns trains the design as a chunker on toy, between word embeddings and a softmax for each word, and passes if it
// tags enough of the dev set rightly. The tags are IOBES, which a word cannot choose without knowing the words on both
// sides of it, and no CRF makes up for an encoder that ignores them.
func Learns(design Design, seed uint64) trial.Suite {
	return func(trying func(string)) (trial.Result, error) {
		trying("training a chunker on toy.")
		toy, err := data.Load(context.Background(), "toy", corpus.Chunk, io.Discard)
		if err != nil {
			return trial.Result{}, errors.Join(trial.ErrMachine, err)
		}
		if _, err := newProbe(design, seed); err != nil {
			return trial.Result{}, err
		}
		var accuracy float64
		err = trial.Guard(func() (err error) {
			c := newChunker(design, toy.Train, seed)
			if err := c.fit(toy.Train, rand.New(rand.NewPCG(seed, 0))); err != nil {
				return cmp.Or(c.fault, err)
			}
			accuracy, err = c.accuracy(toy.Dev)
			return cmp.Or(c.fault, err)
		})
		if err != nil {
			return trial.Result{}, err
		}
		summary := fmt.Sprintf("After %d steps it tags %.1f%% of the dev set of toy (synthetic) rightly, and the target is %g%%.", trainingSteps, accuracy, target)
		if accuracy < target {
			return trial.Result{}, told("%s Can a word tell the word before it from the word after it?", summary)
		}
		return trial.Result{Summary: summary}, nil
	}
}

type chunker struct {
	network *nn.Network
	tags    []string
	encoder nn.Encoder
	gold    nn.Input
	scores  *nn.Computation // [cells, tags]
	loss    *nn.Computation
	fault   error // where the answer panicked
}

func newChunker(design Design, training []corpus.Sentence, seed uint64) *chunker {
	c := &chunker{network: nn.New(seed)}
	for _, s := range training {
		c.tags = append(c.tags, goldTags(s)...)
	}
	slices.Sort(c.tags)
	c.tags = slices.Compact(c.tags)

	words := nn.Embedding{Name: "word", Size: embeddingSize, Symbols: func(e nn.Example) []string { return e.Words }, Rare: 0.5}
	c.encoder = design(c.network, nn.Embed(c.network, words, nn.Examples(training)))
	output := nn.NewAffine(c.network, "tags", c.encoder.Size(), len(c.tags))
	scores := func(p *nn.Pass) *graph.Node {
		var vectors *graph.Node
		if vectors, c.fault = encode(c.encoder, p); c.fault != nil {
			panic(c.fault)
		}
		return graph.Reshape(output.Apply(p, vectors), -1, len(c.tags))
	}
	c.scores = c.network.Compute(scores)
	c.loss = c.network.Compute(func(p *nn.Pass) *graph.Node {
		all := scores(p)
		each := graph.Sub(nn.LogSum(all), nn.ScoreOf(all, graph.Reshape(p.Input(&c.gold), -1)))
		return graph.ReduceAllSum(graph.Where(graph.Reshape(p.Filled(), -1), each, graph.ZerosLike(each)))
	})
	return c
}

func goldTags(s corpus.Sentence) []string { return corpus.IOBES.Tags(s.Chunks, len(s.Words)) }

// unlabelled is all that an encoder may see of the sentences.
func unlabelled(sentences []corpus.Sentence) []nn.Example {
	bare := make([]corpus.Sentence, len(sentences))
	for i, s := range sentences {
		bare[i].Words = s.Words
	}
	return nn.Examples(bare)
}

func (c *chunker) fit(training []corpus.Sentence, rng *rand.Rand) error {
	examples := unlabelled(training)
	optimiser := nn.NewAdam(c.network)
	var grids []train.Grid
	for len(grids) < trainingSteps {
		grids = append(grids, train.Pack(nn.Lengths(examples), batchTokens, rng)...)
	}
	for step, grid := range grids[:trainingSteps] {
		b := nn.NewBatch(grid, examples, rng)
		c.encoder.Feed(b)
		b.PerWord(&c.gold, func(place train.Place, word int) int {
			return slices.Index(c.tags, goldTags(training[place.Example])[word])
		})
		loss, err := optimiser.Step(c.loss, b, peakRate*(1-float64(step)/trainingSteps))
		if err != nil {
			return err
		}
		if math.IsNaN(loss) {
			return told("At step %d of training, the loss or its gradient is not a finite number.", step+1)
		}
	}
	return nil
}

// accuracy is the percentage of words whose best tag is the gold one.
func (c *chunker) accuracy(sentences []corpus.Sentence) (float64, error) {
	examples := unlabelled(sentences)
	var right, words int
	for _, grid := range train.Pack(nn.Lengths(examples), batchTokens, nil) {
		b := nn.NewBatch(grid, examples, nil)
		c.encoder.Feed(b)
		values, err := c.scores.Values(b)
		if err != nil {
			return 0, err
		}
		for _, place := range grid.Places {
			gold := goldTags(sentences[place.Example])
			for word, scores := range vectorsAt(grid, place, values[0]) {
				if best := slices.Index(scores, slices.Max(scores)); best >= 0 && c.tags[best] == gold[word] {
					right++
				}
			}
		}
		words += grid.Tokens()
	}
	return 100 * float64(right) / float64(words), nil
}
