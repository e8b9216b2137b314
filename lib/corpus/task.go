package corpus

import (
	"fmt"
	"slices"
	"strings"
)

var tasks = []Task{POS, Chunk, NER, Segment, SRL, Dependency, Constituency}

// ParseTask returns the task of that name, or an error that lists the names.
func ParseTask(name string) (Task, error) {
	return parseName("task", name, tasks)
}

// parseName finds name among the values of one kind, whatever its letter case.
func parseName[T ~string](kind, name string, values []T) (T, error) {
	if value := T(strings.ToLower(strings.TrimSpace(name))); slices.Contains(values, value) {
		return value, nil
	}
	return "", fmt.Errorf("unknown %s %q: choose from %s", kind, name, joinNames(values, ", "))
}

func joinNames[T ~string](values []T, separator string) string {
	names := make([]string, len(values))
	for i, value := range values {
		names[i] = string(value)
	}
	return strings.Join(names, separator)
}

func isSpanTask(task Task) bool { return task == Chunk || task == NER }

// Has reports whether s holds the layer that task predicts.
func (s Sentence) Has(task Task) bool {
	switch task {
	case POS:
		return s.POS != nil
	case Chunk:
		return s.Chunks != nil
	case NER:
		return s.Entities != nil
	case Segment:
		return s.Words != nil
	case SRL:
		return s.Frames != nil
	case Dependency:
		return s.Heads != nil
	case Constituency:
		return s.Tree != nil
	}
	return false
}

// Spans returns the chunks or the entities of s. For Segment it returns the words as unlabelled spans
// of characters, not counting white space. For any other task it returns nil.
func (s Sentence) Spans(task Task) []Span {
	switch task {
	case Chunk:
		return s.Chunks
	case NER:
		return s.Entities
	case Segment:
		spans, start := make([]Span, 0, len(s.Words)), 0
		for _, word := range s.Words {
			if n := len(Characters(word)); n > 0 {
				spans = append(spans, Span{Start: start, End: start + n})
				start += n
			}
		}
		return spans
	}
	return nil
}
