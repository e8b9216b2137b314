package corpus

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
)

// A labelStudioTask is an entry of Label Studio's JSON. Its JSON-MIN has the data and the spans at the top level instead.
type labelStudioTask struct {
	ID          jsonID                     `json:"id,omitzero"`
	Data        map[string]json.RawMessage `json:"data"` // under keys that the project chooses
	Annotations []labelStudioAnnotation    `json:"annotations,omitzero"`
	Predictions []labelStudioAnnotation    `json:"predictions,omitzero"`
}

type labelStudioAnnotation struct {
	Result      []labelStudioResult `json:"result"`
	Cancelled   bool                `json:"was_cancelled,omitzero"`
	GroundTruth bool                `json:"ground_truth,omitzero"`
}

type labelStudioResult struct {
	From  string          `json:"from_name"`
	To    string          `json:"to_name"`
	Type  string          `json:"type"`
	Value json.RawMessage `json:"value"` // a labelStudioSpan, if the type is "labels"
}

type labelStudioSpan struct {
	Start  int      `json:"start"`
	End    int      `json:"end"`
	Text   string   `json:"text"`
	Labels []string `json:"labels"`
}

const unannotatedTexts = "texts left out because nobody has annotated them"

func readLabelStudio(e *exchange, object []byte) (item, error) {
	var task labelStudioTask
	if err := json.Unmarshal(object, &task); err != nil {
		return item{}, err
	}
	var spans []labelStudioSpan
	var annotated bool
	var err error
	if task.Data == nil {
		spans, annotated, err = task.readMinimal(object)
	} else {
		spans, annotated, err = task.spans(e)
	}
	if err != nil {
		return item{}, err
	}
	if !annotated && e.purpose != asInput {
		e.add(unannotatedTexts, 1)
		return item{}, nil
	}
	text, err := task.text()
	if err != nil {
		return item{}, err
	}
	p := &passage{name: string(task.ID), text: []rune(text)}
	for _, span := range spans {
		if len(span.Labels) == 0 {
			e.add("spans left out because they have no label", 1)
		}
		for _, label := range span.Labels {
			if err := p.mark(Span{Start: span.Start, End: span.End, Label: label}, span.Text); err != nil {
				return item{}, err
			}
		}
	}
	return item{passage: p}, nil
}

// spans returns those of the annotation that is marked as ground truth, or else of the last that was not cancelled.
// A model's predictions stand in for annotations only in a file that is being scored.
func (t *labelStudioTask) spans(e *exchange) (spans []labelStudioSpan, annotated bool, err error) {
	done := slices.DeleteFunc(t.Annotations, func(a labelStudioAnnotation) bool { return a.Cancelled })
	if len(done) == 0 && e.purpose == asPrediction {
		done = t.Predictions
	}
	if len(done) == 0 {
		return nil, false, nil
	}
	chosen := done[len(done)-1]
	if i := slices.IndexFunc(done, func(a labelStudioAnnotation) bool { return a.GroundTruth }); i >= 0 {
		chosen = done[i]
	}
	e.add("annotations passed over for the ground truth of their text, or else its last", len(done)-1)
	for _, result := range chosen.Result {
		if result.Type != "labels" {
			e.add("results that are not labelled spans, such as relations and choices, which are not read", 1)
			continue
		}
		var span labelStudioSpan
		if err := json.Unmarshal(result.Value, &span); err != nil {
			return nil, false, err
		}
		spans = append(spans, span)
	}
	return spans, true, nil
}

// readMinimal reads an entry of JSON-MIN, which is one annotation of a text.
func (t *labelStudioTask) readMinimal(object []byte) (spans []labelStudioSpan, annotated bool, err error) {
	if err := json.Unmarshal(object, &t.Data); err != nil {
		return nil, false, err
	}
	annotated = isNumber(string(t.Data["annotation_id"]))
	for _, key := range []string{"id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time"} {
		delete(t.Data, key)
	}
	for _, key := range slices.Sorted(maps.Keys(t.Data)) {
		var list []labelStudioSpan
		if json.Unmarshal(t.Data[key], &list) == nil {
			spans = append(spans, list...)
		}
	}
	return spans, annotated || spans != nil, nil
}

// text returns the string under "text", or else the only string in the data.
func (t *labelStudioTask) text() (text string, err error) {
	found := t.Data["text"]
	if found == nil {
		texts := slices.DeleteFunc(slices.Collect(maps.Values(t.Data)), func(value json.RawMessage) bool { return !strings.HasPrefix(string(value), `"`) })
		if len(texts) != 1 {
			return "", errors.New(`its data has no "text", nor just one string that could be the text`)
		}
		found = texts[0]
	}
	err = json.Unmarshal(found, &text)
	return text, err
}

// labelStudioLine uses the names of Label Studio's template for named entities: "label" and "text".
func labelStudioLine(p *passage, predicted bool) (string, error) {
	annotation := labelStudioAnnotation{Result: []labelStudioResult{}}
	for _, span := range p.spans {
		value, err := jsonLine(labelStudioSpan{Start: span.Start, End: span.End, Text: p.at(span), Labels: []string{span.Label}})
		if err != nil {
			return "", err
		}
		annotation.Result = append(annotation.Result, labelStudioResult{From: "label", To: "text", Type: "labels", Value: []byte(value)})
	}
	text, err := jsonLine(string(p.text))
	if err != nil {
		return "", err
	}
	task := labelStudioTask{Data: map[string]json.RawMessage{"text": []byte(text)}}
	if isNumber(p.name) {
		task.ID = jsonID(p.name)
	}
	if predicted {
		task.Predictions = []labelStudioAnnotation{annotation}
	} else {
		task.Annotations = []labelStudioAnnotation{annotation}
	}
	return jsonLine(task)
}
