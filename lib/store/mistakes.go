package store

import (
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/task"
)

// A run's record keeps this many wrong sentences: those nearest to a length that is easy to read, and none that is long.
const (
	keptMistakes   = 5
	readableLength = 10
	longestMistake = 25
)

// mistakes picks dev sentences that the model gets wrong, given its tally of them.
// Records are passed on, so a corpus whose licence does not allow quoting gives none. Nor does a task whose answers are
// no layer of a sentence.
func mistakes(m *model.Model, c *corpus.Corpus, dev metric.Tally) ([]result.Mistake, error) {
	_, ownAnswers := m.Task().(task.Writer)
	task := m.Run.Task
	if !c.Open || ownAnswers || len(dev.Sentences) != len(c.Dev) {
		return nil, nil
	}
	var wrong []corpus.Sentence
	for i, counts := range dev.Sentences {
		if s := c.Dev[i]; s.Has(task) && len(s.Words) <= longestMistake && counts.Correct < max(counts.Gold, counts.Predicted) {
			wrong = append(wrong, s)
		}
	}
	if len(wrong) == 0 {
		return nil, nil
	}
	distance := func(s corpus.Sentence) int { return max(len(s.Words)-readableLength, readableLength-len(s.Words)) }
	slices.SortStableFunc(wrong, func(a, b corpus.Sentence) int { return distance(a) - distance(b) })
	predicted, err := m.Predict(wrong[:min(keptMistakes, len(wrong))])
	var kept []result.Mistake
	for i, s := range predicted {
		kept = append(kept, result.Mistake{Gold: layer(wrong[i], task), Predicted: layer(s, task)})
	}
	return kept, err
}

// layer is the words of s with only the annotation that the task predicts.
func layer(s corpus.Sentence, task corpus.Task) corpus.Sentence {
	only := corpus.Sentence{Words: s.Words}
	switch task {
	case corpus.POS:
		only.POS = s.POS
	case corpus.Chunk:
		only.Chunks = s.Chunks
	case corpus.NER:
		only.Entities = s.Entities
	case corpus.SRL:
		only.Frames = s.Frames
	case corpus.Dependency:
		only.Heads, only.Relations = s.Heads, s.Relations
	case corpus.Constituency:
		only.Tree = s.Tree
	}
	return only
}
