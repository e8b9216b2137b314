package corpus

import (
	"encoding/json"
	"errors"
	"fmt"
	"unicode"
)

// A prodigyTask is a line of Prodigy's JSONL.
type prodigyTask struct {
	ID        jsonID            `json:"id,omitzero"`
	Text      *string           `json:"text"`
	Tokens    []prodigyToken    `json:"tokens,omitzero"`
	Spans     []prodigySpan     `json:"spans"`
	Relations []json.RawMessage `json:"relations,omitzero"`
	Answer    string            `json:"answer,omitzero"`
	Binary    bool              `json:"_is_binary,omitzero"` // a yes or no to one span, which says nothing of the other words
}

type prodigyToken struct {
	Text  string `json:"text"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	ID    int    `json:"id"`
	Space bool   `json:"ws"`
}

type prodigySpan struct {
	Start      *int   `json:"start"`
	End        *int   `json:"end"`
	FirstToken *int   `json:"token_start,omitzero"`
	LastToken  *int   `json:"token_end,omitzero"`
	Label      string `json:"label"`
	Text       string `json:"text,omitzero"`
	Answer     string `json:"answer,omitzero"`
}

func isAccepted(answer string) bool { return answer == "" || answer == "accept" }

func readProdigy(e *exchange, object []byte) (item, error) {
	var task prodigyTask
	if err := json.Unmarshal(object, &task); err != nil {
		return item{}, err
	}
	if task.Text == nil {
		return item{}, errors.New(`it has no "text"`)
	}
	if reason := task.unusable(); reason != "" && e.purpose != asInput {
		e.add(reason, 1)
		return item{}, nil
	}
	p := &passage{name: string(task.ID), text: []rune(*task.Text)}
	done := 0
	for _, token := range task.Tokens {
		span := Span{Start: token.Start, End: token.End}
		if !p.holds(span) || span.Start < done {
			return item{}, fmt.Errorf("the token %q from %d to %d is out of order, or not within the text", token.Text, token.Start, token.End)
		}
		done = span.End
		if span = p.trimmed(span); span.Start < span.End {
			p.tokens = append(p.tokens, span)
		}
	}
	for _, span := range task.Spans {
		if span.Start == nil || span.End == nil {
			return item{}, fmt.Errorf(`the span %s has no "start" or no "end"`, span.Label)
		}
		if !isAccepted(span.Answer) {
			e.add("spans left out because they were rejected or ignored", 1)
		} else if err := p.mark(Span{Start: *span.Start, End: *span.End, Label: span.Label}, span.Text); err != nil {
			return item{}, err
		}
	}
	e.add(unreadRelations, len(task.Relations))
	return item{passage: p}, nil
}

// unusable says why a task is not a whole annotation of its text, or is empty.
func (t prodigyTask) unusable() string {
	switch {
	case !isAccepted(t.Answer):
		return "texts left out because they were rejected or ignored"
	case t.Binary:
		return "texts left out because they hold only a yes or no to one span"
	case t.Answer == "" && t.Spans == nil:
		return unannotatedTexts
	}
	return ""
}

// prodigyLine writes tokens only if the passage has them and every span fits them, as Prodigy demands.
func prodigyLine(p *passage, predicted bool) (string, error) {
	text := string(p.text)
	task := prodigyTask{ID: jsonID(p.name), Text: &text, Spans: []prodigySpan{}}
	if !predicted {
		task.Answer = "accept"
	}
	starts := map[int]*int{}
	ends := map[int]*int{}
	for i, token := range p.tokens {
		spaced := token.End < len(p.text) && unicode.IsSpace(p.text[token.End])
		task.Tokens = append(task.Tokens, prodigyToken{Text: p.at(token), Start: token.Start, End: token.End, ID: i, Space: spaced})
		starts[token.Start] = &i
		ends[token.End] = &i
	}
	for _, span := range p.spans {
		if starts[span.Start] == nil || ends[span.End] == nil {
			task.Tokens = nil
		}
	}
	for _, span := range p.spans {
		written := prodigySpan{Start: &span.Start, End: &span.End, Label: span.Label}
		if task.Tokens != nil {
			written.FirstToken = starts[span.Start]
			written.LastToken = ends[span.End]
		}
		task.Spans = append(task.Spans, written)
	}
	return jsonLine(task)
}
