// Package predict runs a model over a file of any length, and writes its answers.
package predict

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/task"
)

// inChunks answers a reader's sentences a chunk at a time, and writes each answer in turn.
// A chunk ends early when the writer of a pipe pauses.
func inChunks[T any](ctx context.Context, r *corpus.Reader, answer func([]corpus.Sentence) ([]T, error), write func(*corpus.Record, T) error) error {
	records := chunk[*corpus.Record]{answer: func(records []*corpus.Record) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		sentences := make([]corpus.Sentence, len(records))
		for i, record := range records {
			sentences[i] = record.Sentence
		}
		answers, err := answer(sentences)
		if err != nil {
			return err
		}
		for i, record := range records {
			if err := write(record, answers[i]); err != nil {
				return err
			}
		}
		return nil
	}}
	r.BeforeWaiting(records.flush)
	defer r.BeforeWaiting(nil)
	for {
		record, err := r.Next()
		if errors.Is(err, io.EOF) {
			return cmp.Or(records.flush(), ctx.Err())
		}
		if err != nil {
			return cmp.Or(records.err, err)
		}
		if err := records.add(record, record.Sentence); err != nil {
			return err
		}
	}
}

// WritePredictions writes a reader's file back in its own format, with the model's predictions filled in.
func WritePredictions(ctx context.Context, w io.Writer, m *model.Model, r *corpus.Reader) error {
	return inChunks(ctx, r, m.Predict, func(record *corpus.Record, predicted corpus.Sentence) error {
		if own, ok := m.Task().(task.Writer); ok {
			return own.Write(w, predicted)
		}
		return record.Write(w, m.Run.Task, predicted)
	})
}

func explaining(m *model.Model, k int) func([]corpus.Sentence) ([]result.Analysis, error) {
	return func(sentences []corpus.Sentence) ([]result.Analysis, error) { return m.Explain(sentences, k) }
}

// WriteAnalyses writes one JSON array, with the analysis of each sentence on a line of its own.
func WriteAnalyses(ctx context.Context, w io.Writer, m *model.Model, r *corpus.Reader, k int) error {
	if _, err := io.WriteString(w, "["); err != nil {
		return err
	}
	separator := "\n"
	err := inChunks(ctx, r, explaining(m, k), func(_ *corpus.Record, a result.Analysis) error {
		line, err := json.Marshal(a)
		if err == nil {
			_, err = fmt.Fprintf(w, "%s%s", separator, line)
		}
		separator = ",\n"
		return err
	})
	if err == nil {
		_, err = io.WriteString(w, "\n]\n")
	}
	return err
}
