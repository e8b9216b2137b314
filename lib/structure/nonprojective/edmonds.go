package nonprojective

import (
	"math"
	"slices"
	"sync"

	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/internal/arcs"
	"github.com/trellis/trellis/lib/structure/internal/vec"
)

// node is the root (0), a word (1..n), or a cycle of nodes that has been contracted.
type node struct {
	row             int     // its row in edmonds.gains and edmonds.targets
	head, dependent int     // the arc it has chosen, between real words
	gain            float64 // what that arc is worth to it
	cycle           int     // the node that it was contracted into, or 0
	onPath, rooted  bool
	broken          bool // the arc into an enclosing cycle replaces the one it chose
}

// edmonds is the memory of one call to Best.
type edmonds struct {
	side    int
	nodes   []node
	gains   []float64 // [row][head]: the best that an arc from that word is worth to a node
	targets []int32   // [row][head]: the word inside the node at which that arc ends
	owners  []int     // [word]: the outermost node around it
	path    []int
}

var searches = sync.Pool{New: func() any { return new(edmonds) }}

func resize[T any](x []T, n int) []T { return slices.Grow(x[:0], n)[:n] }

// Best is the Chu-Liu-Edmonds algorithm, in the O(n²) form of Tarjan (1977, "Finding optimum
// branchings"). Each node takes its best incoming arc. A cycle of such arcs becomes one node,
// to which an arc is worth its score less that of the cycle's arc that it would replace.
//
// For one root, a node takes an arc from the root only when it has no other, as if each cost
// an infinite penalty (Gabow and Tarjan 1984). The tree then has as few of them as possible.
func (s Space) Best(scores []float64) (structure.Solution, error) {
	if err := structure.Check(s, scores); err != nil {
		return structure.Solution{}, err
	}
	e := searches.Get().(*edmonds)
	defer searches.Put(e)
	e.load(scores, s.Length+1)
	roots := 0
	for word := 1; word <= s.Length; word++ {
		// Follow best arcs backwards from the word until they reach the root.
		e.path = e.path[:0]
		for at := e.owners[word]; !e.nodes[at].rooted; {
			if e.nodes[at].onPath {
				at = e.contract(slices.Index(e.path, at))
			}
			head, ok := e.choose(at, s.ManyRoots)
			if head == 0 {
				roots++
			}
			if !ok || roots > 1 && !s.ManyRoots {
				return structure.Solution{}, structure.ErrNoStructure
			}
			e.nodes[at].onPath, e.path = true, append(e.path, at)
			at = e.owners[head]
		}
		for _, at := range e.path {
			e.nodes[at].rooted = true
		}
	}

	// Expand the cycles, outermost first. The arc into each breaks it at one word.
	parts := make([]int, s.Length)
	for at := len(e.nodes) - 1; at > 0; at-- {
		if v := e.nodes[at]; !v.broken {
			parts[v.dependent-1] = s.Arc(v.head, v.dependent)
			for inner := v.dependent; inner != at; inner = e.nodes[inner].cycle {
				e.nodes[inner].broken = true
			}
		}
	}
	return structure.Solution{Parts: parts, Score: structure.Score(scores, parts)}, nil
}

func (e *edmonds) load(scores []float64, side int) {
	e.side, e.nodes, e.owners = side, resize(e.nodes, side), resize(e.owners, side)
	e.gains, e.targets = resize(e.gains, side*side), resize(e.targets, side*side)
	for word := range side {
		e.nodes[word], e.owners[word] = node{row: word, rooted: word == 0}, word
		gains, targets := e.rows(word)
		arcs.Incoming(gains, scores, word)
		for head := range targets {
			targets[head] = int32(word)
		}
	}
}

func (e *edmonds) rows(at int) ([]float64, []int32) {
	first := e.nodes[at].row * e.side
	return e.gains[first:][:e.side], e.targets[first:][:e.side]
}

// choose gives a node its best incoming arc, and reports whether there is any.
func (e *edmonds) choose(at int, manyRoots bool) (head int, ok bool) {
	gains, targets := e.rows(at)
	if top := vec.Max(gains[1:]); !math.IsInf(top, -1) && (top > gains[0] || !manyRoots) {
		head = 1 + slices.Index(gains[1:], top)
	}
	v := &e.nodes[at]
	v.head, v.dependent, v.gain = head, int(targets[head]), gains[head]
	return head, !math.IsInf(v.gain, -1)
}

// contract replaces the end of the path, from the given index, by a new node, which it returns.
func (e *edmonds) contract(from int) int {
	members, cycle := e.path[from:], len(e.nodes)
	e.path = e.path[:from]
	first := e.nodes[members[0]]
	e.nodes = append(e.nodes, node{row: first.row})
	gains, targets := e.rows(cycle)
	for head := range gains {
		gains[head] -= first.gain
	}
	e.nodes[members[0]].cycle = cycle
	for _, member := range members[1:] {
		e.nodes[member].cycle = cycle
		replaced := e.nodes[member].gain
		memberGains, memberTargets := e.rows(member)
		for head, gain := range memberGains {
			if gain -= replaced; gain > gains[head] {
				gains[head], targets[head] = gain, memberTargets[head]
			}
		}
	}
	for word, owner := range e.owners {
		if e.nodes[owner].cycle == cycle {
			e.owners[word], gains[word] = cycle, math.Inf(-1)
		}
	}
	return cycle
}
