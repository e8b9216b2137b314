// Package diagnose looks into a model's mistakes on annotated sentences.
package diagnose

import (
	"math"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/task"
	"github.com/trellis/trellis/lib/transition"
)

// Measure finds what a task's main score hides, on annotated sentences.
func Measure(m *model.Model, gold []corpus.Sentence) (d result.Diagnosis, err error) {
	tally, err := m.Score(gold)
	if err != nil {
		return d, err
	}
	analyses, err := m.Explain(gold, 1)
	if err != nil {
		return d, err
	}
	tagging, _ := m.Task().(task.Tagging)
	j := judge{task: m.Run.Task, scheme: tagging.Scheme}
	for i, counts := range tally.Sentences {
		if counts.Correct == max(counts.Gold, counts.Predicted) {
			d.Whole += 100 / float64(len(gold))
		}
		if !j.sentence(analyses[i], gold[i]) {
			d.Illegal += 100 / float64(len(gold))
		}
	}
	for _, gap := range j.gaps {
		d.CalibrationError += 100 * math.Abs(gap) / float64(max(j.parts, 1))
	}
	return d, err
}

// A judge sorts predicted parts into ten bins by their probability.
type judge struct {
	task   corpus.Task
	scheme corpus.Scheme
	gaps   [10]float64 // how many parts each bin was expected to have right, less how many it has
	parts  int
}

// part takes in one predicted tag, arc or span.
func (j *judge) part(probability float64, right bool) {
	if probability == 0 { // The model has none.
		return
	}
	bin := &j.gaps[min(int(10*probability), 9)]
	*bin += probability
	if right {
		*bin--
	}
	j.parts++
}

// sentence takes in an answer's parts, and reports whether they make a legal structure.
func (j *judge) sentence(a result.Analysis, gold corpus.Sentence) (legal bool) {
	switch j.task {
	case corpus.POS:
		for i, p := range a.TagProbabilities {
			j.part(p, a.Tags[i] == gold.POS[i])
		}
		return true
	case corpus.Dependency:
		for i, p := range a.ArcProbabilities {
			j.part(p, a.Heads[i] == gold.Heads[i])
		}
		_, _, err := transition.Lift(a.Heads)
		return err == nil
	case corpus.Constituency:
		phrases, _ := appendPhrases(nil, gold.Tree, 0)
		return j.spans(a.Tagging, phrases)
	case corpus.SRL:
		legal = true
		for i, frame := range a.Frames {
			frame.Spans = slices.DeleteFunc(frame.Spans, func(s result.ProbableSpan) bool { return s.Start == frame.Predicate }) // It is given.
			legal = j.spans(frame.Tagging, gold.Frames[i].Arguments) && legal
		}
		return legal
	}
	return j.spans(a.Tagging, gold.Spans(j.task))
}

func (j *judge) spans(t result.Tagging, gold []corpus.Span) (legal bool) {
	for _, span := range t.Spans {
		j.part(span.Probability, slices.Contains(gold, span.Span))
	}
	bounded := slices.Concat([]string{""}, t.Tags, []string{""})
	for i := 0; len(t.Tags) > 0 && i <= len(t.Tags); i++ {
		if !j.scheme.Allows(bounded[i], bounded[i+1]) {
			return false
		}
	}
	return true
}

// appendPhrases adds the phrases of a tree that starts at that word, and gives the word after it.
func appendPhrases(phrases []corpus.Span, t *corpus.Tree, start int) (_ []corpus.Span, end int) {
	if t == nil || len(t.Children) == 0 {
		return phrases, start + 1
	}
	end = start
	for _, child := range t.Children {
		phrases, end = appendPhrases(phrases, child, end)
	}
	return append(phrases, corpus.Span{Start: start, End: end, Label: t.Label}), end
}
