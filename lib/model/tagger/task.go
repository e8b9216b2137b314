package tagger

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/nn"
)

// A task turns one layer of annotation into tag sequences, and back.
type task struct {
	corpus.Task
	scheme corpus.Scheme
}

// predicateLabel is the role of the predicate itself.
const predicateLabel = "V"

func (t task) check() error {
	if !slices.Contains([]corpus.Task{corpus.POS, corpus.Chunk, corpus.NER, corpus.Segment, corpus.SRL}, t.Task) {
		return fmt.Errorf("a tagger cannot learn the task %q: give --task pos, chunk, ner, segment or srl", t.Task)
	}
	return nil
}

func (t task) hasSpans() bool { return t.Task != corpus.POS }

// examples are the sequences to tag in a sentence: its words; its characters; or its words once for each predicate.
func (t task) examples(s *corpus.Sentence) []nn.Example {
	switch t.Task {
	case corpus.Segment:
		return []nn.Example{{Sentence: &corpus.Sentence{Words: corpus.Characters(s.Words...)}}}
	case corpus.SRL:
		examples := make([]nn.Example, len(s.Frames))
		for i, frame := range s.Frames {
			examples[i] = nn.Example{Sentence: s, Focus: frame.Predicate}
		}
		return examples
	default:
		return []nn.Example{{Sentence: s}}
	}
}

// gold is the tags of one of a sentence's examples.
func (t task) gold(s *corpus.Sentence, which int, e nn.Example) []string {
	switch t.Task {
	case corpus.POS:
		return s.POS
	case corpus.SRL:
		return t.scheme.Tags(s.Frames[which].Arguments, len(e.Words))
	default:
		return t.scheme.Tags(s.Spans(t.Task), len(e.Words))
	}
}

// fill writes the tags of each of its examples into a sentence.
func (t task) fill(s *corpus.Sentence, tags [][]string) {
	spans := func(which int) []corpus.Span {
		found, _ := corpus.Spans(tags[which])
		return found
	}
	switch t.Task {
	case corpus.POS:
		s.POS = append([]string{}, tags[0]...)
	case corpus.Chunk:
		s.Chunks = spans(0)
	case corpus.NER:
		s.Entities = spans(0)
	case corpus.Segment:
		characters := corpus.Characters(s.Words...)
		*s = corpus.Sentence{Words: []string{}}
		for _, span := range spans(0) {
			s.Words = append(s.Words, strings.Join(characters[span.Start:span.End], ""))
		}
	default:
		s.Frames = append([]corpus.Frame{}, s.Frames...)
		for i := range s.Frames {
			s.Frames[i].Arguments = spans(i)
		}
	}
}

// tagSet lists the tags that a model of these gold sequences may use.
func (t task) tagSet(gold [][]string) []string {
	labels := map[string]bool{}
	for _, tags := range gold {
		for _, tag := range tags {
			if !t.hasSpans() {
				labels[tag] = true
			} else if tag != "O" {
				labels[labelOf(tag)] = true
			}
		}
	}
	sorted := slices.Sorted(maps.Keys(labels))
	switch t.Task {
	case corpus.POS:
		return sorted
	case corpus.Segment: // Every character is in a word.
		return slices.DeleteFunc(t.scheme.TagSet(sorted), func(tag string) bool { return tag == "O" })
	default:
		return t.scheme.TagSet(sorted)
	}
}

// labelOf is the label of a span's tag: NP for B-NP.
func labelOf(tag string) string {
	_, label, _ := strings.Cut(tag, "-")
	return label
}

// allows reports whether one tag may follow another. "" is the start or the end.
func (t task) allows(from, to string) bool { return !t.hasSpans() || t.scheme.Allows(from, to) }

// restrict forbids the tags that may not stand at a word. Among roles, the span V starts at the predicate and nowhere else.
func (t task) restrict(e nn.Example, word int, tagSet []string, scores []float64) {
	if t.Task != corpus.SRL || !slices.Contains(tagSet, "B-"+predicateLabel) {
		return
	}
	for i, tag := range tagSet {
		own := labelOf(tag) == predicateLabel
		starts := own && (tag[0] == 'B' || tag[0] == 'S')
		if starts != (word == e.Focus) || own && word < e.Focus {
			scores[i] = math.Inf(-1)
		}
	}
}
