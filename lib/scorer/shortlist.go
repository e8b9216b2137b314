package scorer

import (
	"github.com/trellis/trellis/lib/grammar"
	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/rules"
)

// A Shortlist is the PCFG's best trees for a sentence. They share their subtrees, so each is composed only once.
type Shortlist struct {
	subtrees []subtree // children come before their parents
	trees    []listedTree
	gold     listedTree // in training
}

type subtree struct {
	start, end, symbol int32
	left, right        int32 // its children; -1 for a word
	matrix             int32 // that composes them
	wrong              int32 // in training, how many of its nodes the gold tree lacks
}

type listedTree struct {
	root int32
	logP float64 // under the PCFG
}

// Shortlist lists the best trees of a forest.
func (g *VectorGrammar) Shortlist(f *grammar.Forest) (*Shortlist, error) {
	scores := g.pruner.LogProbabilities(f)
	best, err := structure.KBest(f.Space, scores, g.Candidates)
	if err != nil {
		return nil, err
	}
	l := &Shortlist{}
	numbers := map[subtree]int32{}
	gold := map[rules.Node]bool{}
	var nodes []rules.Node // what is left of a tree, in preorder
	var add func() int32
	add = func() int32 {
		node := nodes[0]
		nodes = nodes[1:]
		s := subtree{start: int32(node.Start), end: int32(node.End), symbol: int32(node.Symbol), left: -1, right: -1}
		if node.End > node.Start+1 {
			s.left = add()
			s.right = add()
		}
		number, found := numbers[s]
		if found {
			return number
		}
		numbers[s] = int32(len(l.subtrees))
		node.Symbol = g.category[node.Symbol]
		if !gold[node] {
			s.wrong = 1
		}
		if s.left >= 0 {
			left := l.subtrees[s.left]
			right := l.subtrees[s.right]
			s.matrix = g.matrix[[2]int{g.category[left.symbol], g.category[right.symbol]}]
			s.wrong += left.wrong + right.wrong
		}
		l.subtrees = append(l.subtrees, s)
		return int32(len(l.subtrees) - 1)
	}
	if f.Gold != nil {
		nodes = f.Tree(f.Gold)
		for _, node := range nodes {
			node.Symbol = g.category[node.Symbol]
			gold[node] = true
		}
		l.gold = listedTree{add(), structure.Score(scores, f.Gold)}
	}
	for _, tree := range best {
		nodes = f.Tree(tree.Parts)
		l.trees = append(l.trees, listedTree{add(), tree.Score})
	}
	return l, nil
}

// nodes appends those of a subtree, in preorder.
func (l *Shortlist) nodes(to []rules.Node, root int32) []rules.Node {
	s := l.subtrees[root]
	to = append(to, rules.Node{Start: int(s.start), End: int(s.end), Symbol: int(s.symbol)})
	if s.left < 0 {
		return to
	}
	return l.nodes(l.nodes(to, s.left), s.right)
}
