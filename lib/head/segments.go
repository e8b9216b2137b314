package head

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/guess"
	"github.com/trellis/trellis/lib/loss"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/scorer"
	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/semimarkov"
	"github.com/trellis/trellis/lib/task"
	"github.com/trellis/trellis/lib/train"
)

// Segments scores whole labelled segments, and under SLL is a semi-Markov CRF (Sarawagi and Cohen 2004).
// A word outside any span is a segment of one word with a label of its own, the last.
type Segments struct {
	Top     scorer.Hidden `when:"encoder!=none"`
	Sparse  scorer.Sparse
	Linking bool          `help:"each segment may also refer to an entry of the gazetteer"`
	Longest int           `min:"0" max:"1000" help:"the most words in a segment; 0 for the longest in the training set"`
	Loss    model.Loss    `help:"normalise whole sentences (sll), or ask for a margin"`
	Scheme  corpus.Scheme `of:"iob2 iobes" help:"in which its answers are written as tags"`
}

// UsualSegments is the semi-Markov CRF.
func UsualSegments() Segments {
	return Segments{Top: scorer.Hidden{Activation: nn.TanhActivation}, Sparse: scorer.NoTemplates(), Loss: model.SLL, Scheme: corpus.IOBES}
}

func init() { model.Register("segments", UsualSegments()) }

// Layer is that of the corpus.
func (Segments) Layer() corpus.Task { return "" }

// Reads says that templates can take the place of an encoder.
func (h Segments) Reads() (bool, model.Encoder) { return sparseOrPlain(h.Sparse) }

type segmentsOutput struct {
	tagging
	loss    model.Loss
	labels  []string
	outside int // that label's number, or -1 if every word is in a span
	longest int
	scorer  nn.Encoder      // its vectors have one more axis, the width
	links   *scorer.Links   // nil without linking
	scores  *nn.Computation // the segments, [cell of the start, width-1, label]; then the moves, [label+1, label+1]
}

// Build declares the scorers.
func (h Segments) Build(b *model.Builder, encoder model.Encoder) model.Output {
	o := &segmentsOutput{tagging: learnTags(b, h.Scheme, h.Loss), loss: h.Loss}
	switch {
	case !o.task.HasSpans():
		b.Refuse("the head segments needs a task with spans, not %s", b.Layer)
	case h.Loss == model.WLL:
		b.Refuse("the head segments has no local loss: use loss=sll")
	}
	o.labels = segmentLabels(o.tags)
	o.outside = slices.Index(o.labels, outsideLabel)
	b.Axis(segmentLabels(o.inherited), o.labels)
	segments := o.fit(b, h.Longest)
	features := loadFeatures(b, encoder, h.Sparse, scorer.PhraseVectors{}, h.Linking)
	var terms []nn.Encoder
	if encoder != nil {
		words := h.Top.Build(b, encoder)
		terms = append(terms, nn.Map(words, len(o.labels), nn.NewSegmentScorer(b.Network, "segments", words.Size(), o.longest, len(o.labels)).Apply))
	}
	if features.Any() {
		terms = append(terms, features.OfSegments(b, segments)...)
	}
	if h.Linking {
		o.links = features.Links(b, segments)
		terms = append(terms, o.links)
	}
	o.scorer = nn.Sum(terms...)
	b.Axis(append(segmentLabels(o.inherited), ""), append(slices.Clone(o.labels), ""))
	moves := b.Param("moves", nn.Zero, len(o.labels)+1, len(o.labels)+1)
	o.scores = b.Computation(func(p *nn.Pass) []*graph.Node { return []*graph.Node{o.scorer.Encode(p), p.Weights(moves)} })
	o.mayKeep(b)
	guess.ForTagger(b)
	return o
}

// outsideLabel is that of a word in no span.
const outsideLabel = "\noutside"

// segmentLabels lists the labels of a tag set, and then outsideLabel if it has O.
func segmentLabels(tags []string) (labels []string) {
	for _, tag := range tags {
		if tag[0] == 'B' {
			labels = append(labels, task.LabelOf(tag))
		}
	}
	if slices.Contains(tags, "O") {
		labels = append(labels, outsideLabel)
	}
	return labels
}

// fit finds the training set's segments, and how long one may be.
func (o *segmentsOutput) fit(b *model.Builder, limit int) scorer.Segments {
	segments := scorer.Segments{Labels: len(o.labels), Outside: o.outside}
	longest := 1
	for _, tags := range o.gold {
		own := o.segmentsOf(tags)
		segments.Gold = append(segments.Gold, own)
		for _, segment := range own {
			longest = max(longest, segment.End-segment.Start)
		}
	}
	o.longest = cmp.Or(limit, longest)
	if o.longest < longest {
		b.Refuse("longest=%d, but the training set has a span of %d words", limit, longest)
	}
	b.Fit("longest", strconv.Itoa(o.longest))
	segments.Longest = o.longest
	return segments
}

// space gives the segmentations of one example, and which of the network's scores each of their parts has.
func (o *segmentsOutput) space(b *nn.Batch, place train.Place) (semimarkov.Space, []int) {
	labels := len(o.labels)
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
		sources[space.Start(from)] = move(labels, from)
		sources[space.Stop(from)] = move(from, labels)
		for to := range labels {
			sources[space.Transition(from, to)] = move(from, to)
		}
	}
	return space, sources
}

func (o *segmentsOutput) Learn(step model.Step) (float64, error) {
	b := step.Batch
	o.scorer.Feed(b)
	terms := make([]loss.Term, len(b.Places))
	for i, place := range b.Places {
		space, sources := o.space(b, place)
		if o.isPartial(place) {
			mask := make([]float64, space.Size())
			o.forbid(space, mask, o.allowedIn(place.Example))
			terms[i] = loss.Term{Loss: model.Among(o.loss, space, mask), Sources: sources}
			continue
		}
		gold, err := space.Parts(o.segmentsOf(o.gold[place.Example]))
		if err != nil {
			return 0, err
		}
		terms[i] = loss.Term{Loss: ofWhole(o.loss).Objective(space, gold), Sources: sources}
	}
	return step.DescendThrough(o.scores, loss.Host(terms...))
}

// eachTag visits every segment of a space, with the tag that it writes at each of its words.
func (o *segmentsOutput) eachTag(space semimarkov.Space, visit func(part, word, tag int)) {
	for width := 1; width <= space.MaxWidth; width++ {
		for label := range o.labels {
			for i, name := range o.tagsOf([]semimarkov.Segment{{End: width, Label: label}}, width) {
				tag := slices.Index(o.tags, name)
				for start := range space.Length - width + 1 {
					visit(space.Segment(start, start+width, label), start+i, tag)
				}
			}
		}
	}
}

// forbid sets to -Inf the score of each segment that would write a tag that is not allowed.
func (o *segmentsOutput) forbid(space semimarkov.Space, scores []float64, allowed func(word, tag int) bool) {
	o.eachTag(space, func(part, word, tag int) {
		if !allowed(word, tag) {
			scores[part] = math.Inf(-1)
		}
	})
}

func (o *segmentsOutput) segmentsOf(tags []string) []semimarkov.Segment {
	spans, _ := corpus.Spans(tags)
	var segments []semimarkov.Segment
	for word := 0; word < len(tags); word = segments[len(segments)-1].End {
		segment := semimarkov.Segment{Start: word, End: word + 1, Label: o.outside}
		if len(spans) > 0 && spans[0].Start == word {
			segment.End = spans[0].End
			segment.Label = slices.Index(o.labels, spans[0].Label)
			spans = spans[1:]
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
	return o.task.Scheme.Tags(spans, words)
}

func (o *segmentsOutput) Decode(b *nn.Batch, k int) ([]result.Analysis, error) {
	o.scorer.Feed(b)
	values, err := o.scores.Values(b)
	if err != nil {
		return nil, err
	}
	all := slices.Concat(values...)
	answers := make([]result.Analysis, len(b.Places))
	return answers, structure.Batch(len(b.Places), func(i int) error {
		space, sources := o.space(b, b.Places[i])
		scores, err := loss.Scores(all, sources)
		if err == nil {
			err = o.constrain(b.Examples[b.Places[i].Example], space, scores)
		}
		if err == nil {
			answers[i].Tagging, err = o.explain(space, scores, k)
		}
		for j := 0; o.links != nil && j < len(answers[i].Spans); j++ {
			span := &answers[i].Spans[j]
			span.Link = o.links.Best(b.Examples[b.Places[i].Example].Words, span.Span, slices.Index(o.labels, span.Label))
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
	t.Tags = spell(best.Parts)
	if k == 0 {
		return t, nil
	}
	marginals := make([]float64, len(scores))
	logZ, err := space.Marginals(scores, marginals)
	if err != nil {
		return t, err
	}
	// A tag's probability is the sum over the segments that would write it there.
	ofTags := make([]float64, space.Length*len(o.tags))
	o.eachTag(space, func(part, word, tag int) { ofTags[word*len(o.tags)+tag] += marginals[part] })
	t.Probability = math.Exp(best.Score - logZ)
	describeTags(&t, o.tags, func(word, tag int) float64 { return ofTags[word*len(o.tags)+tag] })
	t.Spans = probableSpans(o.task, t.Tags, func(span corpus.Span) float64 {
		return min(marginals[space.Segment(span.Start, span.End, slices.Index(o.labels, span.Label))], 1)
	})
	t.Alternatives, err = alternatives(space, scores, logZ, k, spell)
	return t, err
}
