package lm_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/head"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/lm"
	"github.com/trellis/trellis/lib/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ExampleRanking() {
	ranking := lm.Ranking(model.Quick).Head.(head.Ranking)
	fmt.Println("windows of", 2*ranking.Radius+1, "words, and vectors of", ranking.Embedding)
	// Output: windows of 11 words, and vectors of 50
}

func TestRankingLearnsFromPlainTextAndSavesItsVectors(t *testing.T) {
	var text strings.Builder
	for _, s := range data.Must("toy").Train {
		text.WriteString(strings.Join(s.Words, " ") + "\n")
	}
	dir := t.TempDir()
	path := filepath.Join(dir, "text.txt")
	must(0, os.WriteFile(path, []byte(text.String()), 0o600))
	c := must(lm.FromPaths(corpus.Paths{Train: []string{path}}, corpus.Options{}))
	recipe := lm.Ranking(model.Quick).Using("steps=100", "hidden=32", "embedding=16", "layers=2")
	m := must(store.TrainInto(t.Context(), dir, store.Refuse, recipe, c, io.Discard))
	if m.Run.Dev.Accuracy < 85 { // Chance is 50.
		t.Errorf("it ranks %.1f%% of real windows first", m.Run.Dev.Accuracy)
	}
	if saved := must(corpus.ReadVectors(filepath.Join(dir, "vectors.txt"), nil)); !reflect.DeepEqual(saved, m.Vectors()) || saved.Dim != 16 {
		t.Error("vectors.txt is not the model's vectors")
	}
	reopened := must(store.Open(dir))
	if got := must(reopened.Score(c.Dev)).Scores(); got != m.Run.Dev {
		t.Errorf("reopened, it scores %v", got)
	}
	if _, err := reopened.Predict(c.Dev); err == nil {
		t.Error("a language model predicted something")
	}
}
