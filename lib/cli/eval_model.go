package cli

import (
	"errors"
	"fmt"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/predict"
	"github.com/trellis/trellis/lib/store"
	"github.com/trellis/trellis/lib/task"
)

// pairToScore is the gold beside the predictions of a file or, if dir is given, of the model there.
func pairToScore(gold, predicted, dir string, options corpus.Options) (*corpus.Pair, error) {
	if dir == "" {
		return corpus.ReadPair(gold, predicted, options)
	}
	if predicted != "" || options.PredictedEncoding != "" {
		return nil, usageError{errors.New("--model makes the predictions, so give only the gold file")}
	}
	m, err := store.Open(dir)
	if err != nil {
		return nil, err
	}
	if err := readFor(m, dir, &options); err != nil {
		return nil, err
	}
	return predict.Pair(m, gold, options)
}

// readFor sets the options to read the annotation that the model in dir predicts.
func readFor(m *model.Model, dir string, options *corpus.Options) error {
	if m.Run.Task == task.Ranking {
		return task.ErrNoAnnotation
	}
	if options.Task != "" && options.Task != m.Run.Task {
		return fmt.Errorf("the model in %s does the task %s, not %s", dir, m.Run.Task, options.Task)
	}
	options.Task = m.Run.Task
	return nil
}
