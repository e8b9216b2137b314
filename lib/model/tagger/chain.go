package tagger

import (
	"math"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/loss"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/chain"
)

// A chainOutput scores each tag of each word. Under SLL it scores the moves between tags too, and is a CRF.
// Under WLL every move scores 0, so the chain's marginals are the softmax of each word and its best path is their argmax.
type chainOutput struct {
	task      task
	tags      []string
	emissions nn.Encoder
	moves     moves
	gold      nn.Input
	scores    *nn.Computation
	local     bool
	stack     *stack // nil unless it reads the tags of another chain

	// The careful loss is compiled only if a batch ever proves too much for the hasty one.
	hasty, careful *nn.Computation
}

func (b builder) chain() *chainOutput {
	o := &chainOutput{task: b.task, tags: b.tags, local: b.Loss == model.WLL}
	var labels *nn.Param
	if b.Transitions == EmbeddingTransitions {
		labels = b.network.Param("labels", nn.Glorot(labelSize, labelSize), len(b.tags), labelSize)
	}
	o.emissions = b.emissions(labels)
	if b.Stacked {
		o.stack = b.stack()
		o.emissions = nn.Sum(o.emissions, o.stack)
	}
	o.moves = b.moves(labels)
	o.scores = b.network.Computation(func(p *nn.Pass) []*graph.Node {
		c := o.moves.chain(p, o.emissions.Encode(p))
		return []*graph.Node{c.Emissions, c.Transitions, c.Start, c.Stop}
	})
	objective := func(hasty bool) *nn.Computation {
		return b.network.Computation(func(p *nn.Pass) []*graph.Node { return []*graph.Node{o.loss(p, hasty)} })
	}
	o.hasty, o.careful = objective(true), objective(false)
	return o
}

func (o *chainOutput) loss(p *nn.Pass, hasty bool) *graph.Node {
	gold := p.Input(&o.gold)
	own := func(o *chainOutput) *graph.Node {
		if o.local {
			return loss.WLL(p.Sequences, o.emissions.Encode(p), gold)
		}
		c := o.moves.chain(p, o.emissions.Encode(p))
		c.Hasty = hasty
		return loss.SLL(c, gold)
	}
	if o.stack == nil {
		return own(o)
	}
	return graph.Add(own(o.stack.first), own(o)) // In this order the first has the dropout masks that gave its tags.
}

// emissions gives each word a score for each tag: the sum of those from the encoder, sparse features and phrase vectors.
// With embeddings of the tags, the encoder's score is a dot product with them.
func (b builder) emissions(labels *nn.Param) nn.Encoder {
	var terms []nn.Encoder
	switch {
	case labels != nil:
		query := nn.Linear(b.network, "emissions", b.encoder(), labelSize, nil)
		terms = append(terms, nn.Map(query, len(b.tags), func(p *nn.Pass, x *graph.Node) *graph.Node {
			return graph.Einsum("sle,te->slt", x, p.Weights(labels))
		}))
	case b.Encoder != NoEncoder:
		terms = append(terms, nn.Linear(b.network, "emissions", b.encoder(), len(b.tags), nil))
	}
	if len(b.templates) > 0 {
		terms = append(terms, b.sparse(len(b.tags)))
	}
	if b.PhraseVectors > 0 {
		name, vectors := b.stage+"phrases", nn.Dropout(&phraseVectors{knowledge: b.knowledge, size: b.PhraseVectors}, b.InputDropout)
		terms = append(terms, nn.Linear(b.network, name, nn.Window(b.network, name, vectors, 1), len(b.tags), nil))
	}
	return nn.Sum(terms...)
}

func (o *chainOutput) feed(b *nn.Batch) error {
	if o.stack != nil {
		if err := o.stack.predict(b); err != nil {
			return err
		}
	}
	o.emissions.Feed(b)
	return nil
}

// feedTags gives an input the tag that lies that many words before each word, or start where there is none.
func feedTags(b *nn.Batch, input *nn.Input, tags [][]int, before, start int) {
	cells := make([]int32, b.Cells())
	for _, place := range b.Places {
		for i := range place.Length {
			cells[b.Cell(place, i)] = int32(start)
			if i >= before {
				cells[b.Cell(place, i)] = int32(tags[place.Example][i-before])
			}
		}
	}
	b.Ints(input, cells, b.Steps, b.Lanes)
}

func (o *chainOutput) learn(adam *nn.Adam, b *nn.Batch, gold [][]int, rate float64) (float64, error) {
	if err := o.feed(b); err != nil {
		return 0, err
	}
	feedTags(b, &o.gold, gold, 0, 0)
	value, err := adam.Step(o.hasty, b, rate)
	if math.IsNaN(value) { // Adam has then changed nothing.
		return adam.Step(o.careful, b, rate)
	}
	return value, err
}

func widen(to []float64, from []float32) {
	for i := range to {
		to[i] = float64(from[i])
	}
}

func (o *chainOutput) decode(b *nn.Batch, k int) ([]result.Tagging, error) {
	if err := o.feed(b); err != nil {
		return nil, err
	}
	values, err := o.scores.Values(b)
	if err != nil {
		return nil, err
	}
	taggings := make([]result.Tagging, len(b.Places))
	return taggings, structure.Batch(len(b.Places), func(i int) (err error) {
		place := b.Places[i]
		space := chain.Space{Length: place.Length, Tags: len(o.tags)}
		scores := make([]float64, space.Size())
		emissions, transitions, start, stop := space.Split(scores)
		for word := range place.Length {
			row := emissions[word*space.Tags:][:space.Tags]
			widen(row, values[0][b.Cell(place, word)*space.Tags:])
			o.task.restrict(b.Examples[place.Example], word, o.tags, row)
		}
		widen(transitions, values[1])
		widen(start, values[2])
		widen(stop, values[3])
		taggings[i], err = o.explain(space, scores, k)
		return err
	})
}
