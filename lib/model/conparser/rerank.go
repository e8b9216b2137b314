package conparser

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// rerank is the reading of a reranker, given a list of trees whose logP are its scores. Its probabilities are the
// softmax over that list.
func rerank(list []candidate, k int) (r reading) {
	slices.SortStableFunc(list, func(a, b candidate) int { return cmp.Compare(b.logP, a.logP) })
	r.trees = list[:min(max(k, 1), len(list))]
	if k == 0 {
		return r
	}
	scores := make([]float64, len(list))
	for i, tree := range list {
		scores[i] = tree.logP
	}
	logZ := floats.LogSumExp(scores)
	for i := range list {
		list[i].logP -= logZ
		for _, phrase := range list[i].phrases {
			r.mark(phrase, math.Exp(list[i].logP))
		}
	}
	return r
}
