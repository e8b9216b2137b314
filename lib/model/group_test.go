package model_test

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/internal/modeltest"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/conparser"
	"github.com/trellis/trellis/lib/model/depparser"
	"github.com/trellis/trellis/lib/model/tagger"
	"github.com/trellis/trellis/lib/train"
)

// changes takes one step, and gives the most that any weight of each array has moved.
func changes(m modeltest.Trial) map[string]float64 {
	before := must(m.State()).Arrays
	must(m.Step(m.Recipe.Rate))
	moved := map[string]float64{}
	for i, after := range must(m.State()).Arrays {
		moved[after.Name] = 0
		for j, value := range after.Values {
			moved[after.Name] = max(moved[after.Name], math.Abs(float64(value-before[i].Values[j])))
		}
	}
	return moved
}

func window(settings string) model.Recipe {
	return modeltest.Tiny(tagger.Window(model.Quick), "rate=0.01 "+settings)
}

// Adam's first step moves each weight that has a gradient by the rate.
func TestEachGroupLearnsAtItsOwnRate(t *testing.T) {
	for settings, want := range map[string]map[string]float64{
		"words.rate=0.1 head.rate=0.001":       {"word": 0.1, "caps": 0.01, "layer1.w": 0.01, "emissions.w": 0.001},
		"encoder.freeze=true words.rate=0.1":   {"word": 0.1, "caps": 0, "layer1.w": 0, "emissions.w": 0.01},
		"encoder.freeze=true head.freeze=true": {"word": 0, "layer1.w": 0, "emissions.w": 0},
		"window.rate=0.02 inputs.freeze=true":  {"word": 0, "caps": 0, "layer1.w": 0.02},
	} {
		m := modeltest.Start(t, window(settings), modeltest.Names())
		moved := changes(m)
		for name, rate := range want {
			if got, found := moved[name]; !found || math.Abs(got-rate) > 0.02*rate {
				t.Errorf("%s: %s moves by %v, want %v", settings, name, got, rate)
			}
			checkpoint := slices.Concat(must(m.Learner.Weights()), must(m.Learner.Moments()))
			if saved := slices.ContainsFunc(checkpoint, func(a train.Array) bool { return strings.HasPrefix(a.Name, name) }); saved != (rate > 0) {
				t.Errorf("%s: that %s is in a checkpoint is %v", settings, name, saved)
			}
		}
	}
}

func TestAGroupsDecayReplacesTheRecipes(t *testing.T) {
	after := func(settings string) map[string]float64 {
		m := modeltest.Start(t, window(settings), modeltest.Names())
		m.Edit(func(array train.Array) {
			for i := range array.Values {
				array.Values[i] = 10 // HardTanh is flat there, so the encoder has no gradient.
			}
		})
		return changes(m)
	}
	moved := after("decay=1 encoder.decay=2 words.decay=0 features.rate=0.1")
	for name, want := range map[string]float64{"layer1.w": 10 * 0.01 * 2, "word": 0, "caps": 10 * 0.1 * 2} {
		if math.Abs(moved[name]-want) > 1e-4 {
			t.Errorf("%s shrinks by %v, want %v", name, moved[name], want)
		}
	}
}

func TestEveryKindOfLearningStopsWhenEverythingIsFrozen(t *testing.T) {
	for _, test := range []struct {
		recipe model.Recipe
		layer  corpus.Task
	}{
		{modeltest.Tiny(tagger.SemiCRF(model.Quick), "encoder=window templates=words encoder.freeze=true"), corpus.NER},
		{modeltest.Tiny(depparser.LinearBeam(model.Quick), "pretrain=0"), corpus.Dependency},
		{modeltest.Tiny(conparser.Durrett2015(model.Quick), "top=4 encoder.freeze=true"), corpus.Constituency},
	} {
		for name, moved := range changes(modeltest.Start(t, test.recipe.Using("head.freeze=true"), modeltest.Toy(t, test.layer, 8))) {
			if moved != 0 {
				t.Errorf("%s: %s moves by %v", test.recipe.Preset, name, moved)
			}
		}
	}
}

func TestTrainingWithGroupsResumesExactly(t *testing.T) {
	recipe := window("words.freeze=true head.rate=0.1 encoder.decay=0.5")
	whole := modeltest.Start(t, recipe, modeltest.Names())
	resumed := modeltest.Start(t, recipe, modeltest.Names())
	must(whole.Step(0.01))
	must(0, resumed.Learner.Restore(must(whole.Learner.Weights()), must(whole.Learner.Moments())))
	must(whole.Step(0.01))
	must(resumed.Step(0.01))
	if !reflect.DeepEqual(must(whole.State()), must(resumed.State())) {
		t.Error("the weights differ")
	}
}
