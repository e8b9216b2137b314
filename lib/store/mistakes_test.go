package store

import (
	"io"
	"reflect"
	"testing"

	"github.com/trellis/trellis/data"
)

func TestARunKeepsAFewMistakesOfAnOpenCorpusOnly(t *testing.T) {
	toy, recipe, dir := *data.Must("toy"), small(), t.TempDir()
	recipe.Epochs = 1
	must(TrainInto(t.Context(), dir, Refuse, recipe, &toy, io.Discard))
	kept := must(ReadRun(dir)).Mistakes
	if len(kept) != keptMistakes {
		t.Fatalf("%d mistakes were kept", len(kept))
	}
	for _, m := range kept {
		if reflect.DeepEqual(m.Gold, m.Predicted) || !m.Gold.Has(toy.Task) || m.Gold.Tree != nil {
			t.Errorf("%+v is right, or has the wrong layers", m)
		}
	}
	toy.Open = false
	if m := must(TrainInto(t.Context(), dir, Overwrite, recipe, &toy, io.Discard)); m.Run.Mistakes != nil {
		t.Error("a closed corpus was quoted")
	}
}
