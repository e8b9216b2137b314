package task

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/result"
)

// Tagging is the tasks that give each word a tag: parts of speech, chunks, entities, word segmentation and semantic roles.
type Tagging struct {
	Layer  corpus.Task
	Scheme corpus.Scheme // in which spans are written as tags
}

// PredicateLabel is the role of the predicate itself.
const PredicateLabel = "V"

// NewTagging refuses a layer that is no matter of tags.
func NewTagging(layer corpus.Task, scheme corpus.Scheme) (Tagging, error) {
	if !slices.Contains([]corpus.Task{corpus.POS, corpus.Chunk, corpus.NER, corpus.Segment, corpus.SRL}, layer) {
		return Tagging{}, fmt.Errorf("a tagger cannot learn the task %q: give --task pos, chunk, ner, segment or srl", layer)
	}
	return Tagging{layer, scheme}, nil
}

// HasSpans reports whether the tags mark spans.
func (t Tagging) HasSpans() bool { return t.Layer != corpus.POS }

// Examples are the sentence's words; or its characters; or its words once for each predicate.
func (t Tagging) Examples(s *corpus.Sentence) []Example {
	switch t.Layer {
	case corpus.Segment:
		return []Example{{Sentence: &corpus.Sentence{Words: corpus.Characters(s.Words...), Origin: s.Origin}}}
	case corpus.SRL:
		examples := make([]Example, len(s.Frames))
		for i, frame := range s.Frames {
			examples[i] = Example{Sentence: s, Focus: frame.Predicate}
		}
		return examples
	}
	return []Example{{Sentence: s}}
}

// Gold gives the tags of each of a sentence's examples. A word that is not annotated has corpus.Unannotated.
func (t Tagging) Gold(s corpus.Sentence) (sequences [][]string) {
	switch t.Layer {
	case corpus.POS:
		return [][]string{s.POS}
	case corpus.Segment:
		return [][]string{t.Scheme.Tags(s.Spans(t.Layer), len(corpus.Characters(s.Words...)))}
	case corpus.SRL:
		for _, frame := range s.Frames {
			sequences = append(sequences, t.Scheme.Tags(frame.Arguments, len(s.Words)))
		}
		return sequences
	}
	tags := t.Scheme.Tags(s.Spans(t.Layer), len(s.Words))
	for word := range tags {
		if !s.Annotated(t.Layer, word) {
			tags[word] = corpus.Unannotated
		}
	}
	return [][]string{tags}
}

// Agrees reports whether a word may have a tag, given its sequence's gold tags. An unannotated word may have any,
// and so a span beside it may go on into it.
func (t Tagging) Agrees(gold []string, word int, tag string) bool {
	own := gold[word]
	if own == corpus.Unannotated || own == tag {
		return true
	}
	if !t.HasSpans() || own == "O" || tag == "O" || LabelOf(own) != LabelOf(tag) {
		return false
	}
	openBefore := word > 0 && gold[word-1] == corpus.Unannotated
	openAfter := word+1 < len(gold) && gold[word+1] == corpus.Unannotated
	return (openBefore || starts(own) == starts(tag)) && (openAfter || ends(own) == ends(tag))
}

func starts(tag string) bool { return tag[0] == 'B' || tag[0] == 'S' }
func ends(tag string) bool   { return tag[0] == 'E' || tag[0] == 'S' }

// Join gathers the taggings of a sentence's predicates, or joins its characters into words.
func (t Tagging) Join(s corpus.Sentence, answers []result.Analysis) (a result.Analysis) {
	if t.Layer == corpus.SRL {
		a.Words = s.Words
		a.Frames = []result.FrameTagging{}
		for i, frame := range s.Frames {
			a.Frames = append(a.Frames, result.FrameTagging{Predicate: frame.Predicate, Tagging: answers[i].Tagging})
		}
		return a
	}
	a = answers[0]
	a.Tags = append([]string{}, a.Tags...)
	if t.Layer == corpus.Segment {
		a.Segments = []string{}
		for _, span := range spansOf(a.Tags) {
			a.Segments = append(a.Segments, strings.Join(a.Words[span.Start:span.End], ""))
		}
	}
	return a
}

func spansOf(tags []string) []corpus.Span {
	spans, _ := corpus.Spans(tags)
	return spans
}

// Fill writes the task's layer.
func (t Tagging) Fill(s *corpus.Sentence, a result.Analysis) {
	switch t.Layer {
	case corpus.POS:
		s.POS = a.Tags
	case corpus.Chunk:
		s.Chunks = spansOf(a.Tags)
		s.UnannotatedChunks = nil
	case corpus.NER:
		s.Entities = spansOf(a.Tags)
		s.UnannotatedEntities = nil
	case corpus.Segment:
		*s = corpus.Sentence{Words: a.Segments}
	default:
		s.Frames = append([]corpus.Frame{}, s.Frames...)
		for i, frame := range a.Frames {
			s.Frames[i].Arguments = spansOf(frame.Tags)
		}
	}
}

// Compare is the layer's scorer of record.
func (t Tagging) Compare(gold, predicted []corpus.Sentence) (metric.Tally, error) {
	return metric.Compare(t.Layer, gold, predicted)
}

// TagSet lists the tags that a model of these gold sequences may use.
func (t Tagging) TagSet(gold [][]string) []string {
	tags := Distinct(gold...)
	if !t.HasSpans() {
		return tags
	}
	var labels []string
	for _, tag := range tags {
		if tag != "O" {
			labels = append(labels, LabelOf(tag))
		}
	}
	slices.Sort(labels)
	tags = t.Scheme.TagSet(slices.Compact(labels))
	if t.Layer == corpus.Segment { // Every character is in a word.
		return slices.DeleteFunc(tags, func(tag string) bool { return tag == "O" })
	}
	return tags
}

// LabelOf is the label of a span's tag: NP for B-NP.
func LabelOf(tag string) string {
	_, label, _ := strings.Cut(tag, "-")
	return label
}

// Names gives each tag of a sequence its name in the tag set.
func Names(tagSet []string, tags []int) []string {
	names := make([]string, len(tags))
	for i, tag := range tags {
		names[i] = tagSet[tag]
	}
	return names
}

// Allows reports whether one tag may follow another. "" is the start or the end.
func (t Tagging) Allows(from, to string) bool { return !t.HasSpans() || t.Scheme.Allows(from, to) }

// Restrict forbids the tags that may not stand at a word. Among roles, the span V starts at the predicate and nowhere else.
func (t Tagging) Restrict(e Example, word int, tagSet []string, scores []float64) {
	if t.Layer != corpus.SRL || !slices.Contains(tagSet, "B-"+PredicateLabel) {
		return
	}
	for i, tag := range tagSet {
		ofPredicate := LabelOf(tag) == PredicateLabel
		startsPredicate := ofPredicate && starts(tag)
		if startsPredicate != (word == e.Focus) || ofPredicate && word < e.Focus {
			scores[i] = math.Inf(-1)
		}
	}
}
