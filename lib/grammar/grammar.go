// Package grammar reads a binary grammar off a treebank, and prunes each sentence's trees to a forest that a model can score.
package grammar

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/structure/rules"
	"github.com/trellis/trellis/lib/task"
)

// A Grammar is the binary rules of a treebank, with their relative frequencies. Its terminals are classes of tags.
type Grammar struct {
	*rules.Grammar
	annotation
	terminals Classes
	symbols   *nn.Vocabulary // the first is glue
	Binary    []rules.Rule   // the commonest first; those of glue last

	counts []float64   // [rule], but for those of glue
	ofRule []float64   // P(rule | its parent)
	ofRoot []float64   // [symbol]
	ofLeaf [][]float64 // [terminal][symbol]: P(symbol → terminal | symbol)
}

// An event is a rule; or, with these in the place of Left, a symbol over the terminal Right, or a symbol at the root.
type event = rules.Rule

const (
	leafEvent = -1
	rootEvent = -2
)

// glueProbability is that of each rule glue → X glue, by which a sentence that the grammar cannot parse still gets a tree.
const glueProbability = 1e-6

// newGrammar declares a grammar, and counts it in the training trees. A reopened network needs none.
func newGrammar(n *nn.Network, name string, a annotation, terminals Classes, training []nn.Example) (*Grammar, error) {
	g := &Grammar{annotation: a, terminals: terminals}
	trees := make([][]corpus.Span, len(training))
	g.symbols = n.Vocabulary(name, func() []string {
		seen := map[string]bool{}
		for _, terminal := range terminals.Symbols() {
			seen[tagMark+terminal] = true
		}
		for i := range training {
			trees[i] = g.binary(training[i])
			for _, node := range trees[i] {
				seen[node.Label] = true
			}
		}
		return append([]string{glue}, slices.Sorted(maps.Keys(seen))...)
	})
	counts := n.Constants(name, func() []float32 { return g.count(trees, training) })
	if len(counts) == 0 || len(g.symbols.Symbols()) == 0 || len(terminals.Symbols()) == 0 {
		return nil, n.Err() // The saved model lacks them.
	}
	g.estimate(counts)
	var err error
	g.Grammar, err = rules.NewGrammar(len(g.ofRoot), g.Binary)
	return g, err
}

// Names lists the symbols.
func (g *Grammar) Names() []string { return g.symbols.Symbols() }

// Label is that of the phrase that a symbol stands for, or "" if it stands for none.
func (g *Grammar) Label(symbol int) string { return labelOf(g.Names()[symbol]) }

// Spell writes a rule for people, as in "NP → NP PP".
func (g *Grammar) Spell(rule int) string {
	r := g.Binary[rule]
	return readable(g.Names()[r.Parent] + " → " + g.Names()[r.Left] + " " + g.Names()[r.Right])
}

// binary is an example's gold tree in the grammar's symbols.
func (g *Grammar) binary(e nn.Example) []corpus.Span {
	tags := make([]string, len(e.POS))
	for i, tag := range e.POS {
		tags[i] = g.terminals.Symbols()[g.terminals.Of(tag)]
	}
	return g.binarise(task.Phrases(e.Tree), tags)
}

func (g *Grammar) nodes(tree []corpus.Span) []rules.Node {
	nodes := make([]rules.Node, len(tree))
	for i, node := range tree {
		nodes[i] = rules.Node{Start: node.Start, End: node.End, Symbol: int(g.symbols.Number(node.Label))}
	}
	return nodes
}

// Phrases gives the phrases of a tree of the grammar.
func (g *Grammar) Phrases(nodes []rules.Node) []corpus.Span {
	tree := make([]corpus.Span, len(nodes))
	for i, node := range nodes {
		tree[i] = corpus.Span{Start: node.Start, End: node.End, Label: g.symbols.Symbols()[node.Symbol]}
	}
	return unbinarise(tree)
}

// tagSymbol is the symbol of a word that is no phrase.
func (g *Grammar) tagSymbol(terminal int) int {
	return int(g.symbols.Number(tagMark + g.terminals.Symbols()[terminal]))
}

// count gives four numbers for each event: its three fields, and how often the trees have it.
func (g *Grammar) count(trees [][]corpus.Span, training []nn.Example) (table []float32) {
	counts := map[event]int{}
	for terminal := range g.terminals.Symbols() {
		counts[event{Parent: g.tagSymbol(terminal), Left: leafEvent, Right: terminal}]++
	}
	for t, tree := range trees {
		nodes := g.nodes(tree)
		counts[event{Parent: nodes[0].Symbol, Left: rootEvent}]++
		for i, node := range nodes {
			if node.End == node.Start+1 {
				counts[event{Parent: node.Symbol, Left: leafEvent, Right: g.terminals.Of(training[t].POS[node.Start])}]++
				continue
			}
			left := nodes[i+1] // Its 2·width-1 nodes come before the right child.
			counts[event{Parent: node.Symbol, Left: left.Symbol, Right: nodes[i+2*(left.End-left.Start)].Symbol}]++
		}
	}
	commonestFirst := func(a, b event) int {
		return cmp.Or(counts[b]-counts[a], a.Parent-b.Parent, a.Left-b.Left, a.Right-b.Right)
	}
	for _, e := range slices.SortedFunc(maps.Keys(counts), commonestFirst) {
		table = append(table, float32(e.Parent), float32(e.Left), float32(e.Right), float32(counts[e]))
	}
	return table
}

// estimate turns what count gave into probabilities.
func (g *Grammar) estimate(table []float32) {
	symbols := g.symbols.Symbols()
	totals := make([]float64, len(symbols))
	trees := 0.0
	for e := range slices.Chunk(table, 4) {
		if e[1] == rootEvent {
			trees += float64(e[3])
		} else {
			totals[int(e[0])] += float64(e[3])
		}
	}
	g.ofRoot = make([]float64, len(symbols))
	g.ofRoot[0] = glueProbability
	for range g.terminals.Symbols() {
		g.ofLeaf = append(g.ofLeaf, make([]float64, len(symbols)))
	}
	for e := range slices.Chunk(table, 4) {
		parent := int(e[0])
		left := int(e[1])
		right := int(e[2])
		count := float64(e[3])
		switch left {
		case rootEvent:
			g.ofRoot[parent] = count / trees
		case leafEvent:
			g.ofLeaf[right][parent] = count / totals[parent]
		default:
			g.Binary = append(g.Binary, rules.Rule{Parent: parent, Left: left, Right: right})
			g.ofRule = append(g.ofRule, count/totals[parent])
			g.counts = append(g.counts, count)
		}
	}
	for symbol, name := range symbols {
		if !strings.HasPrefix(name, partMark) {
			g.Binary = append(g.Binary, rules.Rule{Left: symbol})
			g.ofRule = append(g.ofRule, glueProbability)
		}
	}
}

// LogProbabilities scores each part of a forest as the PCFG does.
func (g *Grammar) LogProbabilities(f *Forest) []float64 {
	scores := make([]float64, f.Size())
	for i, part := range f.All() {
		scores[i] = math.Log(g.probability(part, f.terminals))
	}
	return scores
}

// GlueCosts scores only the parts of glue so. No gold tree has glue, so no model learns its cost.
func (g *Grammar) GlueCosts(f *Forest) []float64 {
	scores := make([]float64, f.Size())
	if !f.Glued {
		return scores
	}
	for i, part := range f.All() {
		if part.Symbol == 0 {
			scores[i] = math.Log(g.probability(part, f.terminals))
		}
	}
	return scores
}

// probability is that of a part of a tree over those terminals.
func (g *Grammar) probability(part rules.Part, terminals []int) float64 {
	switch {
	case part.Kind == rules.Anchored:
		return g.ofRule[part.Rule]
	case part.Kind == rules.Root:
		return g.ofRoot[part.Symbol]
	case part.Symbol == 0:
		return glueProbability
	}
	return g.ofLeaf[terminals[part.Start]][part.Symbol]
}

// Rows counts the kinds of part that a model has weights for: each rule, each symbol on a word, and each as the root.
func (g *Grammar) Rows() int { return len(g.Binary) + 2*len(g.ofRoot) }

// Row is a part's number among those.
func (g *Grammar) Row(part rules.Part) int {
	switch part.Kind {
	case rules.Leaf:
		return len(g.Binary) + part.Symbol
	case rules.Root:
		return len(g.Binary) + len(g.ofRoot) + part.Symbol
	default:
		return part.Rule
	}
}
