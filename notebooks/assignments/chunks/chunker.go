package chunks

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/structure/chain"
	"github.com/trellis/trellis/lib/train"
	"github.com/trellis/trellis/lib/xla"
)

// An Encoder declares the weights of a network that gives each word a vector. examples are the training set.
type Encoder = func(n *nn.Network, examples []nn.Example) nn.Encoder

// A Chunker is an encoder, a linear layer that scores IOB2 tags, and a table of moves. It decodes by Viterbi. A loss
// that ignores the moves leaves them at 0, and each word then gets its own best tag.
// Its methods are meant for notebooks, so they panic on an error.
type Chunker struct {
	Run result.Run // with dev scores alone

	tags    []string
	network *nn.Network
	scorer  nn.Encoder
	moves   *nn.Param
	scores  *nn.Computation
}

// Train trains a chunker under a loss. Every chunker gets the same budget: about 550 batches of 768 tokens, and fewer
// on a synthetic corpus. Sentences of over 48 words are left out of training, which saves compiling a second shape.
func Train(name string, c *corpus.Corpus, encoder Encoder, loss Loss) *Chunker {
	return fit(name, c, encoder, func(p *nn.Pass, scores, moves, gold *graph.Node) *graph.Node {
		return loss(gridOf(p, scores, moves, gold))
	})
}

func gridOf(p *nn.Pass, scores, moves, gold *graph.Node) Grid {
	float := func(x *graph.Node) *graph.Node { return graph.ConvertDType(x, dtypes.Float32) }
	filled := float(p.Filled())
	return Grid{
		Scores: scores, Moves: moves,
		Gold:   graph.Mul(graph.OneHot(gold, moves.Shape().Dim(0), dtypes.Float32), graph.InsertAxes(filled, 2)),
		Filled: filled, Follows: float(p.Reaches(-1)), Last: float(graph.And(p.Filled(), graph.Not(p.Reaches(1)))),
	}
}

func fit(name string, c *corpus.Corpus, encoder Encoder, loss func(p *nn.Pass, scores, moves, gold *graph.Node) *graph.Node) *Chunker {
	examples := nn.Examples(slices.DeleteFunc(slices.Clone(c.Train), func(s corpus.Sentence) bool { return len(s.Words) > 48 }))
	m := &Chunker{tags: corpus.IOB2.TagSet(corpus.Labels(corpus.Chunk, c.Train)), network: nn.New(1)}
	m.scorer = nn.Linear(m.network, "chunker.scores", encoder(m.network, examples), len(m.tags), nil)
	m.moves = m.network.Param("chunker.moves", nn.Zero, len(m.tags), len(m.tags))
	m.scores = m.network.Computation(func(p *nn.Pass) []*graph.Node { return []*graph.Node{m.scorer.Encode(p)} })
	if err := m.network.Err(); err != nil {
		panic(err)
	}
	l := &learner{Adam: nn.NewAdam(m.network), chunker: m, examples: examples, dev: c.Dev}
	l.loss = m.network.Computation(func(p *nn.Pass) []*graph.Node {
		return []*graph.Node{loss(p, m.scorer.Encode(p), p.Weights(m.moves), p.Input(&l.gold))}
	})
	loop := train.Loop{Schedule: train.Schedule{Steps: 550, Batch: 768, Rate: 0.01}, Seed: 1}
	if c.Synthetic {
		loop.Steps, loop.Batch = 120, 192
	}
	history := must(loop.Fit(context.Background(), l))
	m.Run = result.Run{
		Name: name, Seed: loop.Seed, Task: corpus.Chunk, Corpus: c.Name, Synthetic: c.Synthetic,
		Dev: score(c.Dev, m.Predict(c.Dev)), Curve: history.Curve, BestEpoch: history.BestEpoch, Parameters: m.network.Size(),
		Device: must(xla.Open()).Name, Seconds: history.Seconds, TrainTokensPerSecond: float64(history.Tokens) / history.StepSeconds,
	}
	return m
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func score(gold, predicted []corpus.Sentence) metric.Scores {
	return must(metric.Compare(corpus.Chunk, gold, predicted)).Scores()
}

// unlabelled is all that an encoder may see of a sentence at prediction.
func unlabelled(s corpus.Sentence) corpus.Sentence {
	return corpus.Sentence{Words: s.Words, POS: s.POS}
}

// Predict returns the sentences' words and parts of speech, with predicted chunks.
func (m *Chunker) Predict(sentences []corpus.Sentence) []corpus.Sentence {
	predicted := make([]corpus.Sentence, len(sentences))
	for i, s := range sentences {
		predicted[i] = unlabelled(s)
	}
	examples, moves := nn.Examples(predicted), must(m.moves.Values())
	for _, grid := range train.Pack(nn.Lengths(examples), 768, nil) {
		b := nn.NewBatch(grid, examples, nil)
		m.scorer.Feed(b)
		scores := must(m.scores.Values(b))[0]
		for _, place := range grid.Places {
			predicted[place.Example].Chunks, _ = corpus.Spans(m.decode(grid, place, scores, moves))
		}
	}
	return predicted
}

func (m *Chunker) decode(grid train.Grid, place train.Place, scores, moves []float32) (tags []string) {
	space := chain.Space{Length: place.Length, Tags: len(m.tags)}
	var own []float64
	for word := range place.Length {
		own = append(own, widen(scores[grid.Cell(place, word)*space.Tags:][:space.Tags])...)
	}
	for _, tag := range space.Sequence(must(space.Best(slices.Concat(own, widen(moves), make([]float64, 2*space.Tags)))).Parts) {
		tags = append(tags, m.tags[tag])
	}
	return tags
}

func widen(values []float32) []float64 {
	wide := make([]float64, len(values))
	for i, v := range values {
		wide[i] = float64(v)
	}
	return wide
}

// Transitions are the learned moves.
func (m *Chunker) Transitions() result.Transitions {
	return result.Transitions{TagSet: m.tags, Scores: slices.Collect(slices.Chunk(widen(must(m.moves.Values())), len(m.tags)))}
}

// Explain tags one sentence. Its marginals are the gradient of the given logZ by the scores.
func (m *Chunker) Explain(s corpus.Sentence, logZ Loss) result.Tagging {
	b := nn.Alone(nn.Examples([]corpus.Sentence{unlabelled(s)})[0], m.scorer, nil)
	values := must(m.network.Computation(func(p *nn.Pass) []*graph.Node {
		scores := m.scorer.Encode(p)
		return append(graph.Gradient(logZ(gridOf(p, scores, p.Weights(m.moves), graph.ZerosLike(p.Before))), scores), scores)
	}).Values(b))
	return result.Tagging{
		Words: s.Words, Tags: m.decode(b.Grid, b.Places[0], values[1], must(m.moves.Values())), TagSet: m.tags,
		Marginals: slices.Collect(slices.Chunk(widen(values[0]), len(m.tags)))[:len(s.Words)],
	}
}

type learner struct {
	*nn.Adam
	chunker  *Chunker
	examples []nn.Example
	dev      []corpus.Sentence
	loss     *nn.Computation
	gold     nn.Input
}

func (l *learner) Batches(tokens int, rng *rand.Rand) []train.Grid {
	return train.Pack(nn.Lengths(l.examples), tokens, rng)
}

func (l *learner) Step(grid train.Grid, rate float64, rng *rand.Rand) (float64, error) {
	b, gold := nn.NewBatch(grid, l.examples, rng), make([]int32, grid.Cells())
	for _, place := range grid.Places {
		for word, tag := range corpus.IOB2.Tags(l.examples[place.Example].Chunks, place.Length) {
			gold[grid.Cell(place, word)] = int32(slices.Index(l.chunker.tags, tag))
		}
	}
	l.chunker.scorer.Feed(b)
	b.Ints(&l.gold, gold, grid.Steps, grid.Lanes)
	return l.Adam.Step(l.loss, b, rate)
}

func (l *learner) Evaluate() (float64, error) { return score(l.dev, l.chunker.Predict(l.dev)).F1, nil }
