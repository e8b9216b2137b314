package predict

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/result"
)

// A Document is running text and, once it is annotated, what a model found in it.
// All offsets count code points from the start of Text.
type Document struct {
	ID        json.RawMessage `json:"id,omitzero"`
	Text      string          `json:"text"`
	Spans     []Span          `json:"spans,omitzero"`     // chunks, entities or phrases
	Sentences []Sentence      `json:"sentences,omitzero"` // for chunks and entities, only with marginals

	Fields map[string]json.RawMessage `json:"-"` // the other fields of the JSON that it came from, which pass through
}

// A Span is a labelled stretch of a document. Like every Probability here, its own is left out if the model has none.
type Span struct {
	corpus.Place
	Label       string      `json:"label"`
	Probability float64     `json:"probability,omitzero"`
	Link        result.Link `json:"link,omitzero"`
}

// A Sentence is the words of one sentence of a document, and the structure over them.
type Sentence struct {
	Start       int     `json:"start"`
	End         int     `json:"end"`
	Probability float64 `json:"probability,omitzero"` // of the whole structure
	Words       []Word  `json:"words"`
	Tree        string  `json:"tree,omitzero"` // in brackets
	Frames      []Frame `json:"frames,omitzero"`
}

// A Word is one word of a sentence, as it was typed.
type Word struct {
	corpus.Place
	Tag         string  `json:"tag,omitzero"`
	Head        *int    `json:"head,omitzero"` // counts the sentence's words from 1; 0 is the root
	Relation    string  `json:"relation,omitzero"`
	Probability float64 `json:"probability,omitzero"` // of the head, or else of the tag, or of a segmenter's word

	Marginals     map[string]float64 `json:"marginals,omitzero"`      // by tag
	HeadMarginals []float64          `json:"head_marginals,omitzero"` // by head
}

// A Frame is a predicate and its semantic roles.
type Frame struct {
	Predicate corpus.Place `json:"predicate"`
	Arguments []Span       `json:"arguments"`
}

// UnmarshalJSON reads a document to be annotated: an object with a string "text". Fields other than that and "id" go to Fields.
func (d *Document) UnmarshalJSON(object []byte) error {
	if !utf8.Valid(object) {
		return errors.New("bytes that are not UTF-8")
	}
	*d = Document{}
	var text *string
	if json.Unmarshal(object, &d.Fields) != nil || json.Unmarshal(d.Fields["text"], &text) != nil || text == nil {
		return errors.New(`a document must be a JSON object with a string "text"`)
	}
	d.Text = *text
	d.ID = d.Fields["id"]
	delete(d.Fields, "text")
	delete(d.Fields, "id")
	return nil
}

// MarshalJSON writes the document's own fields, and then those of Fields that they do not replace.
func (d Document) MarshalJSON() ([]byte, error) {
	type own Document // without this method
	object, err := compactJSON(own(d))
	others := maps.Clone(d.Fields)
	if d.Spans != nil {
		delete(others, "spans")
	}
	if d.Sentences != nil {
		delete(others, "sentences")
	}
	if err != nil || len(others) == 0 {
		return object, err
	}
	rest, err := compactJSON(others)
	if err != nil {
		return nil, err
	}
	return slices.Concat(object[:len(object)-1], []byte(","), rest[1:]), nil
}

// compactJSON is json.Marshal that leaves <, > and & as they are.
func compactJSON[T any](value T) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(out.Bytes()), err
}
