package conparser_test

import (
	"io"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/internal/modeltest"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/preset"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// trials spread the settings over the presets. An untrained network scores under 30, and the PCFG about 93.
var trials = map[string][]struct {
	least    float64
	settings string
}{
	"local-span":  {{70, "characters=none tags=none"}},
	"span-crf":    {{88, "characters=none tags=gold"}, {85, "characters=none loss=hinge span=differences"}},
	"pcfg":        {{90, ""}, {90, "parents=true siblings=1"}},
	"hall2014":    {{94, "rate=0.005"}, {93, "rate=0.005 loss=hinge"}},
	"rule-crf":    {{93, "symbols=8"}},
	"durrett2015": {{94, ""}, {93, "sparse=false"}},
	"socher2013":  {{94, "state=8"}},
	"rnng":        {{88, "state=16 blend=0"}},
	"bert-span":   {{80, "encoder=bilstm pretrained-rate=0.002 pretrained=BERT"}},
}

func small(t *testing.T, name, settings string) (trained *model.Model, toy *corpus.Corpus, dir string) {
	t.Helper()
	toy = must(data.Load(t.Context(), "toy", corpus.Constituency, nil))
	dir = t.TempDir()
	toy.Dev = toy.Dev[:50]
	sizes := "steps=150 batch=288 hidden=24 top=24 embedding=16 tag-embedding=16 rate=0.02 dropout=0 input-dropout=0.1"
	if name == "pcfg" {
		sizes = ""
	}
	if before, found := strings.CutSuffix(settings, "BERT"); found {
		settings = before + modeltest.Transformer(t)
	}
	recipe := modeltest.Sized(must(must(preset.Find(name)).Recipe(model.Quick, 1)), sizes, settings)
	return must(store.TrainInto(t.Context(), dir, store.Refuse, recipe, toy, io.Discard)), toy, dir
}

func TestEveryParserLearnsToyAndPredictsAlike(t *testing.T) {
	for _, p := range preset.List() {
		if p.Family == "conparser" && trials[p.Name] == nil {
			t.Errorf("%s has no trial", p.Name)
		}
		for _, trial := range trials[p.Name] {
			t.Run(p.Name+" "+trial.settings, func(t *testing.T) {
				t.Parallel()
				trained, toy, dir := small(t, p.Name, trial.settings)
				score := trained.Run.Test.Main()
				if t.Logf("F1 %.1f", score); score < trial.least {
					t.Errorf("it scores under %v on toy", trial.least)
				}
				sentences := slices.Clone(toy.Test[:30])
				for _, text := range []string{"", "Oh", "( f(x) :)", "the the . . the of"} {
					sentences = append(sentences, corpus.Sentence{Words: strings.Fields(text)})
				}
				batched, reloaded := must(trained.Predict(sentences)), must(store.Open(dir))
				analyses := must(reloaded.Explain(sentences, 3))
				if len(batched) != len(sentences) || len(analyses) != len(sentences) {
					t.Fatalf("%d and %d answers for %d sentences", len(batched), len(analyses), len(sentences))
				}
				for i, s := range sentences {
					if !reflect.DeepEqual(analyses[i].Tree, batched[i].Tree) {
						t.Errorf("trained it gives %v, and reloaded %v", batched[i].Tree, analyses[i].Tree)
					}
					checkAnalysis(t, s.Words, analyses[i], p.Name != "socher2013" && !strings.Contains(trial.settings, "hinge"))
					if i < 24 {
						continue
					}
					s.Tree = nil
					if alone := must(reloaded.Explain([]corpus.Sentence{s}, 3))[0]; alone.Brackets != analyses[i].Brackets || math.Abs(alone.Probability-analyses[i].Probability) > 1e-4 {
						t.Errorf("alone %+v, in a batch %+v", alone, analyses[i])
					}
				}
			})
		}
	}
}

// checkAnalysis tests what must hold between a sentence, its trees and their probabilities.
func checkAnalysis(t *testing.T, words []string, a result.Analysis, normalised bool) {
	t.Helper()
	if len(words) == 0 {
		if a.Tree != nil {
			t.Errorf("no words have the tree %v", a.Tree)
		}
		return
	}
	if !slices.EqualFunc(a.Tree.Leaves(), words, func(leaf *corpus.Tree, word string) bool { return leaf.Word == word }) || a.Tree.Label != "TOP" {
		t.Errorf("%q has the tree %v", words, a.Tree)
	}
	total, seen := 0.0, map[string]bool{}
	for _, tree := range a.Trees {
		total += tree.Probability
		seen[tree.Brackets] = true
	}
	if best := a.Trees[0]; best.Brackets != a.Brackets || best.Probability != a.Probability || len(seen) != len(a.Trees) || (total > 0) != normalised || total > 1+1e-6 {
		t.Errorf("the alternatives do not fit: %+v", a.Trees)
	}
	for _, span := range a.Spans {
		if !(span.Probability > a.Probability-1e-6 && span.Probability <= 1) || !normalised && span.Probability != 0 {
			t.Errorf("%+v, in a tree of probability %v", span, a.Probability)
		}
	}
}

func TestASentenceOf249WordsGetsATree(t *testing.T) {
	for name, trial := range trials {
		if name != "hall2014" && os.Getenv("TRELLIS_FULL") != "1" { // The networks would compile for another grid.
			continue
		}
		trained, toy, _ := small(t, name, trial[0].settings)
		var words []string
		for _, s := range toy.Test {
			words = append(words, s.Words...)
		}
		analyses := must(trained.Explain([]corpus.Sentence{{Words: words[:249]}, toy.Test[0]}, 2))
		if len(analyses[0].Tree.Leaves()) != 249 || len(analyses[0].Spans) < 50 {
			t.Errorf("%s: got %v", name, analyses[0].Tree)
		}
		_, err := trained.Predict([]corpus.Sentence{toy.Test[0], {Words: slices.Repeat([]string{"la"}, 2001)}})
		if err == nil || !strings.HasPrefix(err.Error(), "sentence 2: it has 2001 words") {
			t.Errorf("%s: a sentence that is too long gives %v", name, err)
		}
	}
}
