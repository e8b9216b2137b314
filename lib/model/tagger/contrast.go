package tagger

import (
	"cmp"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/result"
)

// Contrast finds the shortest annotated sentences, up to limit, on which models of one task disagree,
// or on which a single model is wrong. Each comes with its gold reading and then each model's, for view.Contrasts.
func Contrast(gold []corpus.Sentence, limit int, models ...*Model) ([]result.Contrast, error) {
	var contrasts []result.Contrast
	for i, m := range models {
		_, taggings, err := m.annotate(gold, 0)
		if err != nil {
			return nil, err
		}
		next := 0
		for s := range gold {
			if !gold[s].Has(m.task.Task) {
				continue
			}
			for which, example := range m.task.examples(&gold[s]) {
				if i == 0 {
					contrasts = append(contrasts, result.Contrast{Words: example.Words, Lines: []result.Reading{m.task.reading("gold", m.task.gold(&gold[s], which, example))}})
				}
				contrasts[next].Lines = append(contrasts[next].Lines, m.task.reading(m.Run.Name, taggings[s][which].Tags))
				next++
			}
		}
	}
	contrasts = slices.DeleteFunc(contrasts, func(c result.Contrast) bool {
		compared := c.Lines[min(1, len(models)-1):]
		return !slices.ContainsFunc(compared, func(r result.Reading) bool { return !slices.Equal(r.Spans, compared[0].Spans) })
	})
	// Sentences of a few words are mostly headings and fragments, so they come last.
	rank := func(c result.Contrast) int { return max(len(c.Words), 24-3*len(c.Words)) }
	slices.SortStableFunc(contrasts, func(a, b result.Contrast) int { return cmp.Compare(rank(a), rank(b)) })
	return contrasts[:min(max(limit, 0), len(contrasts))], nil
}

func (t task) reading(name string, tags []string) result.Reading {
	r := result.Reading{Name: name}
	if t.hasSpans() {
		r.Spans, _ = corpus.Spans(tags)
		return r
	}
	for word, tag := range tags {
		r.Spans = append(r.Spans, corpus.Span{Start: word, End: word + 1, Label: tag})
	}
	return r
}
