package conparser

import (
	"fmt"
	"maps"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/loss"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/spans"
)

// A spansOutput scores each label over each span. Having no label scores 0, so a tree's score is the sum of its phrases'.
//
// A span's label does not depend on the rest of the tree. So the graph sums or maximises over the labels, and training
// and plain decoding bring only a few numbers for each span to the host.
type spansOutput struct {
	labels  *nn.Vocabulary
	loss    model.Loss
	encoder nn.Encoder
	scorer  *nn.SpanScorer

	training *nn.Computation // the local loss; or for each span, what rivals gives
	best     *nn.Computation // for each span, what bestLabel gives
	scores   *nn.Computation // [span, label]
}

const (
	longestForSpans = 2000 // words
	noPhrase        = -1   // the mark of a span that the gold tree lacks; padding's is lower
)

func (b builder) spans() *spansOutput {
	o := &spansOutput{loss: b.Loss, encoder: b.spanEnds()}
	o.labels = b.network.Vocabulary("labels", func() []string {
		seen := map[string]bool{}
		for _, it := range b.training {
			for _, phrase := range it.gold {
				seen[phrase.Label] = true
			}
		}
		return slices.Sorted(maps.Keys(seen))
	})
	labels, activation := len(o.labels.Symbols()), Tanh
	if b.Span == Differences {
		activation = nn.ReLU
	}
	o.scorer = nn.NewSpanScorer(b.network, "spans", b.Top, labels, activation)
	each := func(size int, summarise func(scores, gold *Node) *Node) func(p *nn.Pass) []*Node {
		return func(p *nn.Pass) []*Node { return []*Node{o.scorer.Apply(p, o.encoder.Encode(p), size, summarise)} }
	}
	o.best = b.network.Computation(each(3, bestLabel))
	o.scores = b.network.Computation(each(labels, func(scores, _ *Node) *Node { return scores }))
	o.training = b.network.Computation(each(2, o.rivals))
	if b.Loss == model.WLL {
		o.training = b.network.Computation(func(p *nn.Pass) []*Node { return []*Node{ReduceAllSum(each(1, localLoss)(p)[0])} })
	}
	return o
}

// isGold is 1 at each span's gold label, and 0 elsewhere.
func isGold(scores, gold *Node) *Node {
	shape := scores.Shape()
	shape.DType = gold.DType()
	return ConvertDType(Equal(Iota(gold.Graph(), shape, 1), InsertAxes(gold, -1)), scores.DType())
}

// logSum is log Σ exp(score), over each span's labels.
func logSum(scores *Node) *Node {
	top := StopGradient(ReduceMax(scores, 1))
	return Add(top, Log(ReduceSum(Exp(Sub(scores, InsertAxes(top, -1))), 1)))
}

// localLoss is -log P(gold label | span), under a softmax that has one more label, "no phrase".
func localLoss(scores, gold *Node) *Node {
	some := logSum(scores)
	all := logSum(Stack([]*Node{some, ZerosLike(some)}, 1))
	each := Sub(all, ReduceSum(Mul(scores, isGold(scores, gold)), 1))
	return InsertAxes(Where(GreaterOrEqual(gold, Scalar(gold.Graph(), gold.DType(), noPhrase)), each, ZerosLike(each)), -1)
}

// rivals gives each span the score that it has among all trees, and the score that it has in the gold tree.
// Under the hinge loss the former includes the Hamming cost, less the number of gold phrases: 1 for a wrong phrase, -1 for a right one.
func (o *spansOutput) rivals(scores, gold *Node) *Node {
	right := isGold(scores, gold)
	rival := logSum(scores)
	if o.loss == model.Hinge {
		costly := Add(scores, OneMinus(MulScalar(right, 2)))
		rival = ReduceSum(Mul(costly, isGold(scores, ArgMax(StopGradient(costly), 1, dtypes.Int32))), 1)
	}
	return Stack([]*Node{rival, ReduceSum(Mul(scores, right), 1)}, 1)
}

// bestLabel gives each span the score of its best label, that label's number, and logSum.
func bestLabel(scores, _ *Node) *Node {
	return Stack([]*Node{ReduceMax(scores, 1), ConvertDType(ArgMax(scores, 1, dtypes.Int32), scores.DType()), logSum(scores)}, 1)
}

func (o *spansOutput) prepare(it *item, _ bool) error {
	if len(it.Words) > longestForSpans {
		return fmt.Errorf("it has %d words, and the parser takes at most %d: split it", len(it.Words), longestForSpans)
	}
	return nil
}

// firstSpans gives the number of the first span of each of a batch's places, and then the number of spans.
func firstSpans(b *nn.Batch) []int {
	first := []int{0}
	for i, place := range b.Places {
		first = append(first, first[i]+place.Length*(place.Length+1)/2)
	}
	return first
}

// feed marks each span with its gold label.
func (o *spansOutput) feed(b *nn.Batch, items []item) {
	first := firstSpans(b)
	marks := slices.Repeat([]int32{noPhrase}, first[len(b.Places)])
	for i, place := range b.Places {
		for _, phrase := range items[place.Example].gold {
			marks[first[i]+spans.Space{Labels: 1}.Part(phrase.Start, phrase.End, 0)] = o.labels.Number(phrase.Label)
		}
	}
	o.encoder.Feed(b)
	o.scorer.Feed(b, marks)
}

func (o *spansOutput) learn(adam *nn.Adam, b *nn.Batch, items []item, rate float64) (float64, error) {
	o.feed(b, items)
	if o.loss == model.WLL {
		return adam.Step(o.training, b, rate)
	}
	first := firstSpans(b)
	terms := make([]loss.Term, len(b.Places))
	for i, place := range b.Places {
		terms[i] = loss.Term{Loss: o.treeLoss(place.Length, len(items[place.Example].gold))}
		for which := range 2 {
			for span := first[i]; span < first[i+1]; span++ {
				terms[i].Sources = append(terms[i].Sources, 2*span+which)
			}
		}
	}
	return adam.StepThrough(o.training, b, rate, loss.Host(terms...))
}

// treeLoss is log Z - score(gold), or max (score + cost) - score(gold). It reads each span's score among all trees,
// and then each one's in the gold tree.
func (o *spansOutput) treeLoss(words, goldPhrases int) loss.Func {
	space := spans.Bracketings{Length: words, Labels: 1}
	return func(scores, gradient []float64) (value float64, err error) {
		n := space.Size()
		if o.loss == model.Hinge {
			var worst structure.Solution
			worst, err = space.Best(scores[:n])
			value = worst.Score + float64(goldPhrases)
			clear(gradient)
			for _, span := range worst.Parts {
				gradient[span] = 1
			}
		} else {
			value, err = space.Marginals(scores[:n], gradient[:n])
		}
		for span, gold := range scores[n:] {
			value, gradient[n+span] = value-gold, -1
		}
		return value, err
	}
}
