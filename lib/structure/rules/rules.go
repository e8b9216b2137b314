// Package rules is the trees of a binary grammar whose rules are scored where they are anchored
// (Hall, Durrett and Klein 2014, "Less grammar, more features"; Durrett and Klein 2015, "Neural
// CRF parsing").
//
//	score(y) = root[symbol] + Σ rule[start][split][end][rule] + Σ leaf[position][symbol]
//
// There are O(n³·rules) anchored rules, too many for an array when n is large. So a [Space] is
// built from a pruning mask, and numbers only the parts that occur in some tree that the mask
// leaves. Queries take time in proportion to those parts.
package rules

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"sort"
)

// Node puts a symbol on the words from Start up to, but not including, End.
type Node struct{ Start, End, Symbol int }

// Kind tells the three kinds of part apart.
type Kind int

// The kinds of part.
const (
	Leaf     Kind = iota // a symbol on one word
	Anchored             // a rule that builds a node from two children
	Root                 // the symbol at the top of the tree
)

// Part describes one part of a [Space].
type Part struct {
	Kind Kind
	Node
	// Split is where the children meet, and Rule is the rule's number in the grammar.
	// Both are 0 unless Kind is Anchored.
	Split, Rule int
}

// Space is the set of trees that a grammar and a mask give to one sentence. Fill its scores
// by ranging over [Space.All]. A sentence of length 0 has one structure, with no parts.
type Space struct {
	length int
	nodes  []Node // by width, start and symbol, so children come before their parents
	// Each part is one way to build a node. Those of node i are first[i]..first[i+1]-1.
	// The goal, which the Root parts build, follows the nodes.
	first []int
	edges []edge // [part]
}

// edge names the nodes that a part builds on, or none.
type edge struct{ left, right, rule int32 }

const none = -1

// Size is the number of parts.
func (s *Space) Size() int { return len(s.edges) }

// All yields each part's number and description, in order.
func (s *Space) All() iter.Seq2[int, Part] {
	return func(yield func(int, Part) bool) {
		for node := range len(s.nodes) + 1 {
			for part := s.first[node]; part < s.first[node+1]; part++ {
				if !yield(part, s.describe(node, part)) {
					return
				}
			}
		}
	}
}

// Part describes the part with a number from 0 to Size-1.
func (s *Space) Part(part int) Part { return s.describe(sort.SearchInts(s.first, part+1)-1, part) }

func (s *Space) describe(node, part int) Part {
	switch e := s.edges[part]; {
	case node == len(s.nodes):
		return Part{Kind: Root, Node: s.nodes[e.left]}
	case e.left == none:
		return Part{Kind: Leaf, Node: s.nodes[node]}
	default:
		return Part{Anchored, s.nodes[node], s.nodes[e.left].End, int(e.rule)}
	}
}

// Tree returns the nodes of a structure, in preorder. It undoes [Space.Parts].
func (s *Space) Tree(parts []int) []Node {
	tree := make([]Node, 0, len(parts))
	for _, number := range parts {
		if part := s.Part(number); part.Kind != Root {
			tree = append(tree, part.Node)
		}
	}
	slices.SortFunc(tree, preorder)
	return tree
}

func preorder(a, b Node) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End)) }

// Parts returns the parts of a tree, given its nodes in any order. It is an error if they are
// not a binary tree, or need a rule that the grammar lacks or a node that was pruned.
func (s *Space) Parts(tree []Node) ([]int, error) {
	if want := max(2*s.length-1, 0); len(tree) != want {
		return nil, fmt.Errorf("%d nodes, but a binary tree over %d words has %d", len(tree), s.length, want)
	}
	if s.length == 0 {
		return nil, nil
	}
	parts := make([]int, 0, len(tree)+1)
	var built []int32 // in reverse preorder, a node's children are the last two built
	build := func(node, children int) bool {
		if len(built) < children {
			return false
		}
		want := [2]int32{none, none}
		for i := range children {
			want[i], built = built[len(built)-1], built[:len(built)-1]
		}
		i := slices.IndexFunc(s.edges[s.first[node]:s.first[node+1]], func(e edge) bool { return e.left == want[0] && e.right == want[1] })
		parts, built = append(parts, s.first[node]+i), append(built, int32(node))
		return i >= 0
	}
	for _, node := range slices.Backward(slices.SortedFunc(slices.Values(tree), preorder)) {
		index, ok := slices.BinarySearchFunc(s.nodes, node, func(a, b Node) int {
			return cmp.Or(cmp.Compare(a.End-a.Start, b.End-b.Start), cmp.Compare(a.Start, b.Start), cmp.Compare(a.Symbol, b.Symbol))
		})
		if !ok {
			return nil, fmt.Errorf("node %v is in no tree that the grammar and the pruning leave", node)
		}
		if !build(index, 2*min(node.End-node.Start-1, 1)) {
			return nil, fmt.Errorf("no rule builds node %v from the nodes under it", node)
		}
	}
	if !build(len(s.nodes), 1) {
		return nil, fmt.Errorf("no node covers all %d words", s.length)
	}
	return parts, nil
}

// NodeMarginals yields each node that survived pruning and its probability,
// given the marginals of the parts.
func (s *Space) NodeMarginals(marginals []float64) iter.Seq2[Node, float64] {
	return func(yield func(Node, float64) bool) {
		for i, node := range s.nodes {
			sum := 0.0
			for _, marginal := range marginals[s.first[i]:s.first[i+1]] {
				sum += marginal
			}
			if !yield(node, sum) {
				return
			}
		}
	}
}
