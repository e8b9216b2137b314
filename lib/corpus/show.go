package corpus

import (
	"slices"
	"strings"
)

// shownWords is how much of a sentence [Sentence.Show] gives.
const shownWords = 20

// FirstSentence shows on one line where the first training sentence is and how it was read, so that a misreading
// is seen before any training: "train.conll:1: Mira [B-PER]  sings [O]".
func (c *Corpus) FirstSentence() string {
	if len(c.Train) == 0 {
		return ""
	}
	s := c.Train[0]
	return noteIf(s.Origin.File != "", "%s: ", s.Origin) + s.Show(c.Task)
}

// Show writes the first 20 words on one line, each with its label for the task in square brackets.
// Roles are those of the first predicate, and a phrase tree is written as PropBank's parse bits.
func (s Sentence) Show(task Task) string {
	labels := s.wordLabels(task)
	shown := slices.Clone(s.Words[:min(len(s.Words), shownWords)])
	for i := range min(len(shown), len(labels)) {
		shown[i] += " [" + labels[i] + "]"
	}
	if len(s.Words) > shownWords {
		shown = append(shown, "...")
	}
	return strings.Join(shown, "  ")
}

// wordLabels writes the task's layer as one label a word, or is nil if s has none.
func (s Sentence) wordLabels(task Task) []string {
	if !s.Has(task) || s.checkLayer(task) != nil {
		return nil
	}
	switch task {
	case POS:
		return s.POS
	case Chunk, NER:
		return s.spanTags(task, IOB2)
	case SRL:
		if len(s.Frames) > 0 {
			return IOB2.Tags(s.Frames[0].Arguments, len(s.Words))
		}
	case Dependency:
		arcs := make([]string, len(s.Heads))
		for i := range s.Heads {
			arcs[i] = s.headField(i)
			if s.Relations != nil {
				arcs[i] += " " + s.Relations[i]
			}
		}
		return arcs
	case Constituency:
		return s.Tree.bits()
	}
	return nil
}

// spanTags writes the chunks or entities in a scheme, with [Unannotated] for the words that have no label.
func (s Sentence) spanTags(task Task, scheme Scheme) []string {
	tags := scheme.Tags(s.Spans(task), len(s.Words))
	for i := range tags {
		if s.Has(task) && !s.Annotated(task, i) {
			tags[i] = Unannotated
		}
	}
	return tags
}
