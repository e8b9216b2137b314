package head

import (
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/loss"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/scorer"
	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/spans"
	"github.com/trellis/trellis/lib/task"
)

// spanScores score each label over each span, for [Spans] and [Structured].
type spanScores struct {
	labels *nn.Vocabulary
	gold   [][]corpus.Span // of each training example
	ends   nn.Encoder
	scorer *nn.SpanScorer
	all    *nn.Computation // [span, label]
}

// longestForSpans is the most words in a sentence.
const longestForSpans = 2000

func newSpanScores(b *model.Builder, encoder model.Encoder, span scorer.Spans, gold func(e nn.Example) []corpus.Span) *spanScores {
	s := &spanScores{}
	var labels []string
	for _, e := range b.Examples {
		own := gold(e)
		s.gold = append(s.gold, own)
		for _, phrase := range own {
			labels = append(labels, phrase.Label)
		}
	}
	slices.Sort(labels)
	s.labels = b.OpenVocabulary("labels", func() []string { return slices.Compact(labels) })
	if s.size() == 0 {
		b.Refuse("the training set has no span to learn from")
	}
	words := b.Encoder(encoder)
	defer b.Enter(span)()
	ends, activation := span.Build(b, words)
	s.ends = ends
	s.scorer = nn.NewSpanScorer(b.Network, "spans", ends.Size()/2, s.size(), activation)
	s.all = b.Compute(s.summary(nn.AllScores))
	return s
}

// size counts the labels.
func (s *spanScores) size() int { return len(s.labels.Symbols()) }

// summary is the graph that sums up each span's scores.
func (s *spanScores) summary(summary nn.SpanSummary) func(p *nn.Pass) *Node {
	return func(p *nn.Pass) *Node { return s.scorer.Apply(p, s.ends.Encode(p), summary) }
}

func (s *spanScores) feed(b *nn.Batch, marks []int32) {
	s.ends.Feed(b)
	s.scorer.Feed(b, marks)
}

// firstSpans gives the number of the first span of each of a batch's places, and then the number of spans.
func firstSpans(b *nn.Batch) []int {
	first := []int{0}
	for i, place := range b.Places {
		first = append(first, first[i]+place.Length*(place.Length+1)/2)
	}
	return first
}

// learn takes a step down any loss over any space of labelled spans. It brings every label's score to the host.
func (s *spanScores) learn(step model.Step, l model.Loss, spaceOf func(words int) structure.Space) (float64, error) {
	b := step.Batch
	s.feed(b, nil)
	first := firstSpans(b)
	terms := make([]loss.Term, len(b.Places))
	for i, place := range b.Places {
		var gold []int
		for _, span := range s.gold[place.Example] {
			gold = append(gold, s.part(span))
		}
		terms[i].Loss = l.Objective(spaceOf(place.Length), gold)
		for source := first[i] * s.size(); source < first[i+1]*s.size(); source++ {
			terms[i].Sources = append(terms[i].Sources, source)
		}
	}
	return step.DescendThrough(s.all, loss.Host(terms...))
}

// each runs a computation that gives size numbers for each span, and hands each place its own, on all cores.
func (s *spanScores) each(c *nn.Computation, size int, b *nn.Batch, do func(place int, values []float64) error) error {
	s.feed(b, nil)
	values, err := c.Values(b)
	if err != nil {
		return err
	}
	first := firstSpans(b)
	return structure.Batch(len(b.Places), func(i int) error {
		own := make([]float64, (first[i+1]-first[i])*size)
		nn.Widen(own, values[0][first[i]*size:])
		return do(i, own)
	})
}

func (s *spanScores) part(span corpus.Span) int {
	return spans.Space{Labels: s.size()}.Part(span.Start, span.End, int(s.labels.Number(span.Label)))
}

func (s *spanScores) span(part int) corpus.Span {
	span := spans.Space{Labels: s.size()}.Span(part)
	return corpus.Span{Start: span.Start, End: span.End, Label: s.labels.Symbols()[span.Label]}
}

// spans lists those of some parts, in preorder.
func (s *spanScores) spans(parts []int) []corpus.Span {
	all := make([]corpus.Span, len(parts))
	for i, part := range parts {
		all[i] = s.span(part)
	}
	slices.SortFunc(all, task.Preorder)
	return all
}
