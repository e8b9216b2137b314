package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/encoder"
	"github.com/trellis/trellis/lib/head"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/spans"
	"github.com/trellis/trellis/lib/task"
)

// Nested finds entities that may lie inside one another. A file gives them in two columns, read as ner and chunk.
type Nested struct{ task.Whole }

func init() {
	model.Register("nested", Nested{})
	model.RegisterPreset(model.Preset{Family: "mine", Summary: "a CRF over nested entities", At: NestedNER})
}

// NestedNER is a preset. What it leaves out takes the registered part's values.
func NestedNER(p model.Profile) model.Recipe {
	return model.Recipe{
		Preset:  "nested-ner",
		Profile: p,
		Encoder: encoder.BiLSTM{Below: encoder.Plain(), Hidden: model.Pick(p, 50, 100, 400)},
		Head:    head.Structured{Structure: Nested{}},
	}
}

func (Nested) Layer() corpus.Task { return corpus.NER }

// Space is every set of labelled spans of which no two cross or coincide.
func (Nested) Space(words, labels int) structure.Space {
	return spans.Bracketings{Length: words, Labels: labels}
}

// Gold joins the two columns. Where both have a span over the same words, the first has it.
func (Nested) Gold(e task.Example) []corpus.Span {
	all := slices.Concat(e.Entities, e.Chunks)
	slices.SortStableFunc(all, task.Preorder)
	return slices.CompactFunc(all, func(a, b corpus.Span) bool { return task.Preorder(a, b) == 0 })
}

func (Nested) Fill(s *corpus.Sentence, a result.Analysis) {
	s.Chunks = nil
	s.Entities = []corpus.Span{}
	for _, span := range a.Spans {
		s.Entities = append(s.Entities, span.Span)
	}
}

// Compare is F1 over the spans of both levels.
func (n Nested) Compare(gold, predicted []corpus.Sentence) (metric.Tally, error) {
	joined := slices.Clone(gold)
	for i := range joined {
		joined[i].Entities = append([]corpus.Span{}, n.Gold(task.Example{Sentence: &gold[i]})...)
	}
	return metric.Compare(corpus.NER, joined, predicted)
}

// Write gives each entity a line, since a column of tags cannot hold them all.
func (Nested) Write(w io.Writer, s corpus.Sentence) error {
	var text strings.Builder
	for _, span := range s.Entities {
		fmt.Fprintln(&text, span.Start, span.End, span.Label, s.Words[span.Start:span.End])
	}
	_, err := fmt.Fprintln(w, text.String())
	return err
}
