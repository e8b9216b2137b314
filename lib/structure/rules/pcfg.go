package rules

import (
	"fmt"
	"math"
	"slices"

	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/internal/triangle"
	"github.com/trellis/trellis/lib/structure/internal/vec"
)

// A PCFG is a grammar whose rules weigh the same wherever they are anchored. So its chart needs no list of parts,
// which makes it the cheap model whose marginals prune a [Space].
type PCFG struct {
	symbols int
	roots   []float64
	// Rules with the same children share a pair, so that a split costs one product for them all.
	// The pairs whose right child is C are first[C]..first[C+1]-1. From narrow[C] on, their left children are
	// symbols that no rule builds, so they apply only where the left child is one word.
	first, narrow []int
	lefts         []int32        // [pair]
	parents       [][]production // [pair]
}

type production struct {
	parent int32
	weight float64
}

// NewPCFG gives a weight, such as a probability, to each rule of the grammar and to each symbol as the root.
func NewPCFG(g *Grammar, rules, roots []float64) (*PCFG, error) {
	if len(rules) != len(g.rules) || len(roots) != g.symbols {
		return nil, fmt.Errorf("%d and %d weights for %d rules and %d symbols", len(rules), len(roots), len(g.rules), g.symbols)
	}
	p := &PCFG{symbols: g.symbols, roots: slices.Clone(roots), first: []int{0}}
	built := make([]bool, g.symbols)
	for number, rule := range g.rules {
		built[rule.Parent] = built[rule.Parent] || rules[number] > 0
	}
	addPairs := func(right int, wide bool) int {
		for left, numbers := range g.byLeft {
			var parents []production
			for _, number := range numbers {
				if rule := g.rules[number]; rule.Right == right && built[left] == wide && rules[number] > 0 {
					parents = append(parents, production{int32(rule.Parent), rules[number]})
				}
			}
			if parents != nil {
				p.lefts, p.parents = append(p.lefts, int32(left)), append(p.parents, parents)
			}
		}
		return len(p.lefts)
	}
	for right := range g.symbols {
		p.narrow = append(p.narrow, addPairs(right, true))
		p.first = append(p.first, addPairs(right, false))
	}
	return p, nil
}

// lasts gives, for each right child, where its pairs end for a left child of that width.
func (p *PCFG) lasts(width int) []int {
	if width == 1 {
		return p.first[1:]
	}
	return p.narrow
}

// Likely lists the nodes whose marginals are above least, given the weight of each symbol on each word,
// leaves[word][symbol]. If no tree has any weight, it returns structure.ErrNoStructure.
//
// Above 0 it may miss a node whose marginal is not well above least.
// It is inside-outside on products, in O(n³·pairs of children) time and O(n²·symbols) memory.
func (p *PCFG) Likely(leaves [][]float64, least float64) ([]Node, error) {
	n := len(leaves)
	if n == 0 {
		return nil, nil
	}
	spans := n * (n + 1) / 2
	buffer := vec.Borrow(2*spans*p.symbols + spans + len(p.lefts))
	defer buffer.Return()
	c := pcfgChart{
		PCFG: p, inside: buffer.Take(spans * p.symbols), outside: buffer.Take(spans * p.symbols),
		scales: buffer.Take(spans), pairs: buffer.Take(len(p.lefts)), present: make([][]int32, spans),
	}
	for width := 1; width <= n; width++ {
		for i := 0; i+width <= n; i++ {
			if width == 1 && len(leaves[i]) != p.symbols {
				return nil, fmt.Errorf("word %d has %d weights for %d symbols", i, len(leaves[i]), p.symbols)
			}
			c.fill(i, i+width, leaves[i])
		}
	}
	z := vec.Dot(c.row(c.inside, 0, n), p.roots)
	if !(z > 0) {
		return nil, structure.ErrNoStructure
	}
	clear(c.outside)
	copy(c.row(c.outside, 0, n), p.roots)
	vec.Scale(c.row(c.outside, 0, n), 1/z)
	var nodes []Node
	for width := n; width >= 1; width-- {
		for i, j := 0, width; j <= n; i, j = i+1, j+1 {
			inside, outside := c.row(c.inside, i, j), c.row(c.outside, i, j)
			for symbol := range inside {
				if inside[symbol]*outside[symbol] > least {
					nodes = append(nodes, Node{i, j, symbol})
				}
			}
			// A span that is far too unlikely to be kept has next to nothing to pass down.
			if width > 1 && vec.Dot(inside, outside) > least*negligible {
				c.passDown(i, j, least*negligible*negligible)
			}
		}
	}
	return nodes, nil
}

const negligible = 0.1

// A pcfgChart scales each span's inside values so that the largest is 1, and its outside values the other way and by 1/Z.
// So no sentence is too long for a float64, and a node's marginal is the product of its two values.
type pcfgChart struct {
	*PCFG
	inside, outside []float64  // [span][symbol]
	scales          []float64  // [span]: the log of what its inside values were divided by; -Inf if all are 0
	present         [][]int32  // [span]: the symbols whose inside values are not 0
	pairs           []float64  // of the span at hand
	likely          []children // likewise
}

func (c *pcfgChart) row(values []float64, i, j int) []float64 {
	return values[triangle.Index(i, j-1)*c.symbols:][:c.symbols]
}

func (c *pcfgChart) splitScale(i, k, j int) float64 {
	return c.scales[triangle.Index(i, k-1)] + c.scales[triangle.Index(k, j-1)]
}

// fill computes inside(i, j, A) = Σ_{A→BC} weight · Σ_k inside(i, k, B) · inside(k, j, C).
func (c *pcfgChart) fill(i, j int, leaf []float64) {
	inside, span, scale := c.row(c.inside, i, j), triangle.Index(i, j-1), 0.0
	if j == i+1 {
		copy(inside, leaf)
	} else {
		scale = c.join(i, j)
		clear(inside)
		for pair, sum := range c.pairs {
			if sum > 0 {
				for _, rule := range c.parents[pair] {
					inside[rule.parent] += sum * rule.weight
				}
			}
		}
	}
	top := vec.Max(inside)
	if top < vec.Floor {
		clear(inside)
		top = 0
	}
	c.scales[span] = scale + math.Log(top)
	for symbol, value := range inside {
		if value > 0 {
			inside[symbol], c.present[span] = value/top, append(c.present[span], int32(symbol))
		}
	}
}

// join sums each pair of children over the splits of a span, and returns the scale of those sums.
func (c *pcfgChart) join(i, j int) float64 {
	scale := math.Inf(-1)
	for k := i + 1; k < j; k++ {
		scale = max(scale, c.splitScale(i, k, j))
	}
	clear(c.pairs)
	for k := i + 1; k < j; k++ {
		factor := math.Exp(c.splitScale(i, k, j) - scale)
		if !(factor > 0) {
			continue
		}
		left, right := c.row(c.inside, i, k), c.row(c.inside, k, j)
		lasts := c.lasts(k - i)
		for _, symbol := range c.present[triangle.Index(k, j-1)] {
			lefts, value := c.lefts[c.first[symbol]:lasts[symbol]], factor*right[symbol]
			pairs := c.pairs[c.first[symbol]:][:len(lefts)]
			for pair, b := range lefts {
				pairs[pair] += value * left[b]
			}
		}
	}
	return scale
}

// passDown adds a span's share to the outside values of its children, by the pairs whose marginals are above least.
// Those are few, so it pays to sum the pairs again to find them.
func (c *pcfgChart) passDown(i, j int, least float64) {
	outside, scale := c.row(c.outside, i, j), c.scales[triangle.Index(i, j-1)]
	rescale := math.Exp(c.join(i, j) - scale)
	c.likely = c.likely[:0]
	for right := range c.symbols {
		for pair := c.first[right]; pair < c.first[right+1]; pair++ {
			if c.pairs[pair] == 0 {
				continue
			}
			weight := 0.0
			for _, rule := range c.parents[pair] {
				weight += outside[rule.parent] * rule.weight
			}
			if weight*c.pairs[pair]*rescale > least {
				c.likely = append(c.likely, children{c.lefts[pair], int32(right), weight})
			}
		}
	}
	for k := i + 1; k < j; k++ {
		factor := math.Exp(c.splitScale(i, k, j) - scale)
		left, right, leftOutside, rightOutside := c.row(c.inside, i, k), c.row(c.inside, k, j), c.row(c.outside, i, k), c.row(c.outside, k, j)
		for _, pair := range c.likely {
			leftOutside[pair.left] += factor * pair.outside * right[pair.right]
			rightOutside[pair.right] += factor * pair.outside * left[pair.left]
		}
	}
}

type children struct {
	left, right int32
	outside     float64
}
