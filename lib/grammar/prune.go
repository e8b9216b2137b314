package grammar

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/rules"
	"github.com/trellis/trellis/lib/task"
)

// A Pruner cuts a sentence's trees down to those whose every node is likely under a cheap model: the PCFG of the
// coarse grammar, whose symbols remember nothing.
type Pruner struct {
	*Grammar // of the trees that it leaves
	coarse   *Grammar
	pcfg     *rules.PCFG
	refined  [][]int // [coarse symbol]: the grammar's symbols that it stands for
	least    float64
}

// A Forest is the trees that pruning leaves to a sentence.
type Forest struct {
	*rules.Space
	terminals []int // [word]
	Gold      []int // in training
	Glued     bool  // the grammar has no tree for the sentence, so these are rows of phrases
}

const (
	// Longest is the most words in a sentence. The coarse chart takes time as the cube of the length.
	Longest = 600
	// The cheap model leaves out rules that are rarer than one in so many. They are half its cost, and seldom make a node likely.
	rarestRule = 80000
)

// Settings say which grammar is read off the treebank, and how much of it a sentence keeps.
type Settings struct {
	Siblings int     `min:"0" max:"3" help:"how many of its last children a part of a phrase remembers"`
	Parents  bool    `help:"each phrase remembers its parent's label"`
	Prune    float64 `min:"0" max:"0.1" help:"keep the nodes whose marginals under the plainest PCFG are above this"`
}

// CoarseSymbols gives each symbol's number in the coarse grammar.
func (p *Pruner) CoarseSymbols() (numbers []int) {
	for _, name := range p.Names() {
		numbers = append(numbers, int(p.coarse.symbols.Number(bare(name))))
	}
	return numbers
}

// CoarseRules lists the rules that the treebank has in the coarse grammar, the commonest first.
func (p *Pruner) CoarseRules() []rules.Rule { return p.coarse.Binary[:len(p.coarse.counts)] }

// New declares the grammars, and counts them in the training trees. A reopened network needs none.
func New(n *nn.Network, s Settings, training []nn.Example) (p *Pruner, err error) {
	terminals := Terminals(n, training)
	p = &Pruner{least: s.Prune}
	if p.coarse, err = newGrammar(n, "coarse", annotation{}, terminals, training); err != nil {
		return nil, err
	}
	p.Grammar = p.coarse
	if a := (annotation{s.Siblings, s.Parents}); a != p.annotation {
		if p.Grammar, err = newGrammar(n, "fine", a, terminals, training); err != nil {
			return nil, err
		}
	}
	p.refined = make([][]int, len(p.coarse.ofRoot))
	for symbol, coarse := range p.CoarseSymbols() {
		p.refined[coarse] = append(p.refined[coarse], symbol)
	}
	weights := slices.Clone(p.coarse.ofRule)
	all := floats.Sum(p.coarse.counts)
	for rule, count := range p.coarse.counts {
		if count*rarestRule < all {
			weights[rule] = 0
		}
	}
	p.pcfg, err = rules.NewPCFG(p.coarse.Grammar, weights, p.coarse.ofRoot)
	return p, err
}

// Prune gives an example's forest. With keepGold, that holds the gold tree whatever the cheap model thinks of it.
func (p *Pruner) Prune(e nn.Example, keepGold bool) (*Forest, error) {
	n := len(e.Words)
	f := &Forest{}
	for _, tag := range e.POS {
		f.terminals = append(f.terminals, p.terminals.Of(tag))
	}
	var gold []rules.Node
	if keepGold {
		gold = p.nodes(p.binary(e))
	}
	for _, glued := range []bool{false, true} {
		f.Glued = glued
		nodes, err := p.likely(f)
		if err != nil && !errors.Is(err, structure.ErrNoStructure) {
			return nil, err
		}
		if f.Space, err = rules.Among(p.Grammar.Grammar, n, append(nodes, gold...)); err != nil {
			return nil, err
		}
		if f.Size() > 0 {
			break
		}
	}
	var err error
	if keepGold {
		f.Gold, err = f.Parts(gold)
	}
	return f, err
}

// likely lists the nodes to keep.
func (p *Pruner) likely(f *Forest) (nodes []rules.Node, err error) {
	n := len(f.terminals)
	leaves := make([][]float64, n)
	for word, terminal := range f.terminals {
		leaves[word] = p.coarse.ofLeaf[terminal]
	}
	if f.Glued { // These nodes alone make a tree: each word but the last is glued to the rest.
		nodes = append(nodes, rules.Node{Start: n - 1, End: n})
		for word, terminal := range f.terminals[:n-1] {
			nodes = append(nodes, rules.Node{Start: word, End: n}, rules.Node{Start: word, End: word + 1, Symbol: p.tagSymbol(terminal)})
		}
		leaves[n-1] = slices.Concat([]float64{glueProbability}, leaves[n-1][1:])
	}
	coarse, err := p.pcfg.Likely(leaves, p.least)
	for _, node := range coarse {
		for _, symbol := range p.refined[node.Symbol] {
			node.Symbol = symbol
			leaf := node.End == node.Start+1
			root := node.End-node.Start == n
			if (!leaf || p.ofLeaf[f.terminals[node.Start]][node.Symbol] > 0) && (!root || p.ofRoot[node.Symbol] > 0) {
				nodes = append(nodes, node)
			}
		}
	}
	return nodes, err
}

// Oracle finds the tree of a forest that has the most right phrases less wrong ones.
func (p *Pruner) Oracle(f *Forest, gold []corpus.Span) ([]corpus.Span, error) {
	gains := make([]float64, f.Size())
	var node rules.Node
	var gain float64
	for i, part := range f.All() {
		if part.Kind == rules.Root {
			break
		}
		if part.Node != node {
			node = part.Node
			gain = agreement(corpus.Span{Start: node.Start, End: node.End, Label: p.Label(node.Symbol)}, gold)
		}
		gains[i] = gain
	}
	best, err := f.Best(gains)
	return p.Phrases(f.Tree(best.Parts)), err
}

// agreement is 1 for each label of a chain that the gold phrases have on that span, and -1 for each other.
func agreement(phrase corpus.Span, gold []corpus.Span) (gain float64) {
	if phrase.Label == "" {
		return 0
	}
	var right []string
	if i, found := slices.BinarySearchFunc(gold, phrase, task.Preorder); found {
		right = task.UnaryChain(gold[i].Label)
	}
	for _, label := range task.UnaryChain(phrase.Label) {
		if i := slices.Index(right, label); i >= 0 {
			right = slices.Delete(right, i, i+1)
			gain++
		} else {
			gain--
		}
	}
	return gain
}
