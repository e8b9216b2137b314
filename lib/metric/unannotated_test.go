package metric

import (
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
)

func TestUnannotatedWordsAreNotScored(t *testing.T) {
	words := strings.Fields("a b c d")
	gold := corpus.Sentence{
		Words: words, POS: strings.Fields("N _ V V"), Heads: []int{0, 1, 1, 1}, Relations: strings.Fields("root _ obj obj"),
		Entities: []corpus.Span{{Start: 3, End: 4, Label: "X"}}, UnannotatedEntities: []int{1},
	}
	predicted := corpus.Sentence{
		Words: words, POS: strings.Fields("N N V N"), Heads: []int{0, 3, 1, 1}, Relations: strings.Fields("root obj obj nsubj"),
		Entities: []corpus.Span{{Start: 0, End: 2, Label: "X"}, {Start: 2, End: 3, Label: "X"}, {Start: 3, End: 4, Label: "X"}},
	}
	for task, want := range map[corpus.Task]Counts{
		corpus.POS:        {Correct: 2, Gold: 3, Predicted: 3},
		corpus.NER:        {Correct: 1, Gold: 1, Predicted: 2},
		corpus.Dependency: {Correct: 2, Gold: 3, Predicted: 3, Attached: 3},
	} {
		pair := &corpus.Pair{
			Task: task, Gold: []corpus.Sentence{gold}, Predicted: []corpus.Sentence{predicted},
			GoldTags: [][]string{strings.Fields("O _ O B-X")}, PredictedTags: [][]string{strings.Fields("B-X I-X B-X B-X")},
		}
		tally, err := Compare(task, pair.Gold, pair.Predicted)
		if err != nil || tally.Total() != want {
			t.Errorf("%s: got %+v, %v", task, tally, err)
		}
		if e, err := Evaluate(pair, Options{}); err != nil || e.Scores != tally.Scores() || e.Unannotated != 1 {
			t.Errorf("%s: training scores %v, but eval %+v, %v", task, tally.Scores(), e, err)
		}
	}
	gold.Relations = strings.Fields("_ _ _ _")
	if tally, err := Compare(corpus.Dependency, []corpus.Sentence{gold}, []corpus.Sentence{predicted}); err != nil || tally.Scores().UAS != 75 {
		t.Errorf("with no relations at all, got %v, %v", tally.Scores(), err)
	}
}

func TestAPerfectModelIsPerfectUnderAnyMask(t *testing.T) {
	truth := strings.Fields("B-X I-X I-X O B-X B-Y I-Y")
	for mask := range 1 << len(truth) {
		gold := slices.Clone(truth)
		for i := range gold {
			if mask>>i&1 == 1 {
				gold[i] = corpus.Unannotated
			}
		}
		report, err := CoNLLEval(corpus.IOB2, [][]string{gold}, [][]string{truth})
		if c := report.Overall; err != nil || c.Correct != c.Gold || c.Correct != c.Predicted {
			t.Errorf("%v: got %+v, %v", gold, c, err)
		}
	}
	report, err := CoNLLEval(corpus.IOB2, [][]string{strings.Fields("B-X O _")}, [][]string{strings.Fields("B-X I-X I-X")})
	if err != nil || report.Overall != (Counts{Gold: 1}) {
		t.Errorf("a span that runs over an O is a miss, but got %+v, %v", report.Overall, err)
	}
}
