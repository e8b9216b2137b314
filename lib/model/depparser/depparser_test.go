package depparser_test

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/internal/modeltest"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/depparser"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/transition"
	"github.com/trellis/trellis/lib/xla"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// small is a preset at sizes that train in a second or two.
func small(preset func(model.Profile) model.Recipe, settings string) model.Recipe {
	const sizes = "steps=150 batch=192 hidden=32 top=32 label-size=12 embedding=16 tag-embedding=16 rate=0.02 dropout=0.05 input-dropout=0.05"
	return modeltest.Sized(preset(model.Quick), sizes, settings)
}

func TestEveryParserLearnsToyAndPredictsAlike(t *testing.T) {
	must(xla.Open())
	t.Setenv("TRELLIS_HOME", t.TempDir()) // for the ensemble's votes
	for _, trial := range []struct {
		preset   func(model.Profile) model.Recipe
		settings string
	}{
		{depparser.LocalArc, "decoder=eisner tags=none"},
		{depparser.FFNNArc, ""},
		{depparser.Kiperwasser2016, "system=arc-hybrid"},
		{depparser.Biaffine, "loss=sll tags=gold"},
		{depparser.Biaffine, "loss=hinge dropout=0.33"}, // With this much dropout, it needs its local start.
		{depparser.Biaffine, "loss=sll decoder=eisner order=2 encoder=window"},
		{depparser.Cheng2016, "encoder=window top=16"},
		{depparser.Hashimoto2017, "characters=none hidden=16"},
		{depparser.Kuncoro2016, "members=1 member-steps=60 encoder=window"},
		{depparser.Chen2014, "slots=chapter rate=0.005"},
		{depparser.BiLSTMTransition, "beam=2"},
		{depparser.StackLSTM, ""},
		{depparser.Ballesteros2016, ""},
		{depparser.LinearBeam, "beam=4"},
		{depparser.Andor2016, "beam=4 rate=0.01"},
		{depparser.BERTBiaffine, "encoder=bilstm pretrained-rate=0.002 pretrained=" + modeltest.Transformer(t)},
	} {
		recipe := small(trial.preset, trial.settings)
		t.Run(recipe.Preset, func(t *testing.T) {
			toy := modeltest.Toy(t, corpus.Dependency, 800)
			trained := modeltest.Start(t, recipe, toy).Fit(t)
			scores := must(trained.Score(toy.Test)).Scores()
			if t.Log(scores); scores.LAS < 80 { // Untrained, it is under 20.
				t.Errorf("it scores %v on toy", scores)
			}
			sentences := slices.Concat(toy.Test[:20], []corpus.Sentence{{}, {Words: []string{"Hi"}}, {Words: strings.Fields("The old man the boats .")}})
			batched := must(trained.Predict(sentences))
			reloaded := trained.Reopened()
			if again := must(reloaded.Predict(sentences)); len(batched) != len(sentences) || !reflect.DeepEqual(batched, again) {
				t.Error("the reloaded model predicts otherwise")
			}
			normalised := !strings.Contains(recipe.Name(), "hinge") && recipe.Preset != "cheng2016"
			analyses := must(reloaded.Explain(sentences[16:], 3))
			for i := 16; i < len(sentences); i++ {
				if alone := must(reloaded.Predict(sentences[i : i+1])); !reflect.DeepEqual(alone[0], batched[i]) {
					t.Errorf("alone %+v, in a batch %+v", alone[0], batched[i])
				}
				checkAnalysis(t, analyses[i-16], batched[i], normalised)
			}
		})
	}
}

func checkAnalysis(t *testing.T, a result.Analysis, predicted corpus.Sentence, normalised bool) {
	t.Helper()
	if !slices.Equal(a.Heads, predicted.Heads) || !slices.Equal(a.Relations, predicted.Relations) || len(a.Heads) != len(predicted.Words) {
		t.Fatalf("explained as %+v, predicted as %+v", a.Parse, predicted)
	}
	total, last := 0.0, 1.0
	for _, tree := range a.Trees {
		if _, _, err := transition.Lift(tree.Heads); err != nil || tree.Probability > last || (tree.Relations[0] == "root") != (tree.Heads[0] == 0) {
			t.Errorf("the alternative %+v is out of order or no tree: %v", tree, err)
		}
		total += tree.Probability
		last = tree.Probability
	}
	if len(a.Heads) > 3 && (len(a.Trees) != 3 || (total > 0) != normalised || total > 1+1e-6 || (a.HeadMarginals != nil) != normalised) {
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

func TestSettingsThatMakeNoParserAreRefused(t *testing.T) {
	treebank := &corpus.Corpus{Task: corpus.Dependency, Train: []corpus.Sentence{modeltest.Parsed("a b", 0, 1)}}
	for settings, want := range map[string]string{
		"beam=4":                            `no setting "beam"`,
		"order=2":                           "needs decoder=eisner",
		"scorer=stack":                      "the choices are",
		"features=pos":                      "the setting tags",
		"system=arc-hybrid scorer=biaffine": "the choices are",
		"system=arc-standard scorer=stack explore=true":      `no setting "explore"`,
		"system=arc-standard scorer=stack loss=sll":          "trains locally",
		"system=arc-standard scorer=feedforward slots=s0.x1": "is no slot",
	} {
		modeltest.Refused(t, small(depparser.Biaffine, settings), treebank, want)
	}
}

func TestALongSentenceGetsATreeAndGreedyFaultsAreCounted(t *testing.T) {
	treebank := &corpus.Corpus{Task: corpus.Dependency, Train: []corpus.Sentence{modeltest.Parsed("a b", 0, 1)}}
	m := modeltest.Start(t, small(depparser.Biaffine, "encoder=none"), treebank)
	short := corpus.Sentence{Words: strings.Fields("a b a b a")}
	sentences := append(slices.Repeat([]corpus.Sentence{short}, 63), corpus.Sentence{Words: slices.Repeat([]string{"a"}, 1000)})
	for _, s := range must(m.Predict(sentences)) {
		if _, _, err := transition.Lift(s.Heads); err != nil || len(s.Heads) != len(s.Words) {
			t.Fatalf("%d heads for %d words: %v", len(s.Heads), len(s.Words), err)
		}
	}
	if _, err := m.Predict([]corpus.Sentence{{}, {Words: make([]string, 3001)}}); err == nil || !strings.Contains(err.Error(), "sentence 2: it has 3001 words") {
		t.Errorf("past the limit, the error is %v", err)
	}
	m = modeltest.Start(t, m.Recipe.Using("decoder=greedy"), treebank)
	must(m.Predict([]corpus.Sentence{short, {Words: []string{"a"}}})) // Untrained, every word chooses the root.
	if notes := m.Notes(); len(notes) != 1 || !strings.HasSuffix(notes[0], "1 of 2") {
		t.Errorf("the notes are %q", notes)
	}
}

func TestOnlyProjectiveLossesLiftOrSkipCrossingTrees(t *testing.T) {
	treebank := &corpus.Corpus{Task: corpus.Dependency, Train: []corpus.Sentence{modeltest.Parsed("a b c", 3, 0, 2), modeltest.Parsed("a b", 0, 1)}}
	for want, recipe := range map[string]model.Recipe{
		"were lifted":  small(depparser.Chen2014, ""),
		"were skipped": small(depparser.Chen2014, "nonprojective=skip"),
		"It reads no":  small(depparser.Biaffine, "loss=sll"), // The first note is then that on tags.
	} {
		if notes := modeltest.Start(t, recipe, treebank).Run.Notes; !strings.Contains(notes[0], want) {
			t.Errorf("%s notes %q", recipe.Name(), notes)
		}
	}
}

func TestGoldTagsAreKeptAndMissingOnesPredictedAlikeAfterReopening(t *testing.T) {
	toy := modeltest.Toy(t, corpus.Dependency, 800)
	m := modeltest.Start(t, small(depparser.LocalArc, "encoder=none tags=gold"), toy)
	reopened := m.Reopened()
	odd := toy.Test[0]
	odd.POS = slices.Repeat([]string{"?"}, len(odd.Words))
	given := []corpus.Sentence{odd, {Words: toy.Train[0].Words}, {}}
	got := must(reopened.Predict(given))
	if !reflect.DeepEqual(got, must(m.Predict(given))) || !slices.Equal(got[0].POS, odd.POS) || !slices.Equal(got[1].POS, toy.Train[0].POS) {
		t.Errorf("tagged %v", got)
	}
	if notes := reopened.Notes(); len(notes) != 2 {
		t.Errorf("notes %q", notes)
	}
}
