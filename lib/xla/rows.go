package xla

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"
)

// SumRows adds up rows of a table, [rows, size]: result[i] = Σ_j table[indices[j,i]], for int32 indices of shape [terms, n].
// It takes one term at a time, both ways, where a Gather and a sum would write out all terms·n rows.
func SumRows(table, indices *Node) *Node {
	indices = InsertAxes(indices, -1)
	zeros := BroadcastToDims(ScalarZero(table.Graph(), table.DType()), indices.Shape().Dim(1), table.Shape().Dim(1))
	sums := For(Steps(indices), Forward, []*Node{zeros}, []*Node{table, indices}, func(j *Node, s, fixed []*Node) []*Node {
		return []*Node{Add(s[0], Gather(fixed[0], At(fixed[1], j)))}
	})
	return WithGradient(sums[0], []*Node{table}, func(dy *Node) []*Node {
		return For(Steps(indices), Forward, []*Node{ZerosLike(table)}, []*Node{dy, indices}, func(j *Node, s, fixed []*Node) []*Node {
			return []*Node{AddRows(s[0], At(fixed[1], j), fixed[0])}
		})
	})
}
