package predict

import (
	"fmt"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/task"
)

// Options say how documents are read and annotated.
type Options struct {
	Format    corpus.Format // where sentences end, as in [corpus.SplitDocument]
	Encoding  string        // of the files that [WriteDocuments] reads; "" is UTF-8
	Marginals bool          // give each word the probability of every tag, or of every head
}

// Annotate finds a model's structures in running text, with their places.
func Annotate(m *model.Model, text string, options Options) (Document, error) {
	draft, err := NewDraft(m, Document{Text: text}, options)
	if err != nil {
		return Document{}, err
	}
	analyses, err := m.Explain(draft.Sentences, 1)
	if err != nil {
		return Document{}, err
	}
	return draft.Finish(analyses), nil
}

// A Draft is a document that is cut into sentences, so that those of many documents can go through the model together.
type Draft struct {
	Sentences []corpus.Sentence

	document  Document
	places    [][]corpus.Place // [sentence][word]
	task      corpus.Task
	marginals bool
}

// NewDraft splits a document as the model's corpus was split. It refuses one with a sentence that the model cannot take.
func NewDraft(m *model.Model, d Document, options Options) (Draft, error) {
	if m.Run.Task == task.Ranking {
		return Draft{}, task.ErrNoAnnotation
	}
	placed, err := corpus.SplitDocument(d.Text, corpus.Options{Task: m.Run.Task, Format: options.Format, Tokeniser: m.Run.Tokeniser})
	if err != nil {
		return Draft{}, err
	}
	draft := Draft{document: d, task: m.Run.Task, marginals: options.Marginals}
	for _, p := range placed {
		if err := m.Check(p.Sentence); err != nil {
			return Draft{}, fmt.Errorf("the sentence at offset %d: %w", p.Places[0].Start, err)
		}
		draft.Sentences = append(draft.Sentences, p.Sentence)
		draft.places = append(draft.places, p.Places)
	}
	return draft, nil
}

// Finish gives the annotated document, from the model's analysis of each of the draft's Sentences.
func (d Draft) Finish(analyses []result.Analysis) Document {
	document := d.document
	spansSuffice := d.task == corpus.Chunk || d.task == corpus.NER
	document.Spans = nil
	document.Sentences = nil
	if spansSuffice || d.task == corpus.Constituency {
		document.Spans = []Span{}
	}
	if !spansSuffice || d.marginals {
		document.Sentences = []Sentence{}
	}
	text := []rune(document.Text)
	for i, a := range analyses {
		in := layout{text: text, places: d.places[i]}
		if document.Spans != nil {
			document.Spans = append(document.Spans, in.spans(a.Spans)...)
		}
		if document.Sentences != nil {
			document.Sentences = append(document.Sentences, d.sentence(in, a))
		}
	}
	return document
}

func (d Draft) sentence(in layout, a result.Analysis) Sentence {
	s := Sentence{Start: in.places[0].Start, End: in.places[len(in.places)-1].End, Probability: a.Probability, Tree: a.Brackets}
	if d.task == corpus.Segment {
		for _, span := range in.spans(a.Spans) {
			s.Words = append(s.Words, Word{Place: span.Place, Probability: span.Probability})
		}
		return s
	}
	for i, place := range in.places {
		s.Words = append(s.Words, d.word(place, a, i))
	}
	if d.task == corpus.SRL {
		s.Frames = []Frame{}
	}
	for _, frame := range a.Frames {
		s.Frames = append(s.Frames, Frame{Predicate: in.places[frame.Predicate], Arguments: in.spans(frame.Spans)})
	}
	return s
}

func (d Draft) word(place corpus.Place, a result.Analysis, i int) Word {
	w := Word{Place: place, Tag: at(a.Tags, i), Probability: at(a.TagProbabilities, i)}
	if w.Tag == "" {
		w.Tag = at(a.POS, i)
	}
	if i < len(a.Heads) {
		w.Head = &a.Heads[i]
		w.Relation = at(a.Relations, i)
		w.Probability = at(a.ArcProbabilities, i)
	}
	if !d.marginals {
		return w
	}
	w.HeadMarginals = at(a.HeadMarginals, i)
	if row := at(a.Marginals, i); row != nil {
		w.Marginals = map[string]float64{}
		for tag, p := range row {
			w.Marginals[a.TagSet[tag]] = p
		}
	}
	return w
}

// at is values[i], or zero for a layer that the model does not give.
func at[T any](values []T, i int) (value T) {
	if i < len(values) {
		return values[i]
	}
	return value
}

// A layout is where one sentence's words lie in their document.
type layout struct {
	text   []rune
	places []corpus.Place
}

// spans turns spans of words into spans of the document.
func (in layout) spans(ofWords []result.ProbableSpan) []Span {
	spans := []Span{}
	for _, span := range ofWords {
		place := corpus.Place{Start: in.places[span.Start].Start, End: in.places[span.End-1].End}
		place.Text = string(in.text[place.Start:place.End])
		spans = append(spans, Span{Place: place, Label: span.Label, Probability: span.Probability, Link: span.Link})
	}
	return spans
}
