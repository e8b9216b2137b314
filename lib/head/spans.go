package head

import (
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/guess"
	"github.com/trellis/trellis/lib/loss"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/scorer"
	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/spans"
	"github.com/trellis/trellis/lib/task"
)

// Spans is the span-based constituency parser: it scores each label over each span. Having no label scores 0, so a tree's
// score is the sum of its phrases'. Under WLL each span has a softmax of its own; under SLL it is a tree CRF.
//
// A span's label does not depend on the rest of the tree. So the graph sums or maximises over the labels, and training
// and plain decoding bring only a few numbers for each span to the host.
type Spans struct {
	Span     scorer.Spans `help:"how a span is read from the vectors of its words"`
	Loss     model.Loss   `help:"normalise each span alone (wll) or whole trees (sll), or ask for a margin"`
	Reranker scorer.Trees `optional:"" help:"what chooses among the best trees; it trains beside the parser, and shares no weights with it"`
	BestTree bool         `set:"best-tree" when:"loss=wll" help:"take the most probable tree, as the tree CRF does, and do not choose its shape first"`
	MinRisk  bool         `set:"min-risk" when:"reranker=none" help:"take the tree with the fewest phrases expected to be wrong or missed"`
	Tags     guess.Tags   `of:"predicted gold none" help:"the parts of speech that it reads: its own tagger's, the input's, or none"`
}

func init() {
	model.Register("spans", Spans{Span: scorer.Ends{Hidden: 128}, Loss: model.SLL, Tags: guess.PredictedTags})
}

// Layer is the trees.
func (Spans) Layer() corpus.Task { return corpus.Constituency }

type spansOutput struct {
	treeReader
	*spanScores
	loss     model.Loss
	reranker scorer.TreeScorer // or nil

	shapeFirst bool // the local parser's own decoder
	minRisk    bool

	training *nn.Computation // the local loss; or each span's score among all trees, and in the gold tree
	best     *nn.Computation // nn.BestLabel
}

// noPhrase is the mark of a span that the gold tree lacks.
const noPhrase = -1

// Build declares the scorer of spans, and the reranker.
func (h Spans) Build(b *model.Builder, encoder model.Encoder) model.Output {
	b.Limit(longestForSpans, "split it")
	learnTrees(b, h.Tags)
	o := &spansOutput{loss: h.Loss}
	o.shapeFirst = h.Loss == model.WLL && !h.BestTree
	o.minRisk = h.MinRisk && h.Reranker == nil
	if o.minRisk && h.BestTree && h.Loss == model.WLL {
		b.Refuse("best-tree and min-risk are two decoders: choose one")
	}
	if o.minRisk && !model.Normalises(h.Loss) {
		b.Refuse("min-risk needs probabilities, which this model lacks: use loss=sll")
	}
	o.treeReader = o.read
	o.spanScores = newSpanScores(b, encoder, h.Span, func(e nn.Example) []corpus.Span { return task.Phrases(e.Tree) })
	o.best = b.Compute(o.summary(nn.BestLabel))
	switch h.Loss {
	case model.WLL:
		o.training = b.Compute(o.localLoss)
	case model.Hinge: // A wrong phrase gains 1 and a right one loses 1: the Hamming cost, less the number of gold phrases.
		o.training = b.Compute(o.summary(nn.RivalAndGold))
	default:
		o.training = b.Compute(o.summary(nn.SumAndGold))
	}
	if !model.Normalises(h.Loss) {
		b.WithoutProbabilities()
	}
	if h.Reranker != nil && b.Extending() {
		b.Refuse("a model with a reranker cannot be fine-tuned: train it on both treebanks, or use span-crf")
	}
	if h.Reranker != nil {
		defer b.Enter(h.Reranker)()
		o.reranker = h.Reranker.Build(b)
	}
	return o
}

// localLoss sums -log P(gold label | span), under a softmax that has one more label, "no phrase".
func (o *spansOutput) localLoss(p *nn.Pass) *Node {
	summary := o.summary(nn.SumAndGold)(p)
	some := nn.Columns(summary, 0, 1)
	all := nn.LogSum(Concatenate([]*Node{some, ZerosLike(some)}, 1))
	each := Sub(all, Reshape(nn.Columns(summary, 1, 2), -1))
	return ReduceAllSum(Where(o.scorer.Listed(p), each, ZerosLike(each)))
}

// Learn lets the parser and the reranker take turns.
func (o *spansOutput) Learn(step model.Step) (float64, error) {
	parsing, err := o.learnSpans(step)
	if err != nil || o.reranker == nil {
		return parsing, err
	}
	reranking, err := o.reranker.Learn(step)
	return parsing + reranking, err
}

func (o *spansOutput) learnSpans(step model.Step) (float64, error) {
	if o.loss != model.WLL && o.loss != model.SLL && o.loss != model.Hinge {
		return o.learn(step, o.loss, func(words int) structure.Space { return o.space(words) })
	}
	b := step.Batch
	first := firstSpans(b)
	marks := slices.Repeat([]int32{noPhrase}, first[len(b.Places)])
	for i, place := range b.Places {
		for _, phrase := range o.gold[place.Example] {
			marks[first[i]+spans.Space{Labels: 1}.Part(phrase.Start, phrase.End, 0)] = o.labels.Number(phrase.Label)
		}
	}
	o.feed(b, marks)
	if o.loss == model.WLL {
		return step.Descend(o.training)
	}
	terms := make([]loss.Term, len(b.Places))
	for i, place := range b.Places {
		terms[i].Loss = o.treeLoss(place.Length, len(o.gold[place.Example]))
		for which := range 2 {
			for span := first[i]; span < first[i+1]; span++ {
				terms[i].Sources = append(terms[i].Sources, 2*span+which)
			}
		}
	}
	return step.DescendThrough(o.training, loss.Host(terms...))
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
			value -= gold
			gradient[n+span] = -1
		}
		return value, err
	}
}
