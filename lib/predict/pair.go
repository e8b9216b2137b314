package predict

import (
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/task"
)

// Pair reads an annotated file, and sets the model's answers beside it, for [metric.Evaluate].
func Pair(m *model.Model, path string, options corpus.Options) (*corpus.Pair, error) {
	if m.Run.Task == task.Ranking {
		return nil, task.ErrNoAnnotation
	}
	options.Task = m.Run.Task
	pair, err := corpus.ReadPairWith(path, options, m.Predict)
	if err != nil {
		return nil, err
	}
	pair.Notes = append(pair.Notes, m.Notes()...)
	return pair, nil
}

// Evaluate scores a model on an annotated file, as the official scorer of its task does.
func Evaluate(m *model.Model, path string) (metric.Evaluation, error) {
	pair, err := Pair(m, path, corpus.Options{})
	if err != nil {
		return metric.Evaluation{}, err
	}
	return metric.Evaluate(pair, metric.Options{})
}
