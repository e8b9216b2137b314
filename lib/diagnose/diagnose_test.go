package diagnose

import (
	"math"
	"slices"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/internal/modeltest"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/task"
)

// scripted is a head that gives fixed heads, with fixed probabilities.
type scripted []result.Parse

func (scripted) Learn(model.Step) (float64, error) { return 0, nil }

func (s scripted) Decode(b *nn.Batch, _ int) (all []result.Analysis, err error) {
	for _, place := range b.Places {
		all = append(all, result.Analysis{Parse: s[place.Example]})
	}
	return all, nil
}

func TestMeasureCountsWholeSentencesCyclesAndOverconfidence(t *testing.T) {
	gold := slices.Repeat([]corpus.Sentence{modeltest.Parsed("owls hunt", 2, 0)}, 2)
	relations := gold[0].Relations
	m := modeltest.Build(t, model.Recipe{}, &corpus.Corpus{Task: corpus.Dependency, Train: gold}, func(b *model.Builder, _ model.Encoder) model.Output {
		b.Learn(task.Dependencies{}, gold)
		return scripted{
			{Heads: []int{2, 0}, Relations: relations, ArcProbabilities: []float64{1, 1}},
			{Heads: []int{2, 1}, Relations: relations, ArcProbabilities: []float64{0.75, 0.75}}, // 1.5 expected right, and 1 is
		}
	})
	got, err := Measure(m.Model, gold)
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
