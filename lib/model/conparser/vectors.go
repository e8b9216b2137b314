package conparser

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/structure"
)

// A vectorsOutput is the compositional vector grammar of Socher, Bauer, Manning and Ng (2013). Each node of a binary
// tree has a vector, made from those of its children, whose symbols B and C choose the weights:
//
//	p = tanh(W[B,C]·(left ⊕ right) + b[B,C]),  score(tree) = log P(tree) + Σ_nodes v[B,C]·p.
//
// A node's score depends on all that is under it, so no chart finds the best tree. It reranks the PCFG's best.
type vectorsOutput struct {
	*rulesOutput
	candidates, size int
	category         []int            // [symbol]: the coarse grammar's
	matrix           map[[2]int]int32 // for each common pair of those; the others share matrix 0
	words            nn.Encoder
	weights          *nn.Computation // the words' vectors, [cell, size]; then [matrix, (W, b, v)]
}

const (
	margin       = 0.1 // for each wrong node
	mostMatrices = 400
)

func (b builder) vectors(pcfg *rulesOutput) *vectorsOutput {
	o := &vectorsOutput{rulesOutput: pcfg, candidates: b.Candidates, size: b.State, matrix: map[[2]int]int32{}}
	for _, name := range o.symbols.Symbols() {
		o.category = append(o.category, int(o.coarse.symbols.Number(bare(name))))
	}
	for _, rule := range o.coarse.rules[:len(o.coarse.counts)] {
		if pair := [2]int{rule.Left, rule.Right}; o.matrix[pair] == 0 && len(o.matrix) < mostMatrices {
			o.matrix[pair] = int32(len(o.matrix) + 1)
		}
	}
	o.words = nn.Linear(b.network, "leaves", b.inputs(), o.size, graph.Tanh)
	matrices := b.network.Param("compositions", o.averaging, 1+len(o.matrix), o.stride())
	o.weights = b.network.Computation(func(p *nn.Pass) []*graph.Node { return []*graph.Node{o.words.Encode(p), p.Weights(matrices)} })
	return o
}

// stride is the size of W, b and v together.
func (o *vectorsOutput) stride() int { return o.size * (2*o.size + 2) }

// averaging starts each W near [I I]/2, which gives a parent the mean of its children.
func (o *vectorsOutput) averaging(values []float32, rng *rand.Rand) {
	nn.Uniform(0.01)(values, rng)
	for w := range slices.Chunk(values, o.stride()) {
		for i := range o.size {
			w[2*o.size*i+i] += 0.5
			w[2*o.size*i+o.size+i] += 0.5
		}
	}
}

func (o *vectorsOutput) prepare(it *item, training bool) (err error) {
	if err := o.rulesOutput.prepare(it, training); err != nil {
		return err
	}
	if it.shortlist, err = o.shortlist(it.forest); training {
		it.forest = nil
	}
	return err
}

// A composition is the vectors of one shortlist.
type composition struct {
	*vectorsOutput
	list    *shortlist
	cell    func(word int) int
	cells   int
	values  []float32 // of vectorsOutput.weights, end to end
	vectors []float32 // [subtree, size]
	totals  []float64 // [subtree]: Σ v·p over its nodes
}

func (c *composition) word(in []float32, s subtree) []float32 {
	return in[c.cell(int(s.start))*c.size:][:c.size]
}

// parts finds a subtree's weights in the values, or in their gradient. W is [size, 2·size].
func (c *composition) parts(in []float32, s subtree) (w, b, v []float32) {
	all := in[c.cells*c.size+int(s.matrix)*c.stride():][:c.stride()]
	return all[:2*c.size*c.size], all[2*c.size*c.size:][:c.size], all[len(all)-c.size:]
}

func (c *composition) vector(subtree int32) []float32 {
	return c.vectors[int(subtree)*c.size:][:c.size]
}

// compose computes the vectors of the shortlist of each of a batch's places.
func (o *vectorsOutput) compose(b *nn.Batch, items []item, values []float32) []*composition {
	all := make([]*composition, len(b.Places))
	_ = structure.Batch(len(all), func(i int) error {
		list := items[b.Places[i].Example].shortlist
		c := &composition{o, list, func(word int) int { return b.Cell(b.Places[i], word) }, b.Cells(), values, make([]float32, len(list.subtrees)*o.size), make([]float64, len(list.subtrees))}
		var children []float32
		for at, s := range list.subtrees {
			p := c.vector(int32(at))
			if s.left < 0 {
				copy(p, c.word(values, s))
				continue
			}
			w, bias, v := c.parts(values, s)
			children = append(append(children[:0], c.vector(s.left)...), c.vector(s.right)...)
			for j := range p {
				p[j] = float32(math.Tanh(float64(bias[j] + blas.Sdot(len(children), w[j*len(children):], 1, children, 1))))
			}
			c.totals[at] = c.totals[s.left] + c.totals[s.right] + float64(blas.Sdot(len(p), v, 1, p, 1))
		}
		all[i] = c
		return nil
	})
	return all
}

func (c *composition) total(tree listed) float64 { return tree.logP + c.totals[tree.root] }

// back adds the gradient of sign·score(subtree), given what its ancestors ask of its vector: back-propagation through structure.
func (c *composition) back(gradient []float32, at int32, sign float32, above []float32) {
	s, p := c.list.subtrees[at], c.vector(at)
	if s.left < 0 {
		blas.Saxpy(c.size, 1, above, 1, c.word(gradient, s), 1)
		return
	}
	w, _, v := c.parts(c.values, s)
	dW, dB, dV := c.parts(gradient, s)
	children, below := slices.Concat(c.vector(s.left), c.vector(s.right)), make([]float32, 2*c.size)
	for j := range p {
		d := (above[j] + sign*v[j]) * (1 - p[j]*p[j])
		dB[j], dV[j] = dB[j]+d, dV[j]+sign*p[j]
		blas.Saxpy(len(below), d, children, 1, dW[j*len(below):], 1)
		blas.Saxpy(len(below), d, w[j*len(below):], 1, below, 1)
	}
	c.back(gradient, s.left, sign, below[:c.size])
	c.back(gradient, s.right, sign, below[c.size:])
}

func (o *vectorsOutput) learn(adam *nn.Adam, b *nn.Batch, items []item, rate float64) (float64, error) {
	o.words.Feed(b)
	return adam.StepThrough(o.weights, b, rate, func(values, gradient []float32) (float64, error) {
		return o.hingeLoss(b, items, values, gradient), nil
	})
}

// hingeLoss sums max (score + margin·wrong nodes) - score(gold), over each shortlist and its gold tree.
func (o *vectorsOutput) hingeLoss(b *nn.Batch, items []item, values, gradient []float32) (total float64) {
	for _, c := range o.compose(b, items, values) {
		rival, most := c.list.gold, 0.0
		for _, tree := range c.list.trees {
			if excess := c.total(tree) + margin*float64(c.list.subtrees[tree.root].wrong) - c.total(c.list.gold); excess > most {
				rival, most = tree, excess
			}
		}
		if total += most; rival.root != c.list.gold.root {
			c.back(gradient, rival.root, 1, make([]float32, o.size))
			c.back(gradient, c.list.gold.root, -1, make([]float32, o.size))
		}
	}
	return total
}

func (o *vectorsOutput) decode(b *nn.Batch, items []item, k int) (readings []reading, err error) {
	o.words.Feed(b)
	values, err := o.weights.Values(b)
	if err != nil {
		return nil, err
	}
	for _, c := range o.compose(b, items, slices.Concat(values...)) {
		var list []candidate
		for _, tree := range c.list.trees {
			list = append(list, candidate{o.phrases(c.list.nodes(nil, tree.root)), c.total(tree)})
		}
		readings = append(readings, rerank(list, k))
	}
	return readings, nil
}
