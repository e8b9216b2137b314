package depparser

import (
	"io"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/train"
	"github.com/trellis/trellis/lib/transition"
	"github.com/trellis/trellis/lib/xla"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// tiny is a preset at sizes that train in a second or two.
func tiny(t *testing.T, preset func(model.Profile) Config, settings string) Config {
	t.Helper()
	c := preset(model.Quick)
	for setting := range strings.FieldsSeq("steps=150 batch=192 hidden=32 top=32 label-size=12 embedding=16 tag-embedding=16 rate=0.02 dropout=0.05 input-dropout=0.05 " + settings) {
		key, value, _ := strings.Cut(setting, "=")
		must(0, model.Set(&c, result.Setting{Key: key, Value: value}))
	}
	return c
}

func toy(t *testing.T) *corpus.Corpus {
	t.Helper()
	c := must(data.Load(t.Context(), "toy", corpus.Dependency, nil))
	c.Train, c.Dev, c.Test = c.Train[:800], c.Dev[:50], c.Test[:100]
	return c
}

func fit(t *testing.T, c Config, data *corpus.Corpus) *Model {
	t.Helper()
	m, learner, err := c.Start(t.Context(), data, io.Discard)
	must(0, err)
	must(train.Loop{Schedule: c.Schedule, Seed: c.Seed}.Fit(t.Context(), learner))
	return m
}

func TestEveryParserLearnsToyAndPredictsAlike(t *testing.T) {
	must(xla.Open())
	t.Setenv("TRELLIS_HOME", t.TempDir()) // for the ensemble's votes
	for _, trial := range []struct {
		preset   func(model.Profile) Config
		settings string
	}{
		{LocalArc, "decoder=eisner tags=none"},
		{FFNNArc, ""},
		{Kiperwasser2016, "system=arc-hybrid"},
		{Biaffine, "loss=sll tags=gold"},
		{Biaffine, "loss=hinge dropout=0.33"}, // With this much dropout, it needs its local start.
		{Biaffine, "loss=sll decoder=eisner order=2 encoder=window"},
		{Cheng2016, "encoder=window top=16"},
		{Hashimoto2017, "characters=none hidden=16"},
		{Kuncoro2016, "members=1 member-steps=60 encoder=window"},
		{Chen2014, "slots=chapter rate=0.005"},
		{BiLSTMTransition, "beam=2"},
		{StackLSTM, ""},
		{Ballesteros2016, ""},
		{LinearBeam, "beam=4"},
		{Andor2016, "beam=4 rate=0.01"},
	} {
		c := tiny(t, trial.preset, trial.settings)
		t.Run(c.Preset, func(t *testing.T) {
			toy := toy(t)
			trained := fit(t, c, toy)
			scores := must(trained.Score(toy.Test)).Scores()
			if t.Log(scores); scores.LAS < 80 { // Untrained, it is under 20.
				t.Errorf("it scores %v on toy", scores)
			}
			sentences := slices.Concat(toy.Test[:20], []corpus.Sentence{{}, {Words: []string{"Hi"}}, {Words: strings.Fields("The old man the boats .")}})
			batched, reloaded := must(trained.Predict(sentences)), must(Config{}.Reopen(trained.Run, must(trained.State())))
			if again := must(reloaded.Predict(sentences)); len(batched) != len(sentences) || !reflect.DeepEqual(batched, again) {
				t.Error("the reloaded model predicts otherwise")
			}
			analyses := must(reloaded.Explain(sentences[16:], 3))
			for i := 16; i < len(sentences); i++ {
				if alone := must(reloaded.Predict(sentences[i : i+1])); !reflect.DeepEqual(alone[0], batched[i]) {
					t.Errorf("alone %+v, in a batch %+v", alone[0], batched[i])
				}
				checkAnalysis(t, analyses[i-16], batched[i])
			}
		})
	}
}

func checkAnalysis(t *testing.T, a result.Analysis, predicted corpus.Sentence) {
	t.Helper()
	if !slices.Equal(a.Heads, predicted.Heads) || !slices.Equal(a.Relations, predicted.Relations) || len(a.Heads) != len(predicted.Words) {
		t.Fatalf("explained as %+v, predicted as %+v", a.Parse, predicted)
	}
	total, last := 0.0, 1.0
	for _, tree := range a.Trees {
		if _, _, err := transition.Lift(tree.Heads); err != nil || tree.Probability > last || (tree.Relations[0] == "root") != (tree.Heads[0] == 0) {
			t.Errorf("the alternative %+v is out of order or no tree: %v", tree, err)
		}
		total, last = total+tree.Probability, tree.Probability
	}
	if len(a.Heads) > 3 && (len(a.Trees) != 3 || !(total > 0 && total < 1+1e-6)) {
		t.Errorf("the alternatives are %+v", a.Trees)
	}
	for word, row := range a.HeadMarginals {
		sum := 0.0
		for _, p := range row {
			sum += p
		}
		if !(math.Abs(sum-1) < 1e-6) || a.ArcProbabilities[word] < a.Probability-1e-6 {
			t.Errorf("word %d has marginals that sum to %v, or are under the whole tree's", word, sum)
		}
	}
}
