package tagger

import (
	"math"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/loss"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/semimarkov"
)

// A segmentsOutput is a semi-Markov CRF (Sarawagi and Cohen 2004), trained through the host.
// A word outside any span is a segment of one word with a label of its own, the last.
type segmentsOutput struct {
	task    task
	tags    []string
	labels  []string
	outside int // that label's number, or -1 if every word is in a span
	longest int
	scorer  nn.Encoder      // its vectors have one more axis, the width
	links   *links          // nil without linking
	scores  *nn.Computation // the segments, [cell of the start, width-1, label]; then the moves, [label+1, label+1]
}

func longestSpan(gold [][]string) int {
	longest := 1
	for _, tags := range gold {
		spans, _ := corpus.Spans(tags)
		for _, span := range spans {
			longest = max(longest, span.End-span.Start)
		}
	}
	return longest
}

func (b builder) segments() *segmentsOutput {
	o := &segmentsOutput{task: b.task, tags: b.tags, outside: -1, longest: b.Longest}
	for _, tag := range b.tags {
		if tag[0] == 'B' {
			o.labels = append(o.labels, labelOf(tag))
		}
	}
	if slices.Contains(b.tags, "O") {
		o.outside, o.labels = len(o.labels), append(o.labels, "\noutside")
	}
	var terms []nn.Encoder
	if b.Encoder != NoEncoder {
		encoder := b.encoder()
		terms = append(terms, nn.Map(encoder, len(o.labels), nn.NewSegmentScorer(b.network, "segments", encoder.Size(), o.longest, len(o.labels)).Apply))
	}
	if len(b.templates) > 0 {
		terms = append(terms, b.wordsOfSegments(len(o.labels)), b.wholeSegments(o))
	}
	if b.Linking {
		o.links = b.links(o)
		terms = append(terms, o.links)
	}
	o.scorer = nn.Sum(terms...)
	moves := b.network.Param("moves", nn.Zero, len(o.labels)+1, len(o.labels)+1)
	o.scores = b.network.Computation(func(p *nn.Pass) []*graph.Node {
		return []*graph.Node{o.scorer.Encode(p), p.Weights(moves)}
	})
	return o
}

// space gives the segmentations of one example, and which of the network's scores each of their parts has.
func (o *segmentsOutput) space(b *nn.Batch, i int) (semimarkov.Space, []int) {
	place, labels := b.Places[i], len(o.labels)
	space := semimarkov.Space{Length: place.Length, Labels: labels, MaxWidth: min(o.longest, place.Length)}
	sources := slices.Repeat([]int{loss.Forbidden}, space.Size())
	for start := range place.Length {
		for width := range min(space.MaxWidth, place.Length-start) {
			for label := range labels {
				if label != o.outside || width == 0 {
					sources[space.Segment(start, start+width+1, label)] = (b.Cell(place, start)*o.longest+width)*labels + label
				}
			}
		}
	}
	move := func(from, to int) int { return b.Cells()*o.longest*labels + from*(labels+1) + to }
	for from := range labels {
		sources[space.Start(from)], sources[space.Stop(from)] = move(labels, from), move(from, labels)
		for to := range labels {
			sources[space.Transition(from, to)] = move(from, to)
		}
	}
	return space, sources
}

func (o *segmentsOutput) learn(adam *nn.Adam, b *nn.Batch, gold [][]int, rate float64) (float64, error) {
	o.scorer.Feed(b)
	terms := make([]loss.Term, len(b.Places))
	for i, place := range b.Places {
		space, sources := o.space(b, i)
		parts, err := space.Parts(o.segmentsOf(names(o.tags, gold[place.Example])))
		if err != nil {
			return 0, err
		}
		terms[i] = loss.Term{Loss: loss.CRF(space, parts), Sources: sources}
	}
	return adam.StepThrough(o.scores, b, rate, loss.Host(terms...))
}

func (o *segmentsOutput) segmentsOf(tags []string) []semimarkov.Segment {
	spans, _ := corpus.Spans(tags)
	var segments []semimarkov.Segment
	for word := 0; word < len(tags); word = segments[len(segments)-1].End {
		segment := semimarkov.Segment{Start: word, End: word + 1, Label: o.outside}
		if len(spans) > 0 && spans[0].Start == word {
			segment.End, segment.Label, spans = spans[0].End, slices.Index(o.labels, spans[0].Label), spans[1:]
		}
		segments = append(segments, segment)
	}
	return segments
}

func (o *segmentsOutput) tagsOf(segments []semimarkov.Segment, words int) []string {
	var spans []corpus.Span
	for _, segment := range segments {
		if segment.Label != o.outside {
			spans = append(spans, corpus.Span{Start: segment.Start, End: segment.End, Label: o.labels[segment.Label]})
		}
	}
	return o.task.scheme.Tags(spans, words)
}

func (o *segmentsOutput) decode(b *nn.Batch, k int) ([]result.Tagging, error) {
	o.scorer.Feed(b)
	values, err := o.scores.Values(b)
	if err != nil {
		return nil, err
	}
	all := slices.Concat(values...)
	taggings := make([]result.Tagging, len(b.Places))
	return taggings, structure.Batch(len(b.Places), func(i int) error {
		space, sources := o.space(b, i)
		scores, err := loss.Scores(all, sources)
		if err == nil {
			taggings[i], err = o.explain(space, scores, k)
		}
		for j := 0; o.links != nil && j < len(taggings[i].Spans); j++ {
			span := &taggings[i].Spans[j]
			span.Link = o.links.best(b.Examples[b.Places[i].Example].Words, span.Span, slices.Index(o.labels, span.Label))
		}
		return err
	})
}

func (o *segmentsOutput) explain(space semimarkov.Space, scores []float64, k int) (t result.Tagging, err error) {
	spell := func(parts []int) []string { return o.tagsOf(space.Segments(parts), space.Length) }
	best, err := space.Best(scores)
	if err != nil {
		return t, err
	}
	if t.Tags = spell(best.Parts); k == 0 {
		return t, nil
	}
	marginals := make([]float64, len(scores))
	logZ, err := space.Marginals(scores, marginals)
	if err != nil {
		return t, err
	}
	// A tag's probability is the sum over the segments that would write it there.
	ofTags := make([]float64, space.Length*len(o.tags))
	for width := 1; width <= space.MaxWidth; width++ {
		for label := range o.labels {
			for i, tag := range o.tagsOf([]semimarkov.Segment{{End: width, Label: label}}, width) {
				for start, number := 0, slices.Index(o.tags, tag); start+width <= space.Length; start++ {
					ofTags[(start+i)*len(o.tags)+number] += marginals[space.Segment(start, start+width, label)]
				}
			}
		}
	}
	t.Probability = math.Exp(best.Score - logZ)
	describe(&t, o.tags, func(word, tag int) float64 { return ofTags[word*len(o.tags)+tag] })
	t.Spans = o.task.probableSpans(t.Tags, func(span corpus.Span) float64 {
		return min(marginals[space.Segment(span.Start, span.End, slices.Index(o.labels, span.Label))], 1)
	})
	t.Alternatives, err = alternatives(space, scores, logZ, k, spell)
	return t, err
}
