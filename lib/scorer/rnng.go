package scorer

import (
	"maps"
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/feature"
	"github.com/trellis/trellis/lib/grammar"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/task"
	"github.com/trellis/trellis/lib/xla"
)

// RNNG is the stack-only recurrent neural network grammar (Dyer et al. 2016; Kuncoro et al. 2017). It generates a
// tree and its words from the top down and from left to right, by three kinds of action:
//
//	NT(X)   pushes an open phrase X
//	GEN(t)  pushes a word with the tag t, and then chooses which word
//	REDUCE  pops the last open phrase and its children, and pushes one vector for them, which a BiLSTM composes
//
// Each choice is a softmax over the state of an LSTM that has read the stack, and P(words, tree) is their product.
// Without composition, REDUCE pops nothing and pushes a closing bracket, as in Choe and Charniak (2016).
type RNNG struct {
	State      int     `min:"2" max:"2048" help:"the size of a phrase's vector"`
	Compose    bool    `help:"a closed phrase leaves one vector on the stack; if false, the LSTM reads all brackets and words in turn"`
	Common     int     `min:"1" help:"it generates the words that occur this often, and one for all the others"`
	Dropout    float64 `min:"0" max:"0.99" help:"on the leaves and on the stack's states"`
	Candidates int     `min:"1" max:"1000" help:"how many trees it chooses among"`
	Blend      float64 `min:"0" help:"the weight of the proposer's score beside its own; the paper has 0"`
}

func init() {
	model.Register("rnng", RNNG{State: 96, Compose: true, Common: 20, Dropout: 0.2, Candidates: 20, Blend: 1})
}

type rnng struct {
	RNNG
	size   int
	labels *nn.Vocabulary
	tags   grammar.Classes
	words  *nn.Vocabulary // the common ones, after one for all others

	ofLabel, ofTag, ofWord, tagBias *nn.Param
	composer                        []*nn.Param // W and b of the forward LSTM, of the backward one, and of the layer that joins them
	stack                           nn.Cell
	top, action, word               nn.Affine

	compositions, stacks, pushes, tokens, uses nn.Input
	logP, loss                                 *nn.Computation
}

// Build declares the vocabularies and the weights.
func (c RNNG) Build(b *model.Builder) TreeScorer {
	if len(b.TagSets) == 0 {
		b.Refuse("reranker=rnng generates tags, so it needs tags=predicted or tags=gold")
	}
	n := b.Network
	g := &rnng{RNNG: c, size: c.State / 2 * 2}
	labels := map[string]bool{task.RootLabel: true}
	counts := map[string]int{}
	for _, e := range b.Examples {
		for _, phrase := range task.Phrases(e.Tree) {
			for _, label := range task.UnaryChain(phrase.Label) {
				labels[label] = true
			}
		}
		for _, word := range e.Words {
			counts[feature.Normal(word)]++
		}
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return count < c.Common })
	g.labels = n.Vocabulary("rnng.labels", func() []string { return slices.Sorted(maps.Keys(labels)) })
	g.words = n.Vocabulary("rnng.words", func() []string { return append([]string{"\nrare"}, slices.Sorted(maps.Keys(counts))...) })
	g.tags = grammar.Terminals(n, b.Examples)

	size := g.size
	tags := len(g.tags.Symbols())
	words := len(g.words.Symbols())
	g.ofLabel = n.Param("rnng.labels", nn.Uniform(0.5), 2*len(g.labels.Symbols()), 3*size)
	g.ofTag = n.Param("rnng.tags", nn.Uniform(0.5), tags, size)
	g.ofWord = n.Param("rnng.words", nn.Uniform(0.1), words, size)
	g.tagBias = n.Param("rnng.tag-bias", nn.Uniform(0.5), tags, size)
	if g.Compose {
		for _, name := range []string{"rnng.forward", "rnng.backward"} {
			g.composer = append(g.composer, n.Param(name+".w", nn.Glorot(size, size), 3*size/2, 2*size))
			g.composer = append(g.composer, n.Param(name+".b", nn.Zero, 1, 2*size))
		}
		g.composer = append(g.composer, n.Param("rnng.join.w", nn.Glorot(size/4, size/4), size, size))
		g.composer = append(g.composer, n.Param("rnng.join.b", nn.Zero, 1, size))
	}
	g.stack = nn.NewCell(n, "rnng.stack", size, size, xla.Forward)
	g.top = nn.NewAffine(n, "rnng.top", size, 2*size)
	g.action = nn.NewAffine(n, "rnng.action", size, g.reduce()+1)
	g.word = nn.NewAffine(n, "rnng.word", size, words)
	g.logP = n.Compute(g.choices)
	g.loss = n.Compute(func(p *nn.Pass) *Node { return Neg(ReduceAllSum(Mul(g.choices(p), p.Input(&g.uses)))) })
	return g
}

// The actions are numbered NT(X) for each label, GEN(t) for each tag, and then REDUCE.
func (g *rnng) generate(tag int) int { return len(g.labels.Symbols()) + tag }
func (g *rnng) reduce() int          { return g.generate(len(g.tags.Symbols())) }

// choices gives the log probability of the action of each of a script's pushes, and then of each of its words.
func (g *rnng) choices(p *nn.Pass) *Node {
	field := func(table *Node, i int) *Node { return Squeeze(Slice(table, AxisElem(i)), 0) }
	lookUp := func(table, rows *Node) *Node { return Gather(table, InsertAxes(rows, -1)) }
	tokens := p.Input(&g.tokens)
	pushes := p.Input(&g.pushes)
	stacks := p.Input(&g.stacks)
	words := field(tokens, 0)
	tags := field(tokens, 1)

	leaves := p.Dropout(Add(lookUp(p.Weights(g.ofWord), words), lookUp(p.Weights(g.ofTag), tags)), g.Dropout)
	vectors := g.vectors(p, leaves)
	states := g.stack.RunStack(p, lookUp(vectors, field(pushes, 0)), Squeeze(stacks, -1))
	top := Split(g.top.Apply(p, p.Dropout(Reshape(states, -1, g.size), g.Dropout)), 1, 2)

	actions := g.action.Apply(p, nn.ReLU(lookUp(top[0], Reshape(field(pushes, 1), -1))))
	choices := g.word.Apply(p, nn.ReLU(Add(lookUp(top[1], field(tokens, 2)), lookUp(p.Weights(g.tagBias), tags))))
	return Concatenate([]*Node{logSoftmaxAt(actions, Reshape(field(pushes, 2), -1)), logSoftmaxAt(choices, words)}, 0)
}

func logSoftmaxAt(scores, chosen *Node) *Node {
	return Sub(nn.ScoreOf(scores, chosen), nn.LogSum(scores))
}

// vectors gives a row for each thing that can be pushed: each label open and then closing, each leaf, and each composition.
//
// A row of the recurrence is such a vector, and then h and c of both directions. A label's row holds their first values.
// Step i of a phrase's m reads step i-1, child i for the forward LSTM, and child m+1-i for the backward one.
func (g *rnng) vectors(p *nn.Pass, leaves *Node) *Node {
	zero := ScalarZero(leaves.Graph(), leaves.DType())
	rows := Concatenate([]*Node{p.Weights(g.ofLabel), Pad(leaves, zero, PadAxis{}, PadAxis{End: 2 * g.size})}, 0)
	if g.Compose {
		links := p.Input(&g.compositions)
		lanes := links.Shape().Dim(1)
		rows = Reshape(Pad(rows, zero, PadAxis{End: (lanes - rows.Shape().Dim(0)%lanes) % lanes}, PadAxis{}), -1, lanes, 3*g.size)
		var weights []*Node
		for _, w := range g.composer {
			weights = append(weights, p.Weights(w))
		}
		rows = Reshape(xla.ScanLinked(rows, links, nil, weights, g.composeStep), -1, 3*g.size)
	}
	return Slice(rows, AxisRange(), AxisRange(0, g.size))
}

func (g *rnng) composeStep(read *Node, _ []*Node, w []xla.Matrix) *Node {
	part := func(link, from, size int) *Node {
		return Squeeze(Slice(read, AxisRange(), AxisElem(link), AxisRange(from, from+size)), 1)
	}
	half := g.size / 2
	var h, c [2]*Node
	for direction := range 2 {
		before := g.size * (1 + direction)
		childAndState := Concatenate([]*Node{part(1+direction, 0, g.size), part(0, before, half)}, 1)
		gates := Split(Add(w[2*direction].Times(childAndState), w[2*direction+1].Weights), 1, 4)
		forget := Sigmoid(AddScalar(gates[0], 1))
		input := Sigmoid(gates[1])
		output := Sigmoid(gates[3])
		c[direction] = Add(Mul(forget, part(0, before+half, half)), Mul(input, Tanh(gates[2])))
		h[direction] = Mul(output, Tanh(c[direction]))
	}
	phrase := Tanh(Add(w[4].Times(Concatenate(h[:], 1)), w[5].Weights))
	return Concatenate([]*Node{phrase, h[0], c[0], h[1], c[1]}, 1)
}
