package predict

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/task"
)

// A selection is the most uncertain sentences of a stream so far, highest entropy first, and then some not yet measured.
type selection struct {
	records   []*corpus.Record
	sentences []corpus.Sentence
	entropies []float64
}

// narrow measures the new sentences, and keeps the n most uncertain of all.
func (s *selection) narrow(m *model.Model, n int) error {
	entropies, err := m.Entropies(s.sentences[len(s.entropies):])
	if err != nil {
		return err
	}
	var kept selection
	for _, query := range model.MostUncertain(s.sentences, slices.Concat(s.entropies, entropies), n) {
		kept.records = append(kept.records, s.records[query.Index])
		kept.sentences = append(kept.sentences, s.sentences[query.Index])
		kept.entropies = append(kept.entropies, query.Entropy)
	}
	*s = kept
	return nil
}

func selectUncertain(ctx context.Context, m *model.Model, r *corpus.Reader, n int) (s selection, err error) {
	for tokens := 0; ctx.Err() == nil; {
		record, err := r.Next()
		if errors.Is(err, io.EOF) {
			err = s.narrow(m, n)
			return s, err
		}
		if err != nil {
			return s, err
		}
		s.records = append(s.records, record)
		s.sentences = append(s.sentences, record.Sentence)
		if tokens += len(record.Sentence.Words) + 1; tokens < chunkTokens {
			continue
		}
		tokens = 0
		if err := s.narrow(m, n); err != nil {
			return s, err
		}
	}
	return s, ctx.Err()
}

// WriteUncertain writes the n sentences of a file that [model.Model.Uncertain] would pick, with the model's answers for
// a person to correct, and gives their entropies. With no format, they are written as [WritePredictions] would.
func WriteUncertain(ctx context.Context, w io.Writer, m *model.Model, r *corpus.Reader, n int, format corpus.Format) ([]float64, error) {
	s, err := selectUncertain(ctx, m, r, n)
	if err != nil {
		return nil, err
	}
	predicted, err := m.Predict(s.sentences)
	if err != nil {
		return nil, err
	}
	if format != "" {
		return s.entropies, corpus.WritePredicted(w, format, m.Run.Task, predicted)
	}
	for i, record := range s.records {
		if own, ok := m.Task().(task.Writer); ok {
			err = own.Write(w, predicted[i])
		} else {
			err = record.Write(w, m.Run.Task, predicted[i])
		}
		if err != nil {
			return nil, err
		}
	}
	return s.entropies, nil
}
