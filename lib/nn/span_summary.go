package nn

import (
	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"
)

// A SpanSummary is what is kept of the scores of a span's labels. Keeping a few numbers spares a large array.
type SpanSummary int

// The summaries. A span that has no gold label has a gold score of 0.
const (
	AllScores    SpanSummary = iota
	SumAndGold               // log Σ exp(score); the gold label's score
	RivalAndGold             // the best score once a wrong label has gained 1 and the gold one lost 1; the gold label's score
	BestLabel                // the best score; its label; log Σ exp(score). It has no gradient.
)

// Size is how many numbers a summary has.
func (s *SpanScorer) Size(summary SpanSummary) int {
	return [...]int{AllScores: s.out.b.dims[0], SumAndGold: 2, RivalAndGold: 2, BestLabel: 3}[summary]
}

// of sums up scores, [spans, labels], given each span's gold label.
func (summary SpanSummary) of(scores, gold *Node) *Node {
	switch summary {
	case SumAndGold:
		return Stack([]*Node{LogSum(scores), ScoreOf(scores, gold)}, 1)
	case RivalAndGold:
		costly := Add(scores, OneMinus(MulScalar(indicator(scores, gold), 2)))
		rival := ArgMax(StopGradient(costly), 1, dtypes.Int32)
		return Stack([]*Node{ScoreOf(costly, rival), ScoreOf(scores, gold)}, 1)
	case BestLabel:
		label := ConvertDType(ArgMax(scores, 1, dtypes.Int32), scores.DType())
		return StopGradient(Stack([]*Node{ReduceMax(scores, 1), label, LogSum(scores)}, 1))
	}
	return scores
}

// LogSum is log Σ exp(score) over each row of a matrix that has no infinities.
func LogSum(scores *Node) *Node {
	top := StopGradient(ReduceMax(scores, 1))
	return Add(top, Log(ReduceSum(Exp(Sub(scores, InsertAxes(top, -1))), 1)))
}

// ScoreOf is each row's score of the label that chosen gives it, or 0 if that is negative.
func ScoreOf(scores, chosen *Node) *Node { return ReduceSum(Mul(scores, indicator(scores, chosen)), 1) }

func indicator(scores, chosen *Node) *Node {
	shape := scores.Shape()
	shape.DType = chosen.DType()
	return ConvertDType(Equal(Iota(chosen.Graph(), shape, 1), InsertAxes(chosen, -1)), scores.DType())
}
