package corpus

import (
	"maps"
	"slices"
)

// Stats are the sizes of some sentences.
type Stats struct {
	Sentences  int            `json:"sentences"`
	Tokens     int            `json:"tokens"`     // words, so a CoNLL-U multiword token counts as its parts
	Vocabulary int            `json:"vocabulary"` // different words
	Longest    int            `json:"longest"`    // words in a sentence
	Labels     map[string]int `json:"labels"`     // how often each tag, span label, role, relation or phrase label occurs

	Unannotated int `json:"unannotated,omitzero"` // words with no label for the task
}

// Describe counts the sentences, their words, and their labels for a task.
func Describe(task Task, sentences []Sentence) Stats {
	stats, words := Stats{Sentences: len(sentences), Labels: countLabels(task, sentences)}, map[string]bool{}
	for _, s := range sentences {
		stats.Tokens += len(s.Words)
		stats.Longest = max(stats.Longest, len(s.Words))
		for _, word := range s.Words {
			words[word] = true
		}
	}
	stats.Vocabulary = len(words)
	stats.Unannotated = CountUnannotated(task, sentences)
	return stats
}

// Labels lists, in order, the tags, span labels, roles, relations or phrase labels that sentences have for a task.
// [Unannotated] is never one of them.
func Labels(task Task, sentences []Sentence) []string {
	return slices.Sorted(maps.Keys(countLabels(task, sentences)))
}

func countLabels(task Task, sentences []Sentence) map[string]int {
	counts := map[string]int{}
	for _, s := range sentences {
		var tags []string
		var spans []Span
		switch task {
		case POS:
			tags = s.POS
		case Dependency:
			tags = s.Relations
		case Chunk, NER:
			spans = s.Spans(task)
		case Constituency:
			countPhrases(counts, s.Tree)
		case SRL:
			for _, frame := range s.Frames {
				spans = append(spans, frame.Arguments...)
			}
		}
		for _, tag := range tags {
			if tag != Unannotated {
				counts[tag]++
			}
		}
		for _, span := range spans {
			counts[span.Label]++
		}
	}
	return counts
}

// countPhrases counts the labels of the phrases below t.
func countPhrases(counts map[string]int, t *Tree) {
	for i := 0; t != nil && i < len(t.Children); i++ {
		if child := t.Children[i]; len(child.Children) > 0 {
			counts[child.Label]++
			countPhrases(counts, child)
		}
	}
}
