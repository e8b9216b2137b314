package scorer

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/grammar"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/structure"
)

// Vectors is the compositional vector grammar of Socher, Bauer, Manning and Ng (2013). Each node of a binary
// tree has a vector, made from those of its children, whose symbols B and C choose the weights:
//
//	p = tanh(W[B,C]·(left ⊕ right) + b[B,C]),  score(tree) = log P(tree) + Σ_nodes v[B,C]·p.
//
// A node's score depends on all that is under it, so no chart finds the best tree. It reranks the PCFG's best.
type Vectors struct {
	Size       int `set:"state" min:"2" max:"2048" help:"the size of a phrase's vector"`
	Candidates int `min:"1" max:"1000" help:"how many trees it chooses among"`
}

// Forests is a part that reranks the best trees of a grammar, whose symbols it reads.
type Forests interface {
	Build(b *model.Builder, encoder model.Encoder, pruner *grammar.Pruner) *VectorGrammar
}

func init() { model.Register("vectors", Vectors{Size: 25, Candidates: 50}) }

// A VectorGrammar is a Vectors that has been built.
type VectorGrammar struct {
	Vectors
	pruner   *grammar.Pruner
	category []int            // [symbol]: the coarse grammar's
	matrix   map[[2]int]int32 // for each common pair of those; the others share matrix 0
	words    nn.Encoder
	weights  *nn.Computation // the words' vectors, [cell, size]; then [matrix, (W, b, v)]
}

const (
	margin       = 0.1 // for each wrong node
	mostMatrices = 400
)

// Build declares the leaves' layer and the matrices.
func (v Vectors) Build(b *model.Builder, encoder model.Encoder, pruner *grammar.Pruner) *VectorGrammar {
	g := &VectorGrammar{Vectors: v, pruner: pruner, category: pruner.CoarseSymbols(), matrix: map[[2]int]int32{}}
	for _, rule := range pruner.CoarseRules() {
		if pair := [2]int{rule.Left, rule.Right}; g.matrix[pair] == 0 && len(g.matrix) < mostMatrices {
			g.matrix[pair] = int32(len(g.matrix) + 1)
		}
	}
	g.words = nn.Linear(b.Network, "leaves", b.Encoder(encoder), g.Size, graph.Tanh)
	matrices := b.Param("compositions", g.averaging, 1+len(g.matrix), g.matrixSize())
	g.weights = b.Computation(func(p *nn.Pass) []*graph.Node { return []*graph.Node{g.words.Encode(p), p.Weights(matrices)} })
	return g
}

// matrixSize is the size of W, b and v together.
func (g *VectorGrammar) matrixSize() int { return g.Size * (2*g.Size + 2) }

// averaging starts each W near [I I]/2, which gives a parent the mean of its children.
func (g *VectorGrammar) averaging(values []float32, rng *rand.Rand) {
	nn.Uniform(0.01)(values, rng)
	for w := range slices.Chunk(values, g.matrixSize()) {
		for i := range g.Size {
			w[2*g.Size*i+i] += 0.5
			w[2*g.Size*i+g.Size+i] += 0.5
		}
	}
}

// A composition is the vectors of one shortlist.
type composition struct {
	*VectorGrammar
	list    *Shortlist
	cell    func(word int) int
	cells   int
	values  []float32 // of VectorGrammar.weights, end to end
	vectors []float32 // [subtree, size]
	totals  []float64 // [subtree]: Σ v·p over its nodes
}

func (c *composition) word(in []float32, s subtree) []float32 {
	return in[c.cell(int(s.start))*c.Size:][:c.Size]
}

// parts finds a subtree's weights in the values, or in their gradient. W is [size, 2·size].
func (c *composition) parts(in []float32, s subtree) (w, b, v []float32) {
	all := in[c.cells*c.Size+int(s.matrix)*c.matrixSize():][:c.matrixSize()]
	return all[:2*c.Size*c.Size], all[2*c.Size*c.Size:][:c.Size], all[len(all)-c.Size:]
}

func (c *composition) vector(subtree int32) []float32 {
	return c.vectors[int(subtree)*c.Size:][:c.Size]
}

// compose computes the vectors of the shortlist of each of a batch's places.
func (g *VectorGrammar) compose(b *nn.Batch, lists []*Shortlist, values []float32) []*composition {
	all := make([]*composition, len(b.Places))
	_ = structure.Batch(len(all), func(i int) error {
		list := lists[i]
		c := &composition{
			VectorGrammar: g,
			list:          list,
			cell:          func(word int) int { return b.Cell(b.Places[i], word) },
			cells:         b.Cells(),
			values:        values,
			vectors:       make([]float32, len(list.subtrees)*g.Size),
			totals:        make([]float64, len(list.subtrees)),
		}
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

func (c *composition) total(tree listedTree) float64 { return tree.logP + c.totals[tree.root] }

// backpropagate adds the gradient of sign·score(subtree), given what its ancestors ask of its vector: back-propagation through structure.
func (c *composition) backpropagate(gradient []float32, at int32, sign float32, above []float32) {
	s := c.list.subtrees[at]
	p := c.vector(at)
	if s.left < 0 {
		blas.Saxpy(c.Size, 1, above, 1, c.word(gradient, s), 1)
		return
	}
	w, _, v := c.parts(c.values, s)
	dW, dB, dV := c.parts(gradient, s)
	children := slices.Concat(c.vector(s.left), c.vector(s.right))
	below := make([]float32, 2*c.Size)
	for j := range p {
		d := (above[j] + sign*v[j]) * (1 - p[j]*p[j])
		dB[j] += d
		dV[j] += sign * p[j]
		blas.Saxpy(len(below), d, children, 1, dW[j*len(below):], 1)
		blas.Saxpy(len(below), d, w[j*len(below):], 1, below, 1)
	}
	c.backpropagate(gradient, s.left, sign, below[:c.Size])
	c.backpropagate(gradient, s.right, sign, below[c.Size:])
}

// Learn takes a step, given the shortlist of each of the batch's places.
func (g *VectorGrammar) Learn(step model.Step, lists []*Shortlist) (float64, error) {
	g.words.Feed(step.Batch)
	return step.DescendThrough(g.weights, func(values, gradient []float32) (float64, error) {
		return g.hingeLoss(step.Batch, lists, values, gradient), nil
	})
}

// hingeLoss sums max (score + margin·wrong nodes) - score(gold), over each shortlist and its gold tree.
func (g *VectorGrammar) hingeLoss(b *nn.Batch, lists []*Shortlist, values, gradient []float32) (total float64) {
	for _, c := range g.compose(b, lists, values) {
		rival := c.list.gold
		violation := 0.0
		for _, tree := range c.list.trees {
			if excess := c.total(tree) + margin*float64(c.list.subtrees[tree.root].wrong) - c.total(c.list.gold); excess > violation {
				rival = tree
				violation = excess
			}
		}
		total += violation
		if rival.root != c.list.gold.root {
			c.backpropagate(gradient, rival.root, 1, make([]float32, g.Size))
			c.backpropagate(gradient, c.list.gold.root, -1, make([]float32, g.Size))
		}
	}
	return total
}

// Score gives the trees of each shortlist with their scores.
func (g *VectorGrammar) Score(b *nn.Batch, lists []*Shortlist) ([][]Candidate, error) {
	g.words.Feed(b)
	values, err := g.weights.Values(b)
	if err != nil {
		return nil, err
	}
	candidates := make([][]Candidate, len(lists))
	for i, c := range g.compose(b, lists, slices.Concat(values...)) {
		for _, tree := range c.list.trees {
			candidates[i] = append(candidates[i], Candidate{g.pruner.Phrases(c.list.nodes(nil, tree.root)), c.total(tree)})
		}
	}
	return candidates, nil
}
