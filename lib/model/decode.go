package model

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/task"
)

// prepared is some sentences, ready to be decoded.
type prepared struct {
	given     []corpus.Sentence
	annotated []corpus.Sentence
	examples  []nn.Example
	ends      []int // for each sentence, the index after that of its last example
}

// Check refuses a sentence that the model cannot take, without running the model.
func (m *Model) Check(s corpus.Sentence) error {
	for _, layer := range m.required {
		if layer != corpus.POS && len(s.Words) > 0 && !s.Has(layer) {
			return fmt.Errorf("the model reads %s tags, and the input has none: predict them first", layer)
		}
	}
	return m.checkLength(s)
}

func (m *Model) checkLength(s corpus.Sentence) error {
	if m.longest > 0 && len(s.Words) > m.longest {
		return fmt.Errorf("it has %d words, and this model takes at most %d: %s", len(s.Words), m.longest, m.advice)
	}
	return nil
}

func (m *Model) prepare(sentences []corpus.Sentence) (prepared, error) {
	p := prepared{given: sentences, annotated: slices.Clone(sentences)}
	errs := make([]error, len(sentences))
	_ = structure.Batch(len(sentences), func(i int) error { // Its error would not say which sentence came first.
		if err := m.annotate(&p.annotated[i]); err != nil {
			errs[i] = fmt.Errorf("%s: %w", task.Locate(sentences[i], i), err)
		}
		return nil
	})
	for i := range p.annotated {
		p.examples = append(p.examples, m.task.Examples(&p.annotated[i])...)
		p.ends = append(p.ends, len(p.examples))
	}
	for i := range p.examples {
		p.examples[i].Keep = m.keep
	}
	return p, cmp.Or(errs...)
}

func (m *Model) annotate(s *corpus.Sentence) error {
	if err := m.Check(*s); err != nil {
		return err
	}
	for _, a := range m.annotators {
		if err := a.Annotate(s); err != nil {
			return err
		}
	}
	return nil
}

// decode gives each sentence's analysis. k is as for Output.Decode.
func (m *Model) decode(p prepared, k int) ([]result.Analysis, error) {
	answers := make([]result.Analysis, len(p.examples))
	for i := range answers { // An empty sentence is in no batch. It has one structure, the empty one.
		answers[i].Words = []string{}
		answers[i].Probability = 1
	}
	err := nn.InBatches(p.examples, func(b *nn.Batch) error {
		decoded, err := m.output.Decode(b, k)
		if err != nil {
			return err
		}
		for i, place := range b.Places {
			answers[place.Example] = decoded[i]
			answers[place.Example].Words = p.examples[place.Example].Words
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	analyses := make([]result.Analysis, len(p.annotated))
	start := 0
	for i, end := range p.ends {
		analyses[i] = m.task.Join(p.annotated[i], answers[start:end])
		start = end
	}
	return analyses, nil
}

func (m *Model) predict(p prepared) ([]corpus.Sentence, error) {
	analyses, err := m.decode(p, 0)
	if err != nil {
		return nil, err
	}
	predicted := slices.Clone(p.annotated)
	for i, given := range p.given {
		predicted[i].POS = keepGiven(predicted[i].POS, given.POS)
		predicted[i].XPOS = keepGiven(predicted[i].XPOS, given.XPOS)
		m.task.Fill(&predicted[i], analyses[i])
	}
	return predicted, nil
}

// keepGiven is the tags that a sentence came with, and the guessed ones only where it had none.
func keepGiven(guessed, given []string) []string {
	if len(guessed) != len(given) {
		return guessed
	}
	tags := slices.Clone(given)
	for i, tag := range tags {
		if tag == corpus.Unannotated {
			tags[i] = guessed[i]
		}
	}
	return tags
}

func (m *Model) score(gold []corpus.Sentence, p prepared) (metric.Tally, error) {
	if own, ok := m.output.(SelfScorer); ok {
		return own.Score(gold)
	}
	predicted, err := m.predict(p)
	if err != nil {
		return metric.Tally{}, err
	}
	return m.task.Compare(gold, predicted)
}
