package guess

import (
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/internal/modeltest"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/task"
)

func must[T any](value T, err error) T { return modeltest.Must(value, err) }

// building runs a function with the builder of a model of the sentences.
func building(t *testing.T, layer corpus.Task, training []corpus.Sentence, build func(b *model.Builder)) modeltest.Trial {
	return modeltest.Build(t, model.Recipe{}, &corpus.Corpus{Task: layer, Train: training}, func(b *model.Builder, _ model.Encoder) model.Output {
		b.Learn(task.Dependencies{}, training)
		build(b)
		return echo{}
	})
}

// echo is a head that answers nothing, so that a prediction shows only what was guessed.
type echo struct{}

func (echo) Learn(model.Step) (float64, error) { return 0, nil }

func (echo) Decode(b *nn.Batch, _ int) ([]result.Analysis, error) {
	return make([]result.Analysis, len(b.Places)), nil
}

func TestTrainingTagsComeFromATaggerThatNeverSawThem(t *testing.T) {
	training := slices.Repeat([]corpus.Sentence{{Words: []string{"a", "b"}, POS: []string{"A", "B"}}}, 8)
	training[7] = corpus.Sentence{Words: []string{"c"}, POS: []string{"C"}}
	var tagged []corpus.Sentence
	m := building(t, corpus.Dependency, training, func(b *model.Builder) { tagged = ForParser(b, PredictedTags, training) })
	if tagged[7].POS[0] == "C" || training[7].POS[0] != "C" || !slices.Equal(tagged[0].POS, training[0].POS) {
		t.Errorf("jackknifed %v from %v", tagged, training)
	}
	if final := must(m.Predict([]corpus.Sentence{{Words: []string{"c"}}})); final[0].POS[0] != "C" {
		t.Errorf("the final tagger, which saw everything, gives %v", final[0].POS)
	}
}

func TestPlainTextGetsGuessedTagsAndPredicates(t *testing.T) {
	toy := must(data.Load(t.Context(), "toy", corpus.SRL, nil))
	m := building(t, corpus.SRL, toy.Train, func(b *model.Builder) {
		b.Require(corpus.POS)
		ForTagger(b)
	})
	var plain []corpus.Sentence
	for _, gold := range toy.Dev {
		plain = append(plain, corpus.Sentence{Words: gold.Words})
	}
	var tags, right, predicates, found int
	for i, s := range must(m.Predict(plain)) {
		tags += len(s.Words)
		for word, tag := range toy.Dev[i].POS {
			if s.POS[word] == tag {
				right++
			}
		}
		for _, frame := range toy.Dev[i].Frames {
			predicates++
			if slices.ContainsFunc(s.Frames, func(f corpus.Frame) bool { return f.Predicate == frame.Predicate }) {
				found++
			}
		}
	}
	if right < tags*93/100 || found < predicates*9/10 || found == 0 {
		t.Errorf("%d of %d tags and %d of %d predicates", right, tags, found, predicates)
	}
	must(m.Predict([]corpus.Sentence{{Words: []string{"Hi"}, POS: []string{"of another tag set"}, Frames: []corpus.Frame{}}}))
	if notes := m.Notes(); len(notes) != 3 || !strings.HasSuffix(notes[0], ": 200") || !strings.HasSuffix(notes[1], ": 1") {
		t.Errorf("got %q", notes)
	}
}

func TestMissingTagsAreFilledAndNeverLearned(t *testing.T) {
	partly := slices.Repeat([]corpus.Sentence{
		{Words: []string{"Mira", "sings"}, POS: []string{"PROPN", "_"}, XPOS: []string{"_", "_"}},
		{Words: []string{"Rain", "falls"}, POS: []string{"_", "VERB"}, XPOS: []string{"_", "VBZ"}},
	}, 3)
	for name, build := range map[string]func(b *model.Builder){
		"predicted": func(b *model.Builder) { ForParser(b, PredictedTags, partly) },
		"gold":      func(b *model.Builder) { ForParser(b, GoldTags, partly) },
		"tagger's": func(b *model.Builder) {
			b.Require(corpus.POS)
			ForTagger(b)
		},
	} {
		given := []corpus.Sentence{partly[0], partly[1], {Words: []string{"Mira", "falls"}, POS: []string{"OWN", "_"}}}
		got := must(building(t, corpus.Dependency, partly, build).Predict(given))
		for _, s := range got {
			if len(s.POS) != 2 || slices.Contains(s.POS, "_") || name != "tagger's" && !slices.Equal(s.XPOS, []string{"VBZ", "VBZ"}) {
				t.Errorf("%s: got %v and %v", name, s.POS, s.XPOS)
			}
		}
		if !slices.Equal(got[2].POS, []string{"OWN", "VERB"}) || partly[0].POS[1] != "_" {
			t.Errorf("%s: got %v, and the input is now %v", name, got[2].POS, partly[0].POS)
		}
	}
}
