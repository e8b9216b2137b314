package tagger_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/diagnose"
	"github.com/trellis/trellis/lib/head"
	"github.com/trellis/trellis/lib/internal/modeltest"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/tagger"
)

func must[T any](value T, err error) T { return modeltest.Must(value, err) }

// sightings are sentences in which nothing but the name tells its class. Each of names is a class, a space and a name.
func sightings(names ...string) (sentences []corpus.Sentence) {
	for _, entry := range names {
		words := strings.Fields(entry)
		sentences = append(sentences, corpus.Sentence{
			Words: slices.Concat([]string{"see"}, words[1:], []string{"now"}), Entities: []corpus.Span{{Start: 1, End: len(words), Label: words[0]}},
		})
	}
	return sentences
}

func TestEachIdeaClassesNamesThatTrainingLacks(t *testing.T) {
	file := func(content string) string { return modeltest.File(t, "file.txt", content) }
	text := file(strings.Repeat("We flew to Oslo today .\nWe flew to Lima today .\nAsk Mira why .\nAsk Omar why .\n", 30))
	alike := file(strings.Repeat("Ask Oslo why .\nAsk Lima why .\nAsk Mira why .\nAsk Omar why .\n", 30))
	names := file("LOC Oslo\nLOC Lima\nPER Mira\nPER Omar\n")
	fullNames := file("LOC Port Oslo\nLOC Port Lima\nPER Mira Novak\nPER Omar Silva\n")
	for _, recipe := range []model.Recipe{ // WLL compiles sooner.
		tagger.Lin2009(model.Quick).Using("loss=wll", "text="+text, "clusters=64", "templates=lower[0],clusters"),
		tagger.Passos2014(model.Quick).Using("loss=wll", "text="+alike, "gazetteer="+names, "templates=lower[0]", "stacked=false"),
		tagger.Luo2015(model.Quick).Using("gazetteer="+fullNames, "templates=lower[0]"),
	} {
		seen := &corpus.Corpus{Task: corpus.NER, Train: sightings("LOC Oslo", "PER Mira")}
		m := modeltest.Start(t, modeltest.Tiny(recipe, "epochs=30 rate=0.2"), seen).Fit(t)
		unseen := sightings("LOC Lima", "PER Omar")
		if scores := must(m.Score(unseen)).Scores(); scores.F1 != 100 {
			t.Errorf("%s: got %v", recipe.Preset, scores)
		}
		link := must(m.Explain(unseen, 1))[1].Spans[0].Link
		if recipe.Preset == "luo2015" && (link.Name != "Omar Silva" || link.Probability < 0.5) {
			t.Errorf("Omar has the link %+v", link)
		}
	}
}

func TestHugeScoresFallBackToLogSpace(t *testing.T) {
	m := modeltest.Start(t, tagger.LinearCRF(model.Quick).Using("batch=48"), modeltest.Names())
	m.Randomise(500)
	if value := must(m.Step(0.1)); !(value > 1000) || math.IsInf(value, 0) {
		t.Errorf("the loss is %v", value)
	}
}

func TestALabelThatTrainingLacksIsAMiss(t *testing.T) {
	m := modeltest.Start(t, tagger.LinearCRF(model.Quick).Using("epochs=10"), modeltest.Names()).Fit(t)
	gold := modeltest.Names().Train
	gold[0].Entities[1].Label = "EVT"
	moves := m.Transitions()
	if scores := must(m.Score(gold)).Scores(); scores.Recall != 50 || slices.Contains(moves.TagSet, "B-EVT") {
		t.Errorf("got %v", scores)
	}
	contrasts := must(diagnose.Contrast(slices.Concat(modeltest.Names().Train, gold), 5, m.Model))
	if len(contrasts) != 1 || contrasts[0].Lines[0].Spans[1].Label != "EVT" || contrasts[0].Lines[1].Spans[1].Label != "LOC" {
		t.Errorf("got %+v", contrasts)
	}
	at := func(from, to string) float64 {
		return moves.Scores[slices.Index(moves.TagSet, from)][slices.Index(moves.TagSet, to)]
	}
	if !(at("B-LOC", "E-LOC") > 0) || !math.IsInf(at("O", "E-LOC"), -1) {
		t.Errorf("got %v", moves)
	}
}

func TestSettingsThatCannotWorkAreRefused(t *testing.T) {
	foreign := modeltest.File(t, "vectors.txt", "2 3\nowl 1 0 0\nelk 0 1 0\n")
	dutch := modeltest.File(t, "dutch.txt", "Dit is een zin .\nDit ook .\n")
	for settings, want := range map[string]string{
		"vectors=" + foreign:                          "none of the training words",
		"features=pos":                                "lacks them",
		"templates=wrod[0]":                           "is no template",
		"beam=4":                                      `no setting "beam"`,
		"output=segments":                             "use loss=sll",
		"output=segments loss=sll longest=1":          "a span of 2",
		"templates=clusters clusters=many":            "no number",
		"clusters=8":                                  "read only with templates",
		"templates=words clusters=8":                  "no template reads",
		"templates=clusters clusters=8 text=" + dutch: "none of the training words",
		"encoder=none templates=clusters":             "nothing scores",
		"linking=true":                                `no setting "linking"`,
		"stacked=true":                                "encoder=none",
	} {
		modeltest.Refused(t, tagger.Window(model.Quick).Using(strings.Fields(settings)...), modeltest.Names(), want)
	}
	modeltest.Refused(t, model.Recipe{Head: head.Chain{}}, modeltest.Names(), "nothing scores")
	modeltest.Refused(t, tagger.Window(model.Quick).Using("features=pos"), modeltest.Toy(t, corpus.POS, 10), "the very task")
}
