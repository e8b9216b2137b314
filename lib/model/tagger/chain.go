package tagger

import (
	"math"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/feature"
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

	// The careful loss is compiled only if a batch ever proves too much for the hasty one.
	hasty, careful *nn.Computation
}

func (b builder) chain() (*chainOutput, error) {
	o := &chainOutput{task: b.task, tags: b.tags}
	var err error
	var labels *nn.Param
	if b.Transitions == EmbeddingTransitions {
		labels = b.network.Param("labels", nn.Glorot(labelSize, labelSize), len(b.tags), labelSize)
	}
	if o.emissions, err = b.emissions(labels); err != nil {
		return nil, err
	}
	o.moves = b.moves(labels)
	o.scores = b.network.Computation(func(p *nn.Pass) []*graph.Node {
		c := o.moves.chain(p, o.emissions.Encode(p))
		return []*graph.Node{c.Emissions, c.Transitions, c.Start, c.Stop}
	})
	objective := func(hasty bool) *nn.Computation {
		return b.network.Computation(func(p *nn.Pass) []*graph.Node {
			if b.Loss == model.WLL {
				return []*graph.Node{loss.WLL(p.Sequences, o.emissions.Encode(p), p.Input(&o.gold))}
			}
			c := o.moves.chain(p, o.emissions.Encode(p))
			c.Hasty = hasty
			return []*graph.Node{loss.SLL(c, p.Input(&o.gold))}
		})
	}
	o.hasty, o.careful = objective(true), objective(false)
	return o, nil
}

// emissions gives each word a score for each tag: from the encoder, from sparse features, or the sum of the two.
// With embeddings of the tags, the encoder's score is a dot product with them.
func (b builder) emissions(labels *nn.Param) (nn.Encoder, error) {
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
	templates, err := feature.Parse(b.Templates)
	if len(templates) > 0 {
		features := nn.Features{Name: "sparse", Size: len(b.tags), Templates: templates, Cutoff: b.Cutoff, Dropout: b.SparseDropout}
		terms = append(terms, nn.Sparse(b.network, features, b.Examples))
	}
	return nn.Sum(terms...), err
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
	o.emissions.Feed(b)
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
	o.emissions.Feed(b)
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
