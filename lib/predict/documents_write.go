package predict

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
)

// WriteDocuments annotates the documents of a file, of a folder, or of standard input for "-", and writes a line of
// JSON for each. On a pipe it answers whenever the writer pauses. The documents above a faulty one are written.
//
// A file is JSONL with the field "text", or else has a document a line. A text file in a folder, or in the format
// [corpus.Prose], is one document. A document without an id gets the number of its line, or the name of its file.
func WriteDocuments(ctx context.Context, w io.Writer, m *model.Model, path string, options Options) error {
	if !slices.Contains([]corpus.Format{"", corpus.Text, corpus.Prose, corpus.Segmented}, options.Format) {
		return fmt.Errorf("documents are running text or JSONL, not --format %s", options.Format)
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	drafts := chunk[Draft]{answer: func(drafts []Draft) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		var sentences []corpus.Sentence
		for _, draft := range drafts {
			sentences = append(sentences, draft.Sentences...)
		}
		analyses, err := m.Explain(sentences, 1)
		if err != nil {
			return err
		}
		for _, draft := range drafts {
			n := len(draft.Sentences)
			if err := encoder.Encode(draft.Finish(analyses[:n])); err != nil {
				return err
			}
			analyses = analyses[n:]
		}
		return nil
	}}
	reader := documentReader{options: options, beforeWaiting: drafts.flush, visit: func(d Document) error {
		draft, err := NewDraft(m, d, options)
		if err != nil {
			return err
		}
		return drafts.add(draft, draft.Sentences...)
	}}
	err := reader.read(path)
	return cmp.Or(drafts.flush(), err)
}
