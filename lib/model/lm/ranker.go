package lm

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/feature"
	"github.com/trellis/trellis/lib/nn"
)

// unknown is word 0. WikiText writes its rare words this way too.
const unknown = "<unk>"

// A ranker is the network. Its first layer is linear in each word, so a corrupted window differs from the real one by
// a term for the middle word alone, and the rest of the window is multiplied out only once.
type ranker struct {
	network *nn.Network
	words   *nn.Vocabulary
	table   *nn.Table
	copies  int

	real, noise   nn.Input
	margins, loss *nn.Computation
}

func newRanker(c Config, n *nn.Network, words func() []string) (*ranker, error) {
	r := &ranker{network: n, words: n.Vocabulary("word", words), copies: c.Noise}
	if words != nil && len(r.words.Symbols()) < 3 {
		return nil, errors.New("the text has fewer than two different words")
	}
	r.table = n.Table("word", nn.Uniform(0.2), len(r.words.Symbols()), c.Embedding)
	padding := n.Param("padding", nn.Uniform(0.2), 1, 1, c.Embedding)
	around, middle := nn.NewAffine(n, "around", 2*c.Radius*c.Embedding, c.Hidden), nn.NewAffine(n, "middle", c.Embedding, c.Hidden)
	var above []nn.Affine
	for layer := 2; layer <= c.Layers; layer++ {
		above = append(above, nn.NewAffine(n, fmt.Sprint("layer", layer), c.Hidden, c.Hidden))
	}
	above = append(above, nn.NewAffine(n, "score", c.Hidden, 1))

	// margins is f(real) - f(corrupted), [copies, steps, lanes].
	margins := func(p *nn.Pass) *graph.Node {
		x := p.Input(&r.real)
		var neighbours []*graph.Node
		for offset := -c.Radius; offset <= c.Radius; offset++ {
			if offset != 0 {
				neighbours = append(neighbours, p.Neighbour(x, offset, graph.BroadcastToShape(p.Weights(padding), x.Shape())))
			}
		}
		middles := graph.Concatenate([]*graph.Node{graph.InsertAxes(x, 0), p.Input(&r.noise)}, 0)
		h := graph.Add(graph.InsertAxes(around.Apply(p, graph.Concatenate(neighbours, 2)), 0), middle.Apply(p, middles))
		for _, layer := range above {
			h = layer.Apply(p, nn.HardTanh(h))
		}
		return graph.Squeeze(graph.Sub(graph.Slice(h, graph.AxisElem(0)), graph.Slice(h, graph.AxisRange(1))), 3)
	}
	r.margins = n.Computation(func(p *nn.Pass) []*graph.Node { return []*graph.Node{margins(p)} })
	r.loss = n.Computation(func(p *nn.Pass) []*graph.Node {
		hinge := graph.ReduceMean(nn.ReLU(graph.OneMinus(margins(p))), 0)
		return []*graph.Node{graph.ReduceAllSum(graph.Where(p.Filled(), hinge, graph.ZerosLike(hinge)))}
	})
	return r, n.Err()
}

// feed gives the batch its words, and for each of them random words from the whole vocabulary.
func (r *ranker) feed(b *nn.Batch, rng *rand.Rand) *nn.Batch {
	var words, noise []nn.Use
	for _, place := range b.Places {
		for i, word := range b.Examples[place.Example].Words {
			cell := b.Cell(place, i)
			words = append(words, nn.Use{Cell: int32(cell), Row: max(r.words.Number(feature.Normal(word)), 0)})
			for k := range r.copies {
				noise = append(noise, nn.Use{Cell: int32(k*b.Cells() + cell), Row: rng.Int32N(int32(len(r.words.Symbols())))})
			}
		}
	}
	b.Rows(&r.real, r.table, words, b.Steps, b.Lanes)
	b.Rows(&r.noise, r.table, noise, r.copies, b.Steps, b.Lanes)
	return b
}
