package model_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/encoder"
	"github.com/trellis/trellis/lib/head"
	"github.com/trellis/trellis/lib/internal/modeltest"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/conparser"
	"github.com/trellis/trellis/lib/model/depparser"
	"github.com/trellis/trellis/lib/model/tagger"
	"github.com/trellis/trellis/lib/preset"
	"github.com/trellis/trellis/lib/scorer"
)

func must[T any](value T, err error) T { return modeltest.Must(value, err) }

func ExampleRecipe_Set() {
	recipe := tagger.BiLSTM(model.Quick)
	fmt.Println(recipe.Set("loss=global", "encoder=gru", "hidden=50"), recipe.Name())
	fmt.Println(recipe.Set("constrained=false"))
	// Output:
	// <nil> bilstm SLL (encoder=gru hidden=50)
	// this model does not read the setting constrained: it is read only with loss=wll
}

// valueOf gives a listed setting, or "" if the recipe does not list it.
func valueOf(r model.Recipe, key string) string {
	for _, setting := range r.Settings() {
		if setting.Key == key {
			return setting.Value
		}
	}
	return ""
}

// lists tests that a recipe has no mistake, and has the settings, which are separated by spaces.
func lists(t *testing.T, r model.Recipe, settings string) {
	t.Helper()
	if err := r.Err(); err != nil {
		t.Errorf("%v: %v", r.Asked(), err)
		return
	}
	for _, want := range must(model.ParseSettings(strings.Fields(settings)...)) {
		if got := valueOf(r, want.Key); got != want.Value {
			t.Errorf("%s %v has %s=%s, want %s", r.Preset, r.Asked(), want.Key, got, want.Value)
		}
	}
}

func TestWrongSettingsNameTheRightOnesAndChangeNothing(t *testing.T) {
	for setting, want := range map[string]string{
		"loss=crf":           "wll, sll",
		"features=caps,POSS": "caps, shape",
		"dropout=1":          "the most is 0.99",
		"dropout=half":       "a number",
		"rate=NaN":           "finite",
		"batch=0":            "the least is 1",
		"epochs=2.5":         "whole number",
		"aligned=maybe":      "true or false",
		"epoch=3":            "its settings are aligned, batch,",
		"hidden":             "key=value",
		"head=none":          "the choices are",
		"gru.hidden=3":       "no setting",
		"encoder.rate=0":     "encoder.freeze=true",
		"encoder.rate=-1":    "negative",
		"encoder.decay=Inf":  "a number",
		"encoder.freeze=yes": "true or false",
		"nothing.rate=0.1":   "no setting",
	} {
		recipe := tagger.EncoderDecoder(model.Quick)
		before := must(recipe.Identity())
		if err := recipe.Set("layers=3", setting); err == nil || !strings.Contains(err.Error(), want) || must(recipe.Identity()) != before {
			t.Errorf("%s: got %v, want %q", setting, err, want)
		}
	}
}

func TestSettingsThatAModelWouldIgnoreAreRefused(t *testing.T) {
	for setting := range strings.FieldsSeq(`radius=3 activation=relu spelling=9 cutoff=2 sparse-dropout=0.1 gazetteer=x text=x
		infusion=false constrained=false longest=3 pretrain=3 aligned=false beam=2 tag-embedding=3`) {
		key, _, _ := strings.Cut(setting, "=")
		if err := tagger.BiLSTMCRF(model.Quick).Using(setting).Err(); err == nil || !strings.Contains(err.Error(), key) {
			t.Errorf("%s: got %v", setting, err)
		}
	}
	for name, recipe := range map[string]model.Recipe{
		"vectors=none":    tagger.BiLSTM(model.Quick).Using("embedding=7", "vectors=glove"),
		"words is frozen": tagger.BiLSTM(model.Quick).Using("encoder.freeze=true", "words.freeze=false"),
		"head is frozen":  tagger.BiLSTM(model.Quick).Using("head.freeze=true", "head.decay=0.1"),
		"learn by Adam":   conparser.PCFG(model.Quick).Using("rate=0.1"),
		"takes no other":  conparser.PCFG(model.Quick).With(model.SLL),
	} {
		if err := recipe.Using("batch=96").Err(); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("got %v, want %q", err, name)
		}
	}
}

func TestAPlainKeySetsAllOfItsNameAndAPathPicksOne(t *testing.T) {
	biaffine := depparser.Biaffine(model.Quick)
	lists(t, biaffine.Using("dropout=0.5"), "dropout=0.5")
	for _, key := range []string{"encoder.dropout", "bilstm.dropout"} {
		lists(t, biaffine.Using(key+"=0.5"), "encoder.dropout=0.5 head.scorer.dropout=0.1")
	}
	for _, settings := range [][]string{{"dropout=0.2", "scorer.dropout=0.5"}, {"scorer.dropout=0.5", "dropout=0.2"}} {
		lists(t, biaffine.Using(settings...), "encoder.dropout=0.2 head.scorer.dropout=0.5")
	}
	lists(t, depparser.Andor2016(model.Quick).Using("hidden=7", "layers=3"), "top=7 depth=3")
	lists(t, biaffine, "dropout=0.1")
}

func TestANewPartKeepsTheSettingsOfTheOld(t *testing.T) {
	lample := tagger.Lample2016(model.Quick).Using("hidden=33", "vectors=glove")
	lists(t, lample.Using("encoder=gru"), "encoder=gru hidden=33 dropout=0 vectors=glove characters=lstm top=100")
	lists(t, lample.Using("encoder=attention", "head=segments"), "heads=4 hidden=33 top=100 loss=sll")
	lists(t, lample.Using("encoder=none"), "encoder=inputs vectors=glove hidden=")
	lists(t, depparser.Chen2014(model.Quick).Using("encoder=cnn"), "below=inputs embedding=50 slots=chen")
	lists(t, depparser.Kiperwasser2016(model.Quick).Using("system=arc-hybrid"), "explore=true loss=hinge scorer=feedforward")
	lists(t, tagger.LinearCRF(model.Quick).Using("encoder=bilstm"), "below=inputs templates=words,affixes,shape,pos,focus")
	lists(t, conparser.Hall2014(model.Quick).Using("dense=true"), "encoder=inputs dense=anchors")
	lists(t, conparser.Durrett2015(model.Quick).Using("dense=false"), "encoder=none")
}

func TestTheOrderOfSettingsDoesNotMatter(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for text, recipe := range map[string]model.Recipe{
		"heads=2 hidden=8 encoder=attention characters=cnn spelling=6 head=history beam=2 loss=sll pretrain=4 words.freeze=true head.decay=0 head.rate=0.1": tagger.BiLSTM(model.Quick),
		"system=arc-hybrid scorer=stack encoder=gru explore=true pretrain=0.5 top=9 layers=2 encoder.layers=3":                                              depparser.Biaffine(model.Quick),
		"dense=true symbols=4 encoder=cnn dilations=2 sparse=false loss=hinge":                                                                              conparser.Hall2014(model.Quick),
	} {
		settings := strings.Fields(text)
		want := must(recipe.Using(settings...).Identity())
		for range 8 {
			rng.Shuffle(len(settings), reflect.Swapper(settings))
			if got, err := recipe.Using(settings...).Identity(); got != want {
				t.Fatalf("%v gives %s (%v), want %s", settings, got, err, want)
			}
		}
	}
}

func TestEveryPresetsSettingsReplayThroughSet(t *testing.T) {
	if len(model.Presets()) < 40 {
		t.Fatalf("only %d presets", len(model.Presets()))
	}
	for _, p := range model.Presets() {
		want := p.At(model.Paper)
		identity := must(want.Identity())
		var all []string
		for _, setting := range want.Settings() {
			all = append(all, setting.String())
			alone := want
			if err := alone.Set(setting.String()); err != nil || must(alone.Identity()) != identity {
				t.Errorf("%s: %s changes it (%v)", want.Preset, setting, err)
			}
		}
		// They also make the same model from nothing.
		if got := (model.Recipe{}).Using(all...); got.Err() != nil || !slices.Equal(got.Settings(), want.Settings()) {
			t.Errorf("%s: got %v (%v), want %v", want.Preset, got.Settings(), got.Err(), want.Settings())
		}
		for _, profile := range []model.Profile{model.Quick, model.Standard, model.Paper} {
			if r := p.At(profile); r.Err() != nil || strings.Contains(r.Name(), "(") {
				t.Errorf("at the %s profile: %s, %v", profile, r.Name(), r.Err())
			}
		}
	}
}

func TestSettingsFromTheManualAndTheTablesAreTaken(t *testing.T) {
	for name, all := range map[string][]string{
		"window":          {"loss=sll vectors=glove features=caps,gazetteer gazetteer=names.tsv", "output=segments loss=sll", "loss=wll scheme=iob2"},
		"bilstm":          {"loss=sll vectors=glove features=caps,pos", "characters=lstm", "constrained=true", "layers=1 hidden=100 steps=2000"},
		"bilstm-crf":      {"characters=cnn hidden=200 dropout=0.4 input-dropout=0.5", "transitions=sparse"},
		"linear-crf":      {"scheme=iob2 cutoff=2", "loss=wll epochs=1 rate=0", "stacked=true", "templates=words,lower[-2]|lower[-1]"},
		"encoder-decoder": {"aligned=false"},
		"beam-tagger":     {"loss=wll", "beam=1"},
		"he2017":          {"layers=2 constrained=false vectors=glove", "loss=sll"},
		"lample2016":      {"characters=none"},
		"lin2009":         {"clusters=none", "text=text.txt"},
		"passos2014":      {"infusion=false", "text=text.txt gazetteer=names.tsv", "stacked=false"},
		"luo2015":         {"linking=false"},
		"semi-crf":        {"linking=true"},
		"local-arc":       {"encoder=none embedding=8 tag-embedding=8 label-size=4", "decoder=greedy", "skip-punctuation=true tags=gold"},
		"biaffine":        {"hidden=125 top=100 loss=hinge decoder=eisner", "loss=sll decoder=eisner order=2 nonprojective=skip"},
		"kiperwasser2016": {"system=arc-hybrid"},
		"cheng2016":       {"soft-heads=false"},
		"hashimoto2017":   {"lower-tasks=false"},
		"kuncoro2016":     {"members=0"},
		"chen2014":        {"slots=chapter nonprojective=skip vectors=glove"},
		"ballesteros2016": {"explore=false"},
		"linear-beam":     {"loss=wll beam=64"},
		"andor2016":       {"loss=wll beam=1 vectors=glove"},
		"span-crf":        {"characters=none features=caps,suffix loss=hinge span=differences vectors=glove"},
		"hall2014":        {"loss=hinge tags=gold"},
		"durrett2015":     {"sparse=false vectors=glove", "dense=false"},
		"rnng":            {"blend=0 compose=false", "candidates=1"},
	} {
		for _, settings := range all {
			if _, err := must(preset.Find(name)).Recipe(model.Standard, 1, strings.Fields(settings)...); err != nil {
				t.Errorf("%s %s: %v", name, settings, err)
			}
		}
	}
}

func TestWhatALiteralLeavesOutTakesDefaults(t *testing.T) {
	lists(t, model.Recipe{Encoder: encoder.GRU{Hidden: 7}, Head: head.Chain{}},
		"hidden=7 layers=1 dropout=0 below=inputs embedding=100 loss=sll transitions=table batch=768 steps=1500 rate=0.004 beta2=0.999")
	lists(t, model.Recipe{Encoder: encoder.Attention{}, Head: head.Arcs{Scorer: scorer.Biaffine{}}}, "heads=4 top=100 decoder=mst order=1 tags=predicted")
	if err := (model.Recipe{Encoder: encoder.GRU{}}).Err(); err == nil || !strings.Contains(err.Error(), "head holds no part") {
		t.Errorf("without a head: %v", err)
	}
}

func TestDifferentRecipesHaveDifferentNames(t *testing.T) {
	seen := map[string]string{}
	for _, base := range []model.Recipe{tagger.Lample2016(model.Quick), {Encoder: encoder.BiLSTM{}, Head: head.Chain{Top: scorer.Hidden{Size: 3}, Scheme: corpus.IOBES}}} {
		for _, settings := range []string{
			"", "hidden=7", "loss=hinge", "encoder=gru", "encoder=lstm", "encoder=none", "characters=cnn", "top=0", "head=segments", "rate=0.1", "vectors=a/v.txt",
			"vectors=b/v.txt", "words.freeze=true", "encoder.freeze=true", "words.rate=0.1", "words.rare=3", "encoder=gru hidden=7", "scheme=iob2",
		} {
			name := base.Using(strings.Fields(settings)...).Name()
			if other, taken := seen[name]; taken {
				t.Errorf("%q and %q are both %s", settings, other, name)
			}
			seen[name] = settings
		}
	}
	for want, recipe := range map[string]model.Recipe{
		"bilstm SLL": tagger.BiLSTM(model.Quick).With(model.SLL),
		"hall2014 SLL (encoder=inputs embedding=7 dense=anchors)": conparser.Hall2014(model.Quick).Using("dense=true", "embedding=7"),
		"kiperwasser2016 hinge (head=arc-hybrid)":                 depparser.Kiperwasser2016(model.Quick).Using("system=arc-hybrid"),
	} {
		if got := recipe.Name(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	own := tagger.Lample2016(model.Quick).Using("characters=none", "vectors="+filepath.Join(t.TempDir(), "some", "own.txt"))
	if got := own.Name(); got != "lample2016 SLL (vectors="+filepath.Join("some", "own.txt")+" characters=none)" {
		t.Errorf("got %s", got)
	}
}
