package head

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/internal/modeltest"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/train"
)

// drugs has words and a label that modeltest.Names lacks.
func drugs() *corpus.Corpus {
	return &corpus.Corpus{Task: corpus.NER, Train: []corpus.Sentence{{
		Words:    strings.Fields("Mira took aspirin"),
		Entities: []corpus.Span{{Start: 0, End: 1, Label: "PER"}, {Start: 2, End: 3, Label: "DRUG"}},
	}}}
}

// Before its first step, the new model ranks the old labels' sequences just as the old one does, on new words too.
func TestFineTuningStartsFromAllThatATaggerKnew(t *testing.T) {
	for _, settings := range []string{"loss=sll", "head=segments", "encoder=none templates=words", "head=history loss=sll"} {
		old := modeltest.Start(t, overWindow(Chain{}, settings), modeltest.Names())
		old.Randomise(0.5)
		tuned := modeltest.Start(t, old.FineTune(), drugs()).Reopened()
		before := must(old.Explain(drugs().Train, model.MostAnswers))[0]
		after := must(tuned.Explain(drugs().Train, model.MostAnswers))[0]
		if !slices.Contains(after.TagSet, "S-DRUG") || !slices.Contains(after.TagSet, "S-LOC") {
			t.Fatalf("%s: the tags are %v", settings, after.TagSet)
		}
		kept := slices.DeleteFunc(after.Alternatives, func(a result.TagSequence) bool { return strings.Contains(strings.Join(a.Tags, " "), "DRUG") })
		for i, want := range before.Alternatives[:5] {
			odds := kept[i].Probability / kept[0].Probability
			if !slices.Equal(kept[i].Tags, want.Tags) || math.Abs(odds-want.Probability/before.Probability) > 1e-4 {
				t.Errorf("%s: answer %d was %v, and is %v", settings, i, want, kept[i])
			}
		}
	}
}

func TestFineTuningKeepsAParsersArcsAndRelations(t *testing.T) {
	treebank := func(s corpus.Sentence) *corpus.Corpus {
		return &corpus.Corpus{Task: corpus.Dependency, Train: []corpus.Sentence{s}}
	}
	first := modeltest.Parsed("dogs chase cats", 2, 0, 2)
	second := modeltest.Parsed("birds sing loudly", 2, 0, 2)
	second.Relations[2] = "advmod"
	old := modeltest.Start(t, overWindow(Arcs{}, ""), treebank(first))
	old.Randomise(0.5)
	tuned := modeltest.Start(t, old.FineTune(), treebank(second))
	before := must(old.Explain([]corpus.Sentence{second}, 1))[0]
	after := must(tuned.Explain([]corpus.Sentence{second}, 1))[0]
	if !slices.Equal(before.Heads, after.Heads) || math.Abs(before.Probability-after.Probability) > 1e-5 {
		t.Errorf("the tree was %v at %v, and is %v at %v", before.Heads, before.Probability, after.Heads, after.Probability)
	}
	bias := func(m modeltest.Trial) []float32 {
		for _, array := range must(m.State()).Arrays {
			if array.Name == "label.out.b" {
				return array.Values
			}
		}
		return nil
	}
	if was := bias(old); !slices.Equal(bias(tuned), []float32{was[0], 0, was[1]}) {
		t.Errorf("the biases of dep and root were %v, and those of dep, advmod and root are %v", was, bias(tuned))
	}
}

// With its new actions made hopeless, a transition-based parser must score the old ones as it did.
func TestFineTuningKeepsAParsersActions(t *testing.T) {
	first := modeltest.Parsed("the dogs chase the cats", 2, 3, 0, 5, 3)
	first.Relations[0] = "det"
	second := modeltest.Parsed("the birds sing very loudly", 2, 3, 0, 5, 3)
	second.Relations[4] = "advmod"
	for _, settings := range []string{"", "scorer=stack"} {
		recipe := overWindow(ArcStandard{}, settings)
		old := modeltest.Start(t, recipe, &corpus.Corpus{Task: corpus.Dependency, Train: []corpus.Sentence{first}})
		old.Randomise(0.5)
		tuned := modeltest.Start(t, old.FineTune(), &corpus.Corpus{Task: corpus.Dependency, Train: []corpus.Sentence{second}})
		tuned.Edit(func(array train.Array) {
			if array.Name == "actions.b" { // SHIFT, three LEFT-ARCs, three RIGHT-ARCs and END
				array.Values[3] = -100
				array.Values[6] = -100
			}
		})
		before := must(old.Explain([]corpus.Sentence{second}, 1))[0]
		after := must(tuned.Explain([]corpus.Sentence{second}, 1))[0]
		if !slices.Equal(before.Relations, after.Relations) || math.Abs(after.Probability/before.Probability-1) > 1e-4 {
			t.Errorf("%q: the answer was %v at %v, and is %v at %v", settings, before.Relations, before.Probability, after.Relations, after.Probability)
		}
	}
}

func TestFineTuningRefusesWhatWouldLoseWeights(t *testing.T) {
	old := modeltest.Start(t, overWindow(Chain{}, "loss=sll"), modeltest.Names())
	modeltest.Refused(t, old.FineTune().Using("hidden=5"), drugs(), "cannot go from the shape")
	modeltest.Refused(t, old.FineTune().Using("loss=wll"), drugs(), "its settings call for")
	modeltest.Refused(t, old.FineTune().Using("scheme=iob2"), drugs(), "another scheme")
	modeltest.Refused(t, old.FineTune(), modeltest.Toy(t, corpus.POS, 2), "does the task ner")
	identity := must(old.FineTune().Identity())
	old.Randomise(0.5)
	if must(old.FineTune().Identity()) == identity {
		t.Error("runs from different weights have one identity, so the store would confuse them")
	}
}
