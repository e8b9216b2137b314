package head

import (
	"math"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/chain"
	"github.com/trellis/trellis/lib/task"
)

// The values of result.Tagging's Method.
const (
	exactMethod = "exact"
	beamMethod  = "beam"
)

// describeTags gives a tagging the marginal of each tag at each word.
func describeTags(t *result.Tagging, tagSet []string, marginal func(word, tag int) float64) {
	t.TagSet = tagSet
	t.Method = exactMethod
	for word, chosen := range t.Tags {
		row := make([]float64, len(tagSet))
		for tag, name := range tagSet {
			row[tag] = min(marginal(word, tag), 1)
			if name == chosen {
				t.TagProbabilities = append(t.TagProbabilities, row[tag])
			}
		}
		t.Marginals = append(t.Marginals, row)
	}
}

// probableSpans lists the spans that tags mark, each with its probability.
func probableSpans(t task.Tagging, tags []string, probability func(corpus.Span) float64) []result.ProbableSpan {
	if !t.HasSpans() {
		return nil
	}
	spans, _ := corpus.Spans(tags)
	probable := make([]result.ProbableSpan, len(spans))
	for i, span := range spans {
		probable[i] = result.ProbableSpan{Span: span, Probability: probability(span)}
	}
	return probable
}

// alternatives lists the k best structures as tags, or nothing if k is 1.
func alternatives(space structure.Space, scores []float64, logZ float64, k int, spell func(parts []int) []string) (list []result.TagSequence, err error) {
	if k == 1 {
		return nil, nil
	}
	solutions, err := structure.KBest(space, scores, k)
	for _, s := range solutions {
		list = append(list, result.TagSequence{Tags: spell(s.Parts), Probability: math.Exp(s.Score - logZ)})
	}
	return list, err
}

func (o *chainOutput) explain(space chain.Space, scores []float64, k int) (t result.Tagging, err error) {
	spell := func(parts []int) []string { return task.Names(o.tags, space.Sequence(parts)) }
	best, err := space.Best(scores)
	if err != nil {
		return t, err
	}
	t.Tags = spell(best.Parts)
	if k == 0 {
		return t, nil
	}
	posterior, err := space.Posterior(scores)
	if err != nil {
		return t, err
	}
	t.Probability = math.Exp(best.Score - posterior.LogZ())
	describeTags(&t, o.tags, func(word, tag int) float64 { return posterior.Prob(word, tag) })
	t.Spans = probableSpans(o.task, t.Tags, func(span corpus.Span) float64 { return o.spanProbability(posterior, span) })
	t.Alternatives, err = alternatives(space, scores, posterior.LogZ(), k, spell)
	return t, err
}

// spanProbability is the probability of all the sequences in which corpus.Spans reads this span. That reading depends
// only on neighbours: the span's tags must each continue the one before, and its two neighbours must not.
func (o *chainOutput) spanProbability(posterior *chain.Posterior, span corpus.Span) float64 {
	continues := func(from, to int) bool {
		spans, _ := corpus.Spans([]string{o.tags[from], o.tags[to]})
		return len(spans) == 1 && spans[0].End-spans[0].Start == 2
	}
	var own []int
	var weights []float64 // the probability that all holds so far, with each of own at the current word
	for tag, name := range o.tags {
		if name != "O" && task.LabelOf(name) == span.Label {
			own = append(own, tag)
		}
	}
	for _, tag := range own {
		weight := posterior.Prob(span.Start, tag)
		for _, before := range own {
			if continues(before, tag) {
				weight -= posterior.Prob(span.Start-1, before, tag)
			}
		}
		weights = append(weights, weight)
	}
	for word := span.Start; ; word++ {
		next := make([]float64, len(own))
		ending := 0.0
		for i, from := range own {
			ending += weights[i]
			for j, to := range own {
				if both := posterior.Prob(word, from, to); both > 0 && continues(from, to) {
					onward := weights[i] * both / posterior.Prob(word, from)
					next[j] += onward
					ending -= onward
				}
			}
		}
		weights = next
		if word == span.End-1 {
			return min(max(ending, 0), 1)
		}
	}
}
