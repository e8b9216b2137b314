package conparser_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/internal/modeltest"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/conparser"
)

// tiny reads the trees' own tags, and prunes nothing.
func tiny(preset func(model.Profile) model.Recipe, settings string) model.Recipe {
	return modeltest.Tiny(modeltest.Sized(preset(model.Quick), "top=4 tags=gold prune=0", ""), settings)
}

func toyTrees(t *testing.T, sentences int) *corpus.Corpus {
	c := modeltest.Toy(t, corpus.Constituency, sentences)
	c.Dev = c.Train
	return c
}

func TestOneWordTreesChainsAndStrangeTagsTrainAndParse(t *testing.T) {
	treebank := modeltest.Trees(t, modeltest.AwkwardTrees)
	for _, recipe := range []model.Recipe{tiny(conparser.PCFG, ""), tiny(conparser.Hall2014, "epochs=5 common=1 batch=768")} {
		m := modeltest.Start(t, recipe, treebank).Fit(t)
		for i, s := range must(m.Predict(treebank.Train)) {
			if gold := treebank.Train[i].Tree; s.Tree.String() != gold.String() && (i > 2 || recipe.Preset != "pcfg") {
				t.Errorf("%s parses %v as %v", recipe.Preset, gold, s.Tree)
			}
		}
		if !strings.HasSuffix(m.Run.Notes[1], "oracle F1 of 100.00.") || len(m.Notes()) > 0 {
			t.Errorf("%s has the notes %q and %q", recipe.Preset, m.Run.Notes, m.Notes())
		}
		strange := modeltest.Trees(t, "(TOP (X (XX a) (DT the) (NN owl) (DT the)))").Train
		if got := must(m.Predict(strange))[0].Tree.String(); got != "(TOP (XX a) (NP (DT the) (NN owl)) (DT the))" || len(m.Notes()) != 1 {
			t.Errorf("%s gives %s, with the notes %q", recipe.Preset, got, m.Notes())
		}
	}
}

func TestPruningLowersTheOracle(t *testing.T) {
	treebank := toyTrees(t, 200)
	all := modeltest.Start(t, tiny(conparser.PCFG, ""), treebank).Run.Notes[1]
	few := modeltest.Start(t, tiny(conparser.PCFG, "prune=0.1"), treebank).Run.Notes[1]
	if !strings.HasSuffix(all, " 100.00.") || !strings.Contains(few, "oracle F1 of 9") {
		t.Errorf("got %q and %q", all, few)
	}
}

func TestSparseTrainingResumesExactly(t *testing.T) {
	whole := modeltest.Start(t, tiny(conparser.Hall2014, "batch=96"), toyTrees(t, 40))
	resumed := modeltest.Start(t, whole.Recipe, toyTrees(t, 40))
	must(whole.Step(0.01))
	must(0, resumed.Learner.Restore(must(whole.Learner.Weights()), must(whole.Learner.Moments())))
	must(whole.Step(0.01))
	must(resumed.Step(0.01))
	if !reflect.DeepEqual(must(whole.State()), must(resumed.State())) {
		t.Error("the weights differ")
	}
}

func TestWhatCannotWorkIsRefused(t *testing.T) {
	treebank := modeltest.Trees(t, modeltest.AwkwardTrees)
	for settings, want := range map[string]string{
		"sparse=false dense=false":             "nothing scores the rules",
		"loss=wll":                             "or the head spans",
		"tags=none":                            "predicted, gold",
		"output=spans sparse=true":             `no setting "sparse"`,
		"output=pcfg loss=sll":                 `no setting "loss"`,
		"reranker=rnng":                        `no setting "reranker"`,
		"output=spans reranker=vectors":        "the choices are none, rnng",
		"output=spans reranker=rnng tags=none": "generates tags",
		"features=pos":                         "the setting tags",
	} {
		modeltest.Refused(t, conparser.Durrett2015(model.Quick).Using(strings.Fields(settings)...), treebank, want)
	}
	pcfg := conparser.PCFG(model.Quick)
	sentences := treebank.Train
	modeltest.Refused(t, pcfg, modeltest.Names(), "no annotation for the task constituency")
	modeltest.Refused(t, pcfg, &corpus.Corpus{Task: corpus.Constituency, Train: sentences[:1]}, "no phrase")
	treeless := slices.Concat(sentences[:2], []corpus.Sentence{{Words: []string{"Hi"}}})
	modeltest.Refused(t, pcfg, &corpus.Corpus{Task: corpus.Constituency, Train: treeless}, "sentence 3 has no")
}
