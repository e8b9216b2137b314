package corpus

import "slices"

// Unannotated stands in a sentence's POS, XPOS or Relations, and in a file's span tags, for a word with no label.
// It is not a label: no model learns it, and no score counts its word.
const Unannotated = "_"

// Annotated reports whether a word, counted from 0, has a label for the task. For Dependency that is its relation,
// which a word with an [UnknownHead] lacks too. Trees, roles and segmentation are never partial.
func (s Sentence) Annotated(task Task, word int) bool {
	switch task {
	case POS:
		return word < len(s.POS) && s.POS[word] != Unannotated
	case Dependency:
		return word < len(s.Relations) && s.Relations[word] != Unannotated
	case Chunk:
		return s.Chunks != nil && !slices.Contains(s.UnannotatedChunks, word)
	case NER:
		return s.Entities != nil && !slices.Contains(s.UnannotatedEntities, word)
	}
	return s.Has(task)
}

// CountUnannotated counts the words that have no label for the task, in the sentences that have its layer.
func CountUnannotated(task Task, sentences []Sentence) int {
	n := 0
	for _, s := range sentences {
		if !s.Has(task) {
			continue
		}
		for word := range s.Words {
			if !s.Annotated(task, word) {
				n++
			}
		}
	}
	return n
}

// setSpans sets the chunks or the entities from their tags.
func (s *Sentence) setSpans(task Task, tags []string) {
	spans, _ := Spans(tags)
	var unannotated []int
	for i, tag := range tags {
		if tag == Unannotated {
			unannotated = append(unannotated, i)
		}
	}
	if task == Chunk {
		s.Chunks = spans
		s.UnannotatedChunks = unannotated
	} else {
		s.Entities = spans
		s.UnannotatedEntities = unannotated
	}
}
