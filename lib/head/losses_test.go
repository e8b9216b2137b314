package head

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/internal/modeltest"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/result"
)

// hasProbabilities tests an analysis by what a user would read in its JSON.
func hasProbabilities(a result.Analysis) bool {
	return regexp.MustCompile(`probabilit|marginals`).Match(must(json.Marshal(a)))
}

func TestEveryStructuredHeadLearnsUnderTheHingeAndThePartialLoss(t *testing.T) {
	parsed := &corpus.Corpus{Task: corpus.Dependency, Train: []corpus.Sentence{modeltest.Parsed("He gave her a pen", 2, 0, 2, 5, 2)}}
	bracketed := modeltest.Trees(t, "(TOP (S (NP (X a) (X b)) (VP (X c) (NP (X d) (X e)))))\n(TOP (S (NP (X f) (X g) (X h)) (VP (X i) (X j))))")
	for _, test := range []struct {
		recipe model.Recipe
		corpus *corpus.Corpus
	}{
		{overWindow(Chain{}, ""), modeltest.Names()},
		{overWindow(Segments{}, ""), modeltest.Names()},
		{overWindow(Arcs{}, "top=16"), parsed},
		{overWindow(Spans{}, "top=16"), bracketed},
		{modeltest.Tiny(model.Recipe{Head: Rules{}}, "sparse=true common=1 sparse-gain=10"), bracketed},
	} {
		for _, l := range []model.Loss{model.Hinge, model.Partial} {
			m := modeltest.Start(t, modeltest.Sized(test.recipe.With(l), "hidden=16", ""), test.corpus)
			first := must(m.Step(0.03))
			last := first
			for range 40 {
				last = must(m.Step(0.03))
			}
			scores := must(m.Score(test.corpus.Train)).Scores()
			if !(last < first/4) || scores.Main() != 100 && scores.Recall != 100 { // Partial trees may gain phrases.
				t.Errorf("%s: the loss goes from %v to %v, and it scores %v", m.Recipe.Name(), first, last, scores)
			}
			if a := must(m.Explain(test.corpus.Train, 2))[0]; hasProbabilities(a) != (l == model.Partial) {
				t.Errorf("%s explains %s", m.Recipe.Name(), must(json.Marshal(a)))
			}
		}
	}
}

// Each word is annotated in one sentence and not in three, so a model that learned _ as a tag would prefer it.
func TestWordsWithoutTagsAreNeitherLearnedNorPredicted(t *testing.T) {
	words := strings.Fields("Mira left Oslo")
	person := corpus.Span{Start: 0, End: 1, Label: "PER"}
	place := corpus.Span{Start: 2, End: 3, Label: "LOC"}
	nothing := corpus.Sentence{Words: words, POS: strings.Fields("_ _ _"), Entities: []corpus.Span{}, UnannotatedEntities: []int{0, 1, 2}}
	training := []corpus.Sentence{
		nothing,
		nothing,
		{Words: words, POS: strings.Fields("N V _"), Entities: []corpus.Span{person}, UnannotatedEntities: []int{2}},
		{Words: words, POS: strings.Fields("_ V P"), Entities: []corpus.Span{place}, UnannotatedEntities: []int{0}},
	}
	for settings, layer := range map[string]corpus.Task{
		"loss=wll": corpus.POS, "loss=sll": corpus.NER, "loss=hinge": corpus.NER, "head=segments": corpus.NER,
		"head=history loss=wll": corpus.NER, "head=decoder loss=wll": corpus.POS,
	} {
		m := modeltest.Start(t, overWindow(Chain{}, settings+" hidden=8 epochs=50 rate=0.05"), &corpus.Corpus{Task: layer, Train: training}).Fit(t)
		want := map[corpus.Task]string{corpus.POS: "N V P", corpus.NER: "S-PER O S-LOC"}[layer]
		if a := m.Analyse("Mira left Oslo"); strings.Join(a.Tags, " ") != want || slices.Contains(a.TagSet, "_") {
			t.Errorf("%s gives %v, of %v", settings, a.Tags, a.TagSet)
		}
	}
	modeltest.Refused(t, overWindow(History{}, "loss=sll"), &corpus.Corpus{Task: corpus.POS, Train: training}, "use loss=wll")
	modeltest.Refused(t, overWindow(Chain{}, ""), &corpus.Corpus{Task: corpus.POS, Train: training[:2]}, "no word")
}

func TestArcsWithoutRelationsAreNeitherLearnedNorPredicted(t *testing.T) {
	labelled := func(relations string) corpus.Sentence {
		return corpus.Sentence{Words: strings.Fields("Mira sings songs"), Heads: []int{2, 0, 2}, Relations: strings.Fields(relations)}
	}
	treebank := &corpus.Corpus{Task: corpus.Dependency, Train: []corpus.Sentence{labelled("_ _ _"), labelled("_ _ _"), labelled("nsubj _ _"), labelled("_ root obj")}}
	for _, head := range []model.Head{Arcs{}, ArcStandard{}, ArcHybrid{Loss: model.Hinge}} {
		m := modeltest.Start(t, overWindow(head, "hidden=8 top=8 epochs=50 rate=0.05"), treebank).Fit(t)
		if got := m.Analyse("Mira sings songs").Relations; strings.Join(got, " ") != "nsubj root obj" {
			t.Errorf("%T gives %v", head, got)
		}
	}
	modeltest.Refused(t, overWindow(ArcStandard{}, "loss=sll"), treebank, "arcs without relations")
}
