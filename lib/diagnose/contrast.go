package diagnose

import (
	"cmp"
	"errors"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/task"
)

// Contrast finds the shortest annotated sentences, up to limit, on which taggers of one task disagree,
// or on which a single tagger is wrong. Each comes with its gold reading and then each model's, for view.Contrasts.
func Contrast(gold []corpus.Sentence, limit int, models ...*model.Model) ([]result.Contrast, error) {
	var contrasts []result.Contrast
	for i, m := range models {
		tagging, ok := m.Task().(task.Tagging)
		if !ok {
			return nil, errors.New(m.Run.Name + " is no tagger")
		}
		annotated := slices.DeleteFunc(slices.Clone(gold), func(s corpus.Sentence) bool { return !s.Has(tagging.Layer) })
		predicted, err := m.Predict(annotated)
		if err != nil {
			return nil, err
		}
		next := 0
		for j, s := range annotated {
			right := tagging.Gold(s)
			answers := tagging.Gold(predicted[j])
			for which, example := range tagging.Examples(&s) {
				if i == 0 {
					goldLine := reading(tagging, "gold", right[which])
					contrasts = append(contrasts, result.Contrast{Words: example.Words, Lines: []result.Reading{goldLine}})
				}
				contrasts[next].Lines = append(contrasts[next].Lines, reading(tagging, m.Run.Name, answers[which]))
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

func reading(t task.Tagging, name string, tags []string) result.Reading {
	r := result.Reading{Name: name}
	if t.HasSpans() {
		r.Spans, _ = corpus.Spans(tags)
		return r
	}
	for word, tag := range tags {
		r.Spans = append(r.Spans, corpus.Span{Start: word, End: word + 1, Label: tag})
	}
	return r
}
