package model_test

import (
	"encoding/json"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/encoder"
	"github.com/trellis/trellis/lib/head"
	"github.com/trellis/trellis/lib/internal/modeltest"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/conparser"
	"github.com/trellis/trellis/lib/model/depparser"
	"github.com/trellis/trellis/lib/model/tagger"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/store"
)

func TestATreeWithAJoinAndGroupsSurvivesBeingSaved(t *testing.T) {
	words := encoder.Words{Size: 4}
	join := encoder.Join{encoder.Window{Below: words, Radius: 1, Hidden: 3}, encoder.Window{Below: words, Radius: 1, Hidden: 3}, encoder.CharacterCNN{Size: 5}}
	recipe := model.Recipe{Seed: 3, Encoder: join, Head: head.Chain{}}
	recipe = recipe.Using("encoder.2.hidden=6", "encoder.2.freeze=true", "encoder.1.words.rate=0.1", "head.decay=0", "dropout=0.3333333333333333")
	m := modeltest.Start(t, recipe, modeltest.Names())
	var run result.Run
	must(0, json.Unmarshal(must(json.Marshal(m.Run)), &run))
	again := must(model.RecipeOf(run))
	if got, want := must(again.Identity()), must(recipe.Identity()); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := must(again.Reopen(run, must(m.State()))).Analyse("Mira left York"); !reflect.DeepEqual(got, m.Analyse("Mira left York")) {
		t.Errorf("reopened, it gives %+v", got)
	}
	tree := m.Tree()
	if joined := tree.Parts[0]; joined.Size != 3+6+5 || len(joined.Parts) != 3 || joined.Parts[1].Size != 6 || weightsOf(tree) != m.Run.Parameters {
		t.Errorf("with %d weights, the tree is %v", m.Run.Parameters, tree)
	}
	if moved := changes(m); moved["word#2"] != 0 || !(moved["word"] > 0) {
		t.Errorf("the two tables of words move by %v and %v", moved["word"], moved["word#2"])
	}
	run.Recipe.Parts[0].Parts[2].Name = "unheard-of"
	if _, err := model.RecipeOf(run); err == nil || !strings.Contains(err.Error(), `its encoder.3 is the part "unheard-of"`) {
		t.Errorf("got %v", err)
	}
}

func weightsOf(part result.Part) int {
	total := part.Weights
	for _, below := range part.Parts {
		total += weightsOf(below)
	}
	return total
}

func TestAModelThatReadsGivenTagsHasBothScores(t *testing.T) {
	// Only the tag tells an entity, so guessing it from the word must fail.
	sentence := func(tag string, entities ...corpus.Span) corpus.Sentence {
		return corpus.Sentence{Words: []string{"may"}, POS: []string{tag}, Entities: append([]corpus.Span{}, entities...)}
	}
	sentences := []corpus.Sentence{sentence("MD"), sentence("MD"), sentence("NNP", corpus.Span{End: 1, Label: "PER"})}
	c := &corpus.Corpus{Task: corpus.NER, Train: sentences, Dev: sentences, Test: sentences}
	recipe := modeltest.Tiny(tagger.LinearCRF(model.Quick), "loss=wll epochs=20 rate=0.2")
	run := must(store.TrainInto(t.Context(), t.TempDir(), store.Refuse, recipe, c, io.Discard)).Run
	if run.Test.F1 != 100 || run.Untagged.Test.F1 != 0 || run.Untagged.Test == (metric.Scores{}) || run.Untagged.Dev != run.Untagged.Test {
		t.Errorf("it scores %v with the tags, and %v without", run.Test, run.Untagged)
	}
	treebank := modeltest.Toy(t, corpus.Dependency, 8)
	for settings, want := range map[string]bool{"tags=gold": true, "tags=predicted": false, "tags=none": false} {
		if got := modeltest.Start(t, modeltest.Tiny(depparser.LocalArc(model.Quick), settings), treebank).TrustsTags(); got != want {
			t.Errorf("with %s, TrustsTags is %v", settings, got)
		}
	}
}

func TestASavedModelSplitsTextAsItsCorpusDid(t *testing.T) {
	for _, text := range []string{"a well-known owl .", "a well - known owl ."} {
		words := strings.Fields(text)
		training := slices.Repeat([]corpus.Sentence{{Words: words, POS: slices.Repeat([]string{"X"}, len(words))}}, 30)
		dir := t.TempDir()
		recipe := tagger.LinearCRF(model.Quick).Using("loss=wll", "epochs=1")
		must(store.TrainInto(t.Context(), dir, store.Refuse, recipe, &corpus.Corpus{Task: corpus.POS, Train: training, Dev: training}, io.Discard))
		if got := must(store.Open(dir)).Tokenise("a well-known owl."); !slices.Equal(got, words) {
			t.Errorf("got %q, want %q", got, words)
		}
	}
}

func TestConcurrentPredictionsEqualSerialOnes(t *testing.T) {
	for _, test := range []struct {
		recipe model.Recipe
		layer  corpus.Task
	}{
		{modeltest.Tiny(tagger.Huang2015(model.Quick), "encoder=window"), corpus.SRL},
		{modeltest.Tiny(tagger.BeamTagger(model.Quick), ""), corpus.POS},
		{modeltest.Tiny(depparser.LocalArc(model.Quick), "encoder=none decoder=greedy tags=gold"), corpus.Dependency},
		{modeltest.Tiny(depparser.Chen2014(model.Quick), ""), corpus.Dependency},
		{modeltest.Tiny(conparser.Durrett2015(model.Quick), "top=4"), corpus.Constituency},
	} {
		toy := modeltest.Toy(t, test.layer, 20)
		m := modeltest.Start(t, test.recipe, toy)
		sentences := slices.Concat(toy.Dev[:3], []corpus.Sentence{{Words: toy.Test[0].Words}})
		var answers [4][]corpus.Sentence
		var all errgroup.Group
		for i := range answers { // The first calls compile, and so race the most.
			all.Go(func() (err error) {
				answers[i], err = m.Predict(sentences)
				return err
			})
		}
		must(0, all.Wait())
		want := must(m.Predict(sentences))
		for _, got := range answers {
			if len(got) != len(sentences) || !reflect.DeepEqual(got, want) {
				t.Errorf("%s: got %v, want %v", test.recipe.Preset, got, want)
			}
		}
	}
}
