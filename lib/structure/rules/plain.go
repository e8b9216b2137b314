package rules

import (
	"math"

	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/internal/vec"
)

// Plain is the CKY algorithm as a recurrence, over the nodes that pruning left.
//
//	node(i, i+1, A) = leaf[i][A]
//	node(i, j, A)   = ⊕_{k, A→BC} node(i, k, B) + node(k, j, C) + rule[i][k][j][A→BC]
//	goal            = ⊕_A node(0, n, A) + root[A]
func (s *Space) Plain() structure.Recurrence {
	return structure.Recurrence{Parts: s.Size(), Items: len(s.nodes) + 1, Build: func(node int, ways *structure.Ways) {
		if s.length == 0 {
			ways.Leaf()
			return
		}
		for part := s.first[node]; part < s.first[node+1]; part++ {
			switch e := s.edges[part]; {
			case e.left == none:
				ways.Leaf(part)
			case e.right == none:
				ways.Unary(int(e.left), part)
			default:
				ways.Binary(int(e.left), int(e.right), part)
			}
		}
	}}
}

// Impose forbids the other parts on a part's span and those that cross it, for [structure.Require].
func (s *Space) Impose(scores []float64, part int) bool {
	kept, score := s.Part(part), scores[part]
	if kept.Kind == Root {
		vec.Fill(scores[s.first[len(s.nodes)]:], math.Inf(-1))
	} else {
		for i, node := range s.nodes {
			same := node.Start == kept.Start && node.End == kept.End
			if same || crosses(node, kept.Node) || crosses(kept.Node, node) {
				vec.Fill(scores[s.first[i]:s.first[i+1]], math.Inf(-1))
			}
		}
	}
	scores[part] = score
	return true
}

func crosses(a, b Node) bool { return a.Start < b.Start && b.Start < a.End && a.End < b.End }

// Gains gives each part the marginal of the node that it builds, so that [structure.MBR]
// maximises the expected number of correct nodes (Goodman 1996, "Parsing algorithms and metrics").
func (s *Space) Gains(marginals []float64) {
	for i := range s.nodes {
		ways := marginals[s.first[i]:s.first[i+1]]
		vec.Fill(ways, vec.Sum(ways))
	}
	clear(marginals[s.first[len(s.nodes)]:])
}
