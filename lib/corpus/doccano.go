package corpus

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// A doccanoText is a line of doccano's JSONL. Its versions differ in the keys of the text and of the spans.
type doccanoText struct {
	ID        jsonID            `json:"id,omitzero"`
	Text      *string           `json:"text"`
	Data      *string           `json:"data,omitzero"`
	Label     []doccanoSpan     `json:"label"`
	Labels    []doccanoSpan     `json:"labels,omitzero"`
	Entities  []doccanoSpan     `json:"entities,omitzero"`
	Relations []json.RawMessage `json:"relations,omitzero"`
}

// A doccanoSpan is [start, end, label] or, in a project with relations, an object.
type doccanoSpan Span

func (s *doccanoSpan) UnmarshalJSON(value []byte) error {
	var triple []json.RawMessage
	if json.Unmarshal(value, &triple) == nil && len(triple) == 3 {
		if errors.Join(json.Unmarshal(triple[0], &s.Start), json.Unmarshal(triple[1], &s.End), json.Unmarshal(triple[2], &s.Label)) == nil {
			return nil
		}
	}
	var entity struct {
		Start *int   `json:"start_offset"`
		End   *int   `json:"end_offset"`
		Label string `json:"label"`
	}
	if json.Unmarshal(value, &entity) != nil || entity.Start == nil || entity.End == nil {
		return fmt.Errorf(`%.60s is not a span of doccano, such as [0, 4, "PER"]`, value)
	}
	*s = doccanoSpan{Start: *entity.Start, End: *entity.End, Label: entity.Label}
	return nil
}

func (s doccanoSpan) MarshalJSON() ([]byte, error) {
	label, err := json.Marshal(s.Label)
	return fmt.Appendf(nil, "[%d,%d,%s]", s.Start, s.End, label), err
}

const unreadRelations = "relations between spans, which are not read"

func readDoccano(e *exchange, object []byte) (item, error) {
	var entry doccanoText
	if err := json.Unmarshal(object, &entry); err != nil {
		return item{}, err
	}
	text := cmp.Or(entry.Text, entry.Data)
	if text == nil {
		return item{}, errors.New(`it has no "text"`)
	}
	if entry.Label == nil && entry.Labels == nil && entry.Entities == nil && e.purpose != asInput {
		e.add(unannotatedTexts, 1)
		return item{}, nil
	}
	p := &passage{name: string(entry.ID), text: []rune(*text)}
	for _, span := range slices.Concat(entry.Label, entry.Labels, entry.Entities) {
		if err := p.mark(Span(span), ""); err != nil {
			return item{}, err
		}
	}
	e.add(unreadRelations, len(entry.Relations))
	return item{passage: p}, nil
}

func doccanoLine(p *passage) (string, error) {
	text := string(p.text)
	entry := doccanoText{ID: jsonID(p.name), Text: &text, Label: []doccanoSpan{}}
	for _, span := range p.spans {
		entry.Label = append(entry.Label, doccanoSpan(span))
	}
	return jsonLine(entry)
}
