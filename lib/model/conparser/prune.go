package conparser

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/rules"
)

// A pruner cuts a sentence's trees down to those whose every node is likely under a cheap model: the PCFG of the
// coarse grammar, whose symbols remember nothing.
type pruner struct {
	*grammar // of the trees that it leaves
	coarse   *grammar
	pcfg     *rules.PCFG
	refined  [][]int // [coarse symbol]: the grammar's symbols that it stands for
	least    float64
}

// A forest is the trees that pruning leaves to a sentence.
type forest struct {
	*rules.Space
	terminals []int // [word]
	goldParts []int // in training
	glued     bool  // the grammar has no tree for the sentence, so these are rows of phrases
}

const (
	longestForGrammars = 600   // words: the coarse chart takes time as the cube of the length
	rarestTag          = 2000  // a tag is a terminal if it occurs once in so many words
	rarestRule         = 80000 // the cheap model leaves out rarer rules, which are half its cost and seldom make a node likely
)

// terminals declares the classes of tags.
func (b builder) terminals() classes {
	var tags []string
	for _, it := range b.training {
		tags = append(tags, it.POS...)
	}
	return newClasses(b.network, "terminals", prefixes, len(tags)/rarestTag, tags)
}

func (b builder) pruner() (p *pruner, err error) {
	terminals := b.terminals()
	p = &pruner{least: b.Prune}
	if p.coarse, err = newGrammar(b.network, "coarse", annotation{}, terminals, b.training); err != nil {
		return nil, err
	}
	p.grammar = p.coarse
	if a := (annotation{b.Siblings, b.Parents}); a != p.annotation {
		if p.grammar, err = newGrammar(b.network, "fine", a, terminals, b.training); err != nil {
			return nil, err
		}
	}
	p.refined = make([][]int, len(p.coarse.ofRoot))
	for symbol, name := range p.symbols.Symbols() {
		coarse := p.coarse.symbols.Number(bare(name))
		p.refined[coarse] = append(p.refined[coarse], symbol)
	}
	weights, all := slices.Clone(p.coarse.ofRule), floats.Sum(p.coarse.counts)
	for rule, count := range p.coarse.counts {
		if count*rarestRule < all {
			weights[rule] = 0
		}
	}
	p.pcfg, err = rules.NewPCFG(p.coarse.Grammar, weights, p.coarse.ofRoot)
	return p, err
}

// prune gives an item's forest. With keepGold, that holds the gold tree whatever the cheap model thinks of it.
func (p *pruner) prune(it *item, keepGold bool) (*forest, error) {
	n := len(it.Words)
	if n > longestForGrammars {
		return nil, fmt.Errorf("it has %d words, and a grammar parses at most %d: split it, or use span-crf", n, longestForGrammars)
	}
	f := &forest{}
	for _, tag := range it.POS {
		f.terminals = append(f.terminals, p.terminals.of(tag))
	}
	var gold []rules.Node
	if keepGold {
		gold = p.nodes(p.binary(it))
	}
	for _, f.glued = range []bool{false, true} {
		nodes, err := p.likely(f)
		if err != nil && !errors.Is(err, structure.ErrNoStructure) {
			return nil, err
		}
		if f.Space, err = rules.Among(p.Grammar, n, append(nodes, gold...)); err != nil {
			return nil, err
		}
		if f.Size() > 0 {
			break
		}
	}
	var err error
	if keepGold {
		f.goldParts, err = f.Parts(gold)
	}
	return f, err
}

// likely lists the nodes to keep.
func (p *pruner) likely(f *forest) (nodes []rules.Node, err error) {
	n := len(f.terminals)
	leaves := make([][]float64, n)
	for word, terminal := range f.terminals {
		leaves[word] = p.coarse.ofLeaf[terminal]
	}
	if f.glued { // These nodes alone make a tree: each word but the last is glued to the rest.
		nodes = append(nodes, rules.Node{Start: n - 1, End: n})
		for word, terminal := range f.terminals[:n-1] {
			nodes = append(nodes, rules.Node{Start: word, End: n}, rules.Node{Start: word, End: word + 1, Symbol: p.tagSymbol(terminal)})
		}
		leaves[n-1] = slices.Concat([]float64{glueProbability}, leaves[n-1][1:])
	}
	coarse, err := p.pcfg.Likely(leaves, p.least)
	for _, node := range coarse {
		for _, node.Symbol = range p.refined[node.Symbol] {
			leaf, root := node.End == node.Start+1, node.End-node.Start == n
			if (!leaf || p.ofLeaf[f.terminals[node.Start]][node.Symbol] > 0) && (!root || p.ofRoot[node.Symbol] > 0) {
				nodes = append(nodes, node)
			}
		}
	}
	return nodes, err
}

// oracle finds the tree of a forest that has the most right phrases less wrong ones.
func (p *pruner) oracle(f *forest, gold []corpus.Span) ([]corpus.Span, error) {
	gains := make([]float64, f.Size())
	var node rules.Node
	var gain float64
	for i, part := range f.All() {
		if part.Kind == rules.Root {
			break
		}
		if part.Node != node {
			node = part.Node
			gain = agreement(corpus.Span{Start: node.Start, End: node.End, Label: labelOf(p.symbols.Symbols()[node.Symbol])}, gold)
		}
		gains[i] = gain
	}
	best, err := f.Best(gains)
	return p.phrases(f.Tree(best.Parts)), err
}

// agreement is 1 for each label of a chain that the gold phrases have on that span, and -1 for each other.
func agreement(phrase corpus.Span, gold []corpus.Span) (gain float64) {
	if phrase.Label == "" {
		return 0
	}
	var right []string
	if i, found := slices.BinarySearchFunc(gold, phrase, preorder); found {
		right = chain(gold[i].Label)
	}
	for _, label := range chain(phrase.Label) {
		if i := slices.Index(right, label); i >= 0 {
			right, gain = slices.Delete(right, i, i+1), gain+1
		} else {
			gain--
		}
	}
	return gain
}
