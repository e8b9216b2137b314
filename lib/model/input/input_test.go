package input_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model/input"
	"github.com/trellis/trellis/lib/nn"
)

func ExampleNewTagger() {
	tagger, _ := input.NewTagger(nn.New(1), input.PredictedTags, []corpus.Sentence{{Words: []string{"Owls", "hunt"}, POS: []string{"NOUN", "VERB"}}})
	fmt.Println(tagger.Tag([]corpus.Sentence{{Words: []string{"Cats", "hunt"}}})[0].POS)
	// Output: [NOUN VERB]
}

func TestTrainingTagsComeFromATaggerThatNeverSawThem(t *testing.T) {
	training := slices.Repeat([]corpus.Sentence{{Words: []string{"a", "b"}, POS: []string{"A", "B"}}}, 8)
	training[7] = corpus.Sentence{Words: []string{"c"}, POS: []string{"C"}}
	tagger, tagged := input.NewTagger(nn.New(1), input.PredictedTags, training)
	if tagged[7].POS[0] == "C" || training[7].POS[0] != "C" || !slices.Equal(tagged[0].POS, training[0].POS) {
		t.Errorf("jackknifed %v from %v", tagged, training)
	}
	if final := tagger.Tag(training[7:]); final[0].POS[0] != "C" {
		t.Errorf("the final tagger, which saw everything, gives %v", final[0].POS)
	}
}

func TestGoldTagsAreKeptAndMissingOnesPredictedAlikeAfterReopening(t *testing.T) {
	toy, err := data.Load(t.Context(), "toy", corpus.POS, nil)
	if err != nil {
		t.Fatal(err)
	}
	n := nn.New(1)
	tagger, _ := input.NewTagger(n, input.GoldTags, toy.Train)
	state, err := n.State()
	if err != nil {
		t.Fatal(err)
	}
	reopened, _ := input.NewTagger(nn.Reopen(state), input.GoldTags, nil)
	odd := toy.Test[0]
	odd.POS = slices.Repeat([]string{"?"}, len(odd.Words))
	given := []corpus.Sentence{odd, {Words: toy.Train[0].Words}, {}}
	got := reopened.Tag(given)
	if !reflect.DeepEqual(got, tagger.Tag(given)) || !slices.Equal(got[0].POS, odd.POS) || !slices.Equal(got[1].POS, toy.Train[0].POS) {
		t.Errorf("tagged %v", got)
	}
	if notes := reopened.Notes(); len(notes) != 2 {
		t.Errorf("notes %q", notes)
	}
}
