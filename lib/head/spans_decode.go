package head

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/scorer"
	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/spans"
)

func (o *spansOutput) space(words int) spans.Bracketings {
	return spans.Bracketings{Length: words, Labels: o.size()}
}

func (o *spansOutput) read(b *nn.Batch, k int) ([]reading, error) {
	readings := make([]reading, len(b.Places))
	switch {
	case o.reranker != nil:
		return o.readAndRerank(b, k)
	case k == 0 && !o.minRisk:
		return readings, o.each(o.best, 3, b, func(i int, summary []float64) error {
			phrases, err := o.choose(b.Places[i].Length, summary)
			readings[i].trees = []scorer.Candidate{{Phrases: phrases}}
			return err
		})
	}
	explain := o.explain
	if o.loss == model.WLL {
		explain = o.explainLocally
	}
	return readings, o.each(o.all, o.size(), b, func(i int, scores []float64) (err error) {
		space := o.space(b.Places[i].Length)
		if o.loss != model.WLL {
			if err := b.Examples[b.Places[i].Example].Show(space, scores); err != nil {
				return err
			}
		}
		readings[i], err = explain(space, scores, max(k, 1))
		if err != nil || !o.minRisk {
			return err
		}
		phrases, err := o.leastRisk(space, scores)
		o.putFirst(&readings[i], phrases, scores, max(k, 1))
		return err
	})
}

// leastRisk finds the tree with the fewest expected errors, under the CRF over the scores. Taking a phrase of
// probability p risks 1-p and leaving it risks p, so it gains 2p-1. The CRF over a local model's scores is that model,
// given that its phrases are a tree.
func (o *spansOutput) leastRisk(space spans.Bracketings, scores []float64) ([]corpus.Span, error) {
	gains := make([]float64, len(scores))
	if _, err := space.Marginals(scores, gains); err != nil {
		return nil, err
	}
	for part, p := range gains {
		gains[part] = 2*p - 1
	}
	best, err := space.Best(gains)
	return o.spans(best.Parts), err
}

// putFirst makes the tree of those phrases the first of a reading's k.
func (o *spansOutput) putFirst(r *reading, phrases []corpus.Span, scores []float64, k int) {
	scoreOf := func(phrases []corpus.Span) (total float64) {
		for _, phrase := range phrases {
			total += scores[o.part(phrase)]
		}
		return total
	}
	logZ := scoreOf(r.trees[0].Phrases) - r.trees[0].Score
	chosen := scorer.Candidate{Phrases: phrases, Score: scoreOf(phrases) - logZ}
	others := slices.DeleteFunc(r.trees, func(c scorer.Candidate) bool { return slices.Equal(c.Phrases, phrases) })
	r.trees = slices.Concat([]scorer.Candidate{chosen}, others[:min(len(others), k-1)])
}

func (o *spansOutput) readAndRerank(b *nn.Batch, k int) ([]reading, error) {
	lists := make([][]scorer.Candidate, len(b.Places))
	err := o.each(o.all, o.size(), b, func(i int, scores []float64) error {
		r, err := o.bestTrees(o.space(b.Places[i].Length), scores, nil, 0, o.reranker.Candidates())
		lists[i] = r.trees
		return err
	})
	if err == nil {
		err = o.reranker.Rescore(b, lists)
	}
	if err != nil {
		return nil, err
	}
	return rerank(lists, k), nil
}

// softplus is log(1 + eˣ).
func softplus(x float64) float64 { return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))) }

// choose finds the best tree, from nn.BestLabel. It takes a binary tree, and drops the spans whose best label
// loses to having none. By default the local model picks that tree's shape first, by Π P(the span is a phrase).
func (o *spansOutput) choose(words int, summary []float64) ([]corpus.Span, error) {
	unlabelled := spans.Space{Length: words, Labels: 1}
	scores := make([]float64, unlabelled.Size())
	for span := range scores {
		scores[span] = max(summary[3*span], 0)
		if o.shapeFirst {
			scores[span] = -softplus(-summary[3*span+2])
		}
	}
	best, err := unlabelled.Best(scores)
	var parts []int
	for _, span := range best.Parts {
		if summary[3*span] > 0 {
			parts = append(parts, span*o.size()+int(summary[3*span+1]))
		}
	}
	return o.spans(parts), err
}

// explain gives the probabilities of the tree CRF.
func (o *spansOutput) explain(space spans.Bracketings, scores []float64, k int) (r reading, err error) {
	marginals := make([]float64, len(scores))
	logZ, err := space.Marginals(scores, marginals)
	if err != nil {
		return r, err
	}
	return o.bestTrees(space, scores, marginals, logZ, k)
}

// negligibleMarginal is the probability under which a chain of phrases adds nothing to the marginals.
const negligibleMarginal = 1e-9

func (o *spansOutput) bestTrees(space spans.Bracketings, scores, marginals []float64, logZ float64, k int) (r reading, err error) {
	for part, marginal := range marginals {
		if marginal > negligibleMarginal {
			r.mark(o.span(part), marginal)
		}
	}
	best, err := structure.KBest(space, scores, k)
	for _, tree := range best {
		r.trees = append(r.trees, scorer.Candidate{Phrases: o.spans(tree.Parts), Score: tree.Score - logZ})
	}
	return r, err
}

// explainLocally gives the probabilities of the local model. A tree's is the product over all spans, so the trees'
// sum to less than 1. The tree that choose finds comes first, though another may be more probable.
func (o *spansOutput) explainLocally(space spans.Bracketings, scores []float64, k int) (r reading, err error) {
	var summary, marginals []float64
	logZ := 0.0
	for labels := range slices.Chunk(scores, space.Labels) {
		some := floats.LogSumExp(labels)
		all := softplus(some)
		summary = append(summary, floats.Max(labels), float64(floats.MaxIdx(labels)), some)
		logZ += all
		for _, score := range labels {
			marginals = append(marginals, math.Exp(score-all))
		}
	}
	if r, err = o.bestTrees(space, scores, marginals, logZ, k); err != nil {
		return r, err
	}
	phrases, err := o.choose(space.Length, summary)
	o.putFirst(&r, phrases, scores, k)
	return r, err
}
