package serve

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strconv"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/predict"
	"github.com/trellis/trellis/lib/result"
)

// predict answers a document with a document, and an array with an array.
func (s *Server) predict(w http.ResponseWriter, r *http.Request) {
	options, err := optionsOf(r)
	if err != nil {
		refuse(w, http.StatusBadRequest, err)
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, s.options.MaxBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		refuse(w, http.StatusRequestEntityTooLarge, fmt.Errorf("the request is over the limit of %d bytes", s.options.MaxBytes))
		return
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		refuse(w, http.StatusRequestTimeout, fmt.Errorf("the request did not arrive within the limit of %s", s.options.Timeout))
		return
	}
	documents := make([]predict.Document, 1)
	many := bytes.HasPrefix(bytes.TrimSpace(body), []byte("["))
	if many {
		err = cmp.Or(err, json.Unmarshal(body, &documents))
	} else {
		err = cmp.Or(err, json.Unmarshal(body, &documents[0]))
	}
	if err != nil {
		refuse(w, http.StatusBadRequest, fmt.Errorf(`send {"text": "..."}, or an array of such objects: %w`, err))
		return
	}
	switch _, status, err := s.annotate(r.Context(), documents, options); {
	case err != nil:
		refuse(w, status, err)
	case many:
		reply(w, status, documents)
	default:
		reply(w, status, documents[0])
	}
}

func optionsOf(r *http.Request) (options predict.Options, err error) {
	query := r.URL.Query()
	for name := range query {
		switch value := query.Get(name); name {
		case "marginals":
			if options.Marginals, err = strconv.ParseBool(value); err != nil {
				return options, fmt.Errorf("marginals is true or false, not %q", value)
			}
		case "format":
			options.Format = corpus.Format(value)
			if !slices.Contains([]corpus.Format{corpus.Text, corpus.Prose, corpus.Segmented}, options.Format) {
				return options, fmt.Errorf("format is text, prose or segmented, not %q", value)
			}
		default:
			return options, fmt.Errorf("there is no parameter %q: there are marginals and format", name)
		}
	}
	return options, nil
}

// annotate replaces each document with its annotated form. It also gives the analyses of all their sentences, and the HTTP status.
func (s *Server) annotate(ctx context.Context, documents []predict.Document, options predict.Options) ([]result.Analysis, int, error) {
	ctx, cancel := context.WithTimeout(ctx, s.options.Timeout)
	defer cancel()
	var drafts []predict.Draft
	var sentences []corpus.Sentence
	for i, document := range documents {
		draft, err := predict.NewDraft(s.model, document, options)
		if err != nil {
			return nil, http.StatusUnprocessableEntity, fmt.Errorf("document %d: %w", i+1, err)
		}
		drafts = append(drafts, draft)
		sentences = append(sentences, draft.Sentences...)
	}
	analyses, err := s.batcher.analyse(ctx, sentences)
	if err != nil && ctx.Err() != nil {
		return nil, http.StatusServiceUnavailable, fmt.Errorf("no answer within the limit of %s: send less at once", s.options.Timeout)
	}
	if err != nil {
		return nil, http.StatusInternalServerError, err
	}
	rest := analyses
	for i, draft := range drafts {
		documents[i] = draft.Finish(rest[:len(draft.Sentences)])
		rest = rest[len(draft.Sentences):]
	}
	return analyses, http.StatusOK, nil
}

// describe says what is served. It also shows that the server is up.
func (s *Server) describe(w http.ResponseWriter, _ *http.Request) {
	reply(w, http.StatusOK, struct {
		Name string        `json:"name"`
		Task corpus.Task   `json:"task"`
		Dev  metric.Scores `json:"dev,omitzero"`
	}{s.model.Run.Name, s.model.Run.Task, s.model.Run.Dev})
}

func refuse(w http.ResponseWriter, status int, cause error) {
	reply(w, status, struct {
		Error string `json:"error"`
	}{cause.Error()})
}

func reply[T any](w http.ResponseWriter, status int, value T) {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // It fails only if the client has gone.
}
