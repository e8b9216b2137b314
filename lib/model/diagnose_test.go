package model

import (
	"math"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/result"
)

// scripted gives fixed heads, with fixed probabilities.
type scripted struct {
	Model
	answers []result.Parse
}

func (scripted) Record() *result.Run { return &result.Run{Task: corpus.Dependency} }

func (s scripted) Explain([]corpus.Sentence, int) (all []result.Analysis, err error) {
	for _, answer := range s.answers {
		all = append(all, result.Analysis{Parse: answer})
	}
	return all, nil
}

func (s scripted) Score(gold []corpus.Sentence) (metric.Tally, error) {
	var predicted []corpus.Sentence
	for i, answer := range s.answers {
		predicted = append(predicted, corpus.Sentence{Words: gold[i].Words, Heads: answer.Heads})
	}
	return metric.Compare(corpus.Dependency, gold, predicted)
}

func TestDiagnoseCountsWholeSentencesCyclesAndOverconfidence(t *testing.T) {
	gold := corpus.Sentence{Words: []string{"owls", "hunt"}, Heads: []int{2, 0}}
	got, err := Diagnose(scripted{answers: []result.Parse{
		{Heads: []int{2, 0}, ArcProbabilities: []float64{1, 1}},
		{Heads: []int{2, 1}, ArcProbabilities: []float64{0.75, 0.75}}, // 1.5 expected right, and 1 is
	}}, []corpus.Sentence{gold, gold})
	if err != nil || got.Whole != 50 || got.Illegal != 50 || math.Abs(got.CalibrationError-12.5) > 1e-9 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestATagSequenceIsJudgedByItsScheme(t *testing.T) {
	j := judge{task: corpus.NER, scheme: corpus.IOBES}
	if j.spans(result.Tagging{Tags: []string{"O", "B-PER"}}, nil) || !j.spans(result.Tagging{Tags: []string{"O", "S-PER"}}, nil) {
		t.Error("a span left open must be illegal, and a closed one legal")
	}
}
