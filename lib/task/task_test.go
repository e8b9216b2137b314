package task_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/internal/modeltest"
	"github.com/trellis/trellis/lib/task"
)

func TestHeadRules(t *testing.T) {
	s := modeltest.Trees(t, "(TOP (S (`` ``) (NP (NP (NNP Mira) (POS 's)) (NN owl)) (VP (MD may) (VP (VB nap) (PP (IN on) (NP (PRP it))))) (. .)))").Train[0]
	if got, want := task.Heads(s.Tree), []int{5, 3, 4, 5, 0, 5, 6, 7, 5}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCrossingTreesAreLiftedOrSkippedAndCounted(t *testing.T) {
	given := []corpus.Sentence{modeltest.Parsed("a b c", 3, 0, 2), modeltest.Parsed("a b", 0, 1), modeltest.Parsed("a b", 0, 0)}
	for _, test := range []struct {
		reach task.Reach
		first []int
		note  string
	}{
		{task.Reach{Longest: 9, Projective: true}, []int{2, 0, 2}, "1 of 3 training trees are not projective, and were lifted."},
		{task.Reach{Longest: 9, Projective: true, Skip: true}, []int{0, 1}, "1 of 3 training trees are not projective, and were skipped."},
		{task.Reach{Longest: 9}, []int{3, 0, 2}, "1 of 3 training trees have several roots, and the later ones were attached to the first."},
	} {
		kept, notes, err := test.reach.Learnable(given)
		if err != nil || !slices.Equal(kept[0].Heads, test.first) || notes[0] != test.note || !slices.Equal(kept[len(kept)-1].Heads, []int{0, 1}) {
			t.Errorf("%+v keeps %v and notes %q (%v)", test.reach, kept, notes, err)
		}
	}
	if !slices.Equal(given[0].Heads, []int{3, 0, 2}) || !slices.Equal(given[2].Heads, []int{0, 0}) {
		t.Errorf("the corpus itself was changed to %v", given)
	}
	cycle := []corpus.Sentence{modeltest.Parsed("a b c", 2, 1, 0)}
	if _, _, err := (task.Reach{Longest: 9}).Learnable(cycle); err == nil || !strings.Contains(err.Error(), "sentence 1") {
		t.Errorf("a cycle gives the error %v", err)
	}
}

func TestASpanMayGoOnIntoAWordThatIsNotAnnotated(t *testing.T) {
	tagging := task.Tagging{Layer: corpus.NER, Scheme: corpus.IOBES}
	gold := []string{"O", "S-LOC", "_"}
	for word, want := range [][]string{{"O"}, {"B-LOC", "S-LOC"}, {"O", "B-LOC", "I-LOC", "E-LOC", "S-LOC"}} {
		got := slices.DeleteFunc(tagging.TagSet([][]string{gold}), func(tag string) bool { return !tagging.Agrees(gold, word, tag) })
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("word %d may be %v, want %v", word, got, want)
		}
	}
}
