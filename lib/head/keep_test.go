package head

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/internal/modeltest"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/train"
)

// A rival is one of all the answers for a sentence.
type rival struct {
	probability float64
	agrees      bool // with the partial annotation
}

// checkAgainstAll compares the loss, the constrained answer and the entropies with sums over the list of all answers.
func checkAgainstAll(t *testing.T, name string, m modeltest.Trial, partial corpus.Sentence, all []rival) (loss float64) {
	t.Helper()
	var total, agreeing, best, entropy, keptEntropy float64
	for _, r := range all {
		total += r.probability
		entropy -= r.probability * math.Log(r.probability)
		if r.agrees {
			agreeing += r.probability
			best = max(best, r.probability)
			keptEntropy -= r.probability * math.Log(r.probability)
		}
	}
	if math.Abs(total-1) > 1e-6 || agreeing > 0.99 || best == agreeing {
		t.Fatalf("%s: all answers have %v, those that agree %v, and the best of those %v", name, total, agreeing, best)
	}
	sentences := []corpus.Sentence{partial}
	keeping := must(m.Keeping())
	for what, pair := range map[string][2]float64{
		"entropy":          {must(m.Entropies(sentences))[0], entropy},
		"kept entropy":     {must(keeping.Entropies(sentences))[0], keptEntropy/agreeing + math.Log(agreeing)},
		"kept probability": {must(keeping.Explain(sentences, 1))[0].Probability, best / agreeing},
	} {
		if math.Abs(pair[0]-pair[1]) > 1e-6 {
			t.Errorf("%s: the %s is %v, want %v", name, what, pair[0], pair[1])
		}
	}
	return -math.Log(agreeing)
}

func TestChoicesOfTagsInTrainingKeepingAndEntropy(t *testing.T) {
	partial := corpus.Sentence{
		Words:               strings.Fields("to Paris now"),
		Entities:            []corpus.Span{},
		UnannotatedEntities: []int{1, 2},
		Choices:             []corpus.Choice{{Layer: corpus.NER, Word: 1, Tags: []string{"B-LOC", "B-ORG"}}},
	}
	for _, settings := range []string{"loss=sll", "head=segments longest=2", "encoder=none templates=words"} {
		m := modeltest.Start(t, overWindow(Chain{}, settings), &corpus.Corpus{Task: corpus.NER, Train: []corpus.Sentence{partial}})
		m.Randomise(0.5)
		var all []rival
		for _, a := range must(m.Explain([]corpus.Sentence{partial}, model.MostAnswers))[0].Alternatives {
			all = append(all, rival{a.Probability, a.Tags[0] == "O" && a.Tags[1] != "O"})
		}
		want := checkAgainstAll(t, settings, m, partial, all)
		if got := must(m.Step(0)); math.Abs(got-want) > 1e-4 {
			t.Errorf("%s: the loss is %v, want %v", settings, got, want)
		}
	}
}

func TestChoicesOfHeadsInTrainingKeepingAndEntropy(t *testing.T) {
	partial := modeltest.Parsed("a b c d", corpus.UnknownHead, 0, corpus.UnknownHead, corpus.UnknownHead)
	partial.Choices = []corpus.Choice{{Layer: corpus.Dependency, Word: 0, Heads: []int{2, 4}}}
	sentences := []corpus.Sentence{partial}
	c := &corpus.Corpus{Task: corpus.Dependency, Train: sentences}
	for _, settings := range []string{"loss=sll", "loss=sll decoder=eisner"} {
		m := modeltest.Start(t, overWindow(Arcs{}, settings), c)
		m.Randomise(0.5)
		var all []rival
		for _, tree := range must(m.Explain(sentences, model.MostAnswers))[0].Trees {
			all = append(all, rival{tree.Probability, tree.Heads[1] == 0 && tree.Heads[0] != 3})
		}
		want := checkAgainstAll(t, settings, m, partial, all)
		m.Edit(forgetRelations)
		if got := must(m.Step(0)); math.Abs(got-want-math.Log(2)) > 1e-4 { // The root's relation is one of two.
			t.Errorf("%s: the loss is %v, want %v", settings, got, want+math.Log(2))
		}
	}

	local := modeltest.Start(t, overWindow(Arcs{}, "loss=wll decoder=greedy"), c)
	local.Randomise(0.5)
	local.Edit(forgetRelations)
	heads := must(local.Explain(sentences, 1))[0].HeadMarginals
	want := math.Log(2) - math.Log(heads[0][2]+heads[0][4]) - math.Log(heads[1][0])
	if got := must(local.Step(0)); math.Abs(got-want) > 1e-4 {
		t.Errorf("the local loss is %v, want %v", got, want)
	}
	sentences[0].Relations[1] = "mine"
	if got := must(must(local.Keeping()).Predict(sentences))[0]; got.Relations[1] != "mine" || slices.Contains(got.Heads, corpus.UnknownHead) {
		t.Errorf("kept %v %v", got.Heads, got.Relations)
	}
}

func forgetRelations(array train.Array) {
	if strings.HasPrefix(array.Name, "label.") {
		clear(array.Values)
	}
}

func TestKeepingAndEntropyRefuseWhatTheyCannotDo(t *testing.T) {
	names := modeltest.Names()
	beam := modeltest.Start(t, overWindow(Chain{}, "head=history"), names)
	_, noKeeping := beam.Keeping()
	_, noEntropy := beam.Entropies(names.Train)
	chain := modeltest.Start(t, overWindow(Chain{}, "encoder=none templates=words"), names)
	_, strange := must(chain.Keeping()).Predict(drugs().Train)
	for want, err := range map[string]error{"cannot keep": noKeeping, "no exact entropy": noEntropy, "a label that the model lacks": strange} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
