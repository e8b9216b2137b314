package store

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/tagger"
	"github.com/trellis/trellis/lib/train"
	"github.com/trellis/trellis/lib/xla"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// emptyStore points the cache at a new folder, once the plugin has been opened from the real one.
func emptyStore(t *testing.T) {
	must(xla.Open())
	t.Setenv("TRELLIS_HOME", t.TempDir())
}

func small() model.Recipe {
	return tagger.Window(model.Quick).Using("hidden=8", "embedding=4", "epochs=3")
}

// A tripwire ends a context when a log line holds some text.
type tripwire struct {
	text   string
	cancel func()
}

func (w tripwire) Write(line []byte) (int, error) {
	if strings.Contains(string(line), w.text) {
		w.cancel()
	}
	return len(line), nil
}

func interrupt(t *testing.T, dir string, recipe model.Recipe, c *corpus.Corpus) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := TrainInto(ctx, dir, Refuse, recipe, c, tripwire{"epoch  1", cancel}); !errors.Is(err, train.ErrInterrupted) {
		t.Fatalf("got %v", err)
	}
}

func wantError[T any](t *testing.T, text string) func(T, error) {
	return func(_ T, err error) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("got %v, want %q", err, text)
		}
	}
}

func TestAResumedRunHasTheWeightsOfAnUnbrokenOne(t *testing.T) {
	toy, recipe, dir := data.Must("toy"), small().With(model.SLL), t.TempDir()
	recipe = recipe.Using("encoder=bilstm")
	whole := must(TrainInto(t.Context(), t.TempDir(), Refuse, recipe, toy, io.Discard))
	interrupt(t, dir, recipe, toy)

	wantError[*model.Model](t, "--resume")(Open(dir))
	wantError[*model.Model](t, "--resume")(TrainInto(t.Context(), dir, Refuse, recipe, toy, io.Discard))
	wantError[*model.Model](t, "other settings")(TrainInto(t.Context(), dir, Resume, small(), toy, io.Discard))

	resumed := must(TrainInto(t.Context(), dir, Resume, recipe, toy, io.Discard))
	if !reflect.DeepEqual(must(resumed.State()), must(whole.State())) || resumed.Run.Test != whole.Run.Test {
		t.Errorf("resumed it scores %v, and unbroken %v; or their weights differ", resumed.Run.Test, whole.Run.Test)
	}
	if exists(filepath.Join(dir, checkpointFile)) || !reflect.DeepEqual(must(ReadRun(dir)), resumed.Run) {
		t.Error("a finished folder has its record, and no checkpoint")
	}

	wantError[*model.Model](t, "already holds a run")(TrainInto(t.Context(), dir, Refuse, recipe, toy, io.Discard))
	wantError[*model.Model](t, "other settings")(TrainInto(t.Context(), dir, Resume, small(), toy, io.Discard))
	recipe = recipe.Using("hidden=0")
	wantError[*model.Model](t, "hidden")(TrainInto(t.Context(), dir, Overwrite, recipe, toy, io.Discard))
	must(Open(dir)) // None of those refusals may cost the model.
}

func TestTheStoreReloadsOnlyTheSameRun(t *testing.T) {
	emptyStore(t)
	toy, recipe := data.Must("toy"), small()
	vectors := filepath.Join(t.TempDir(), "vectors.txt")
	recipe = recipe.Using("vectors=" + vectors)
	must(0, os.WriteFile(vectors, []byte("the 1 0\nunheard-of 0 1\n"), 0o600))
	first := must(Obtain(t.Context(), recipe, toy, io.Discard))
	var log strings.Builder
	if again := must(Obtain(t.Context(), recipe, toy, &log)); !strings.Contains(log.String(), "reloaded") || !reflect.DeepEqual(must(again.State()), must(first.State())) {
		t.Errorf("the second call said %q", log.String())
	}

	has := func(recipe model.Recipe, c *corpus.Corpus) bool {
		_, found, err := Lookup(t.Context(), recipe, c, io.Discard)
		return must(found, err)
	}
	otherSeed, shorter := recipe, *toy
	otherSeed.Seed, shorter.Train = 8, toy.Train[1:]
	if !has(recipe, toy) || has(otherSeed, toy) || has(recipe.With(model.SLL), toy) || has(recipe, &shorter) {
		t.Error("the key must hold the seed, the settings and the data")
	}
	if reflect.DeepEqual(must(must(Obtain(t.Context(), otherSeed, toy, io.Discard)).State()), must(first.State())) {
		t.Error("another seed gave the same weights")
	}
	if must(0, os.WriteFile(vectors, []byte("the 2 0\n"), 0o600)); has(recipe, toy) {
		t.Error("the key must hold the content of the vectors")
	}
}

// sample is a tiny run. Its corpus is that of the saved runs "finished" and "unfinished", and must never change.
func sample() (model.Recipe, *corpus.Corpus) {
	c := tagger.BiLSTMCRF(model.Quick).Using(strings.Fields("epochs=40 batch=48 rate=0.1 embedding=3 hidden=2 templates=shape[0]")...)
	sentences := []corpus.Sentence{{Words: strings.Fields("Mira left New York"), Entities: []corpus.Span{{End: 1, Label: "PER"}, {Start: 2, End: 4, Label: "LOC"}}}}
	return c, &corpus.Corpus{Name: "sample", Task: corpus.NER, Train: sentences, Dev: sentences, Test: sentences}
}

func TestFilesOfVersion1StillOpen(t *testing.T) {
	_, c := sample()
	finished, unfinished := filepath.Join("testdata", "v1", "finished"), filepath.Join("testdata", "v1", "unfinished")
	recipe := tagger.BiLSTM(model.Quick)
	for _, setting := range must(ReadRun(finished)).Settings {
		recipe = recipe.Using(setting.String())
	}
	dir := t.TempDir()
	must(0, os.CopyFS(dir, os.DirFS(unfinished)))
	var log strings.Builder
	resumed := must(TrainInto(t.Context(), dir, Resume, recipe, c, &log))
	if strings.Contains(log.String(), "epoch  1 ") {
		t.Error("the checkpoint was not used")
	}
	for _, m := range []*model.Model{must(Open(finished)), resumed} {
		a := must(m.Explain(c.Test, 1))[0]
		if !slices.Equal(a.Tags, []string{"S-PER", "O", "B-LOC", "E-LOC"}) || a.Probability < 0.99 {
			t.Errorf("got %v, with probability %v", a.Tags, a.Probability)
		}
	}
	if run := must(ReadRun(finished)); run.Test.F1 != 100 || len(run.Curve) != 40 || run.TestCounts.Total().Gold != 2 {
		t.Errorf("got %+v", run)
	}
}
