package conparser

import (
	"math"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/spans"
)

func (o *spansOutput) decode(b *nn.Batch, _ []item, k int) ([]reading, error) {
	readings := make([]reading, len(b.Places))
	if k == 0 {
		return readings, o.each(o.best, 3, b, func(i int, summary []float64) error {
			phrases, err := o.choose(b.Places[i].Length, summary)
			readings[i].trees = []candidate{{phrases: phrases}}
			return err
		})
	}
	return readings, o.each(o.scores, len(o.labels.Symbols()), b, func(i int, scores []float64) (err error) {
		if space := o.space(b.Places[i].Length); o.loss == model.WLL {
			readings[i], err = o.explainLocally(space, scores, k)
		} else {
			readings[i], err = o.explain(space, scores, k)
		}
		return err
	})
}

// propose lists the k best trees of each place, with their scores as logP.
func (o *spansOutput) propose(b *nn.Batch, k int) ([][]candidate, error) {
	lists := make([][]candidate, len(b.Places))
	return lists, o.each(o.scores, len(o.labels.Symbols()), b, func(i int, scores []float64) error {
		r, err := o.read(o.space(b.Places[i].Length), scores, nil, 0, k)
		lists[i] = r.trees
		return err
	})
}

// each runs a computation that gives size numbers for each span, and hands each place its own, on all cores.
func (o *spansOutput) each(c *nn.Computation, size int, b *nn.Batch, do func(place int, values []float64) error) error {
	o.encoder.Feed(b)
	o.scorer.Feed(b, nil)
	values, err := c.Values(b)
	if err != nil {
		return err
	}
	first := firstSpans(b)
	return structure.Batch(len(b.Places), func(i int) error {
		own := make([]float64, (first[i+1]-first[i])*size)
		for j := range own {
			own[j] = float64(values[0][first[i]*size+j])
		}
		return do(i, own)
	})
}

func (o *spansOutput) space(words int) spans.Bracketings {
	return spans.Bracketings{Length: words, Labels: len(o.labels.Symbols())}
}

func (o *spansOutput) phrase(space spans.Bracketings, part int) corpus.Span {
	span := spans.Space(space).Span(part)
	return corpus.Span{Start: span.Start, End: span.End, Label: o.labels.Symbols()[span.Label]}
}

func (o *spansOutput) phrases(space spans.Bracketings, parts []int) []corpus.Span {
	phrases := make([]corpus.Span, len(parts))
	for i, part := range parts {
		phrases[i] = o.phrase(space, part)
	}
	slices.SortFunc(phrases, preorder)
	return phrases
}

// softplus is log(1 + eˣ).
func softplus(x float64) float64 { return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))) }

// choose finds the best tree, from what bestLabel gives. It takes a binary tree, and drops the spans whose best label
// loses to having none. The local model picks that tree's shape first, by Π P(the span is a phrase).
func (o *spansOutput) choose(words int, summary []float64) ([]corpus.Span, error) {
	shapes := spans.Space{Length: words, Labels: 1}
	scores := make([]float64, shapes.Size())
	for span := range scores {
		if scores[span] = max(summary[3*span], 0); o.loss == model.WLL {
			scores[span] = -softplus(-summary[3*span+2])
		}
	}
	best, err := shapes.Best(scores)
	space := o.space(words)
	var parts []int
	for _, span := range best.Parts {
		if summary[3*span] > 0 {
			parts = append(parts, span*space.Labels+int(summary[3*span+1]))
		}
	}
	return o.phrases(space, parts), err
}

// explain gives the probabilities of the tree CRF.
func (o *spansOutput) explain(space spans.Bracketings, scores []float64, k int) (r reading, err error) {
	marginals := make([]float64, len(scores))
	logZ, err := space.Marginals(scores, marginals)
	if err != nil {
		return r, err
	}
	return o.read(space, scores, marginals, logZ, k)
}

func (o *spansOutput) read(space spans.Bracketings, scores, marginals []float64, logZ float64, k int) (r reading, err error) {
	for part, marginal := range marginals {
		if marginal > negligible {
			r.mark(o.phrase(space, part), marginal)
		}
	}
	best, err := structure.KBest(space, scores, k)
	for _, tree := range best {
		r.trees = append(r.trees, candidate{o.phrases(space, tree.Parts), tree.Score - logZ})
	}
	return r, err
}

// explainLocally gives the probabilities of the local model. A tree's is the product over all spans, so the trees'
// sum to less than 1. The tree that choose finds comes first, though another may be more probable.
func (o *spansOutput) explainLocally(space spans.Bracketings, scores []float64, k int) (r reading, err error) {
	var summary, marginals []float64
	logZ := 0.0
	for labels := range slices.Chunk(scores, space.Labels) {
		top, sum := slices.Max(labels), 0.0
		for _, score := range labels {
			sum += math.Exp(score - top)
		}
		some := top + math.Log(sum)
		all := softplus(some)
		summary, logZ = append(summary, top, float64(slices.Index(labels, top)), some), logZ+all
		for _, score := range labels {
			marginals = append(marginals, math.Exp(score-all))
		}
	}
	if r, err = o.read(space, scores, marginals, logZ, k); err != nil {
		return r, err
	}
	chosen := candidate{logP: -logZ}
	chosen.phrases, err = o.choose(space.Length, summary)
	for _, phrase := range chosen.phrases {
		chosen.logP += scores[spans.Space(space).Part(phrase.Start, phrase.End, int(o.labels.Number(phrase.Label)))]
	}
	others := slices.DeleteFunc(r.trees, func(c candidate) bool { return slices.Equal(c.phrases, chosen.phrases) })
	r.trees = slices.Concat([]candidate{chosen}, others[:min(len(others), k-1)])
	return r, err
}
