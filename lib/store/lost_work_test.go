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
	"github.com/trellis/trellis/lib/head"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/lm"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/preset"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/train"
)

func recipeOf(name, settings string) model.Recipe {
	return must(must(preset.Find(name)).Recipe(model.Quick, 1, strings.Fields(settings)...))
}

func smallWindow(settings string) model.Recipe {
	return recipeOf("window", "hidden=8 embedding=4 epochs=3 "+settings)
}

func littleToy() *corpus.Corpus {
	toy := data.Must("toy")
	toy.Train = toy.Train[:100]
	return toy
}

// contents gives the files of a run that must survive a failure.
func contents(dir string) [2]string {
	return [2]string{string(must(os.ReadFile(filepath.Join(dir, modelFile)))), string(must(os.ReadFile(filepath.Join(dir, resultFile))))}
}

func TestOverwritingKeepsTheOldModelUntilTheNewOneIsWhole(t *testing.T) {
	toy, dir := littleToy(), t.TempDir()
	first, second := smallWindow(""), smallWindow("hidden=6")
	must(TrainInto(t.Context(), dir, Refuse, first, toy, io.Discard))
	before := contents(dir)
	unchanged := func(after string) {
		t.Helper()
		if contents(dir) != before {
			t.Fatalf("the old run changed after %s", after)
		}
	}

	wantError[*model.Model](t, "diverged")(TrainInto(t.Context(), dir, Overwrite, smallWindow("rate=1e38"), toy, io.Discard))
	unchanged("a loss that was not finite")

	// The same recipe again is a new run too, and resuming it must not just reload the old model.
	for _, recipe := range []model.Recipe{first, second} {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := TrainInto(ctx, dir, Overwrite, recipe, toy, tripwire{"epoch  1", cancel})
		cancel()
		if !errors.Is(err, train.ErrInterrupted) {
			t.Fatal(err)
		}
		unchanged("an interruption")
		must(Open(dir))
		if !slices.Equal(recipe.Settings(), first.Settings()) {
			must(TrainInto(t.Context(), dir, Resume, first, toy, io.Discard)) // This must leave the other's checkpoint alone.
		}
		var log strings.Builder
		must(TrainInto(t.Context(), dir, Resume, recipe, toy, &log))
		if !strings.Contains(log.String(), "Resuming") || exists(filepath.Join(dir, checkpointFile)) {
			t.Errorf("it said %s", &log)
		}
		before = contents(dir)
	}
	unbroken := must(TrainInto(t.Context(), t.TempDir(), Refuse, second, toy, io.Discard))
	if !reflect.DeepEqual(must(must(Open(dir)).State()), must(unbroken.State())) || must(ReadRun(dir)).Test != unbroken.Run.Test {
		t.Error("the resumed overwrite differs from an unbroken run")
	}
}

func TestASentenceThatCannotBeScoredIsFoundBeforeTheFirstStep(t *testing.T) {
	toy := data.MustFor("toy", corpus.Dependency)
	long := corpus.Sentence{Words: slices.Repeat([]string{"la"}, 3001), Heads: make([]int, 3001), Relations: slices.Repeat([]string{"root"}, 3001)}
	long.Origin = corpus.Origin{File: "long.conllu", Line: 57}
	unparsed := corpus.Sentence{Words: []string{"Hi"}, Origin: long.Origin}
	for _, bad := range []corpus.Sentence{long, unparsed} {
		spoiled := slices.Insert(slices.Clone(toy.Dev[:5]), 2, bad)
		for name, c := range map[string]*corpus.Corpus{
			"dev":  {Task: toy.Task, Train: toy.Train[:20], Dev: spoiled},
			"test": {Task: toy.Task, Train: toy.Train[:20], Dev: toy.Dev[:5], Test: spoiled},
		} {
			var log strings.Builder
			_, err := TrainInto(t.Context(), t.TempDir(), Refuse, recipeOf("local-arc", "encoder=none embedding=4 tag-embedding=4 epochs=1"), c, &log)
			if err == nil || !strings.Contains(err.Error(), "long.conllu:57") || !strings.Contains(err.Error(), name+" set") || strings.Contains(log.String(), "epoch") {
				t.Errorf("%d words in %s: got %v, after %s", len(bad.Words), name, err, &log)
			}
		}
	}
}

func TestALongTrainingSentenceIsRefusedAtOnceUnlessTheLearnerSkipsIt(t *testing.T) {
	const n = 3001
	long := corpus.Sentence{Words: slices.Repeat([]string{"la"}, n), Heads: make([]int, n), Tree: &corpus.Tree{Label: "TOP"}}
	long.Origin = corpus.Origin{File: "long.mrg", Line: 9}
	for _, word := range long.Words {
		long.Tree.Children = append(long.Tree.Children, &corpus.Tree{Label: "NN", Word: word})
	}
	trainOn := func(name string, task corpus.Task) error {
		toy := data.MustFor("toy", task)
		c := &corpus.Corpus{Task: task, Train: append(toy.Train[:20:20], long), Dev: toy.Dev[:5]}
		_, err := TrainInto(t.Context(), t.TempDir(), Refuse, recipeOf(name, "embedding=4 hidden=4 tag-embedding=4 epochs=1"), c, io.Discard)
		return err
	}
	if err := trainOn("span-crf", corpus.Constituency); err == nil || !strings.Contains(err.Error(), "long.mrg:9") || strings.Contains(err.Error(), "step") {
		t.Errorf("got %v", err)
	}
	if err := trainOn("local-arc", corpus.Dependency); err != nil {
		t.Error(err)
	}
}

// A fragile head is another, whose models fail on a sentence that starts with BOOM until mended is set.
type fragile struct{ Chain head.Chain }

type fragileOutput struct{ model.Output }

var mended bool

func init() { model.Register("fragile", fragile{}) }

func (fragile) Layer() corpus.Task { return "" }

func (f fragile) Build(b *model.Builder, encoder model.Encoder) model.Output {
	return fragileOutput{f.Chain.Build(b, encoder)}
}

func (f fragileOutput) Decode(b *nn.Batch, k int) ([]result.Analysis, error) {
	if !mended && b.Examples[0].Words[0] == "BOOM" {
		return nil, errors.New("out of memory")
	}
	return f.Output.Decode(b, k)
}

func TestAFailureInScoringLosesNothing(t *testing.T) {
	toy, recipe, dir := littleToy(), smallWindow(""), t.TempDir()
	recipe.Head = fragile{head.UsualChain(model.WLL)}
	toy.Test = slices.Concat([]corpus.Sentence{{Words: []string{"BOOM"}, Chunks: []corpus.Span{}}}, toy.Test)
	mended = false
	must(TrainInto(t.Context(), dir, Refuse, smallWindow("epochs=1"), toy, io.Discard))
	wantError[*model.Model](t, "The model is saved")(TrainInto(t.Context(), dir, Overwrite, recipe, toy, io.Discard))
	if _, err := ReadRun(dir); err == nil || len(must(Open(dir)).Run.Curve) != 3 {
		t.Error("the folder should hold the new model, and not the old one's record")
	}
	mended = true
	var log strings.Builder
	must(TrainInto(t.Context(), dir, Resume, recipe, toy, &log))
	want := must(TrainInto(t.Context(), t.TempDir(), Refuse, recipe, toy, io.Discard)).Run.Test
	if strings.Contains(log.String(), "  epoch ") || must(ReadRun(dir)).Test != want || must(Open(dir)).Run.Test != want {
		t.Errorf("it scores %v, want %v, after %s", must(ReadRun(dir)).Test, want, &log)
	}
}

func TestARunReplacesOnlyFilesThatTrellisWrote(t *testing.T) {
	text := must(lm.FromPaths(corpus.Paths{Train: []string{filepath.Join(version1Folder, "inputs", "text.txt")}}, corpus.Options{}))
	recipe := recipeOf("ranking-lm", "epochs=1 embedding=4 hidden=4")
	const theirs = "the 0.5 0.25\n"
	refused := func(dir, file string) {
		t.Helper()
		path := filepath.Join(dir, file)
		must(0, os.WriteFile(path, []byte(theirs), 0o600))
		var log strings.Builder
		wantError[*model.Model](t, "did not write it")(TrainInto(t.Context(), dir, Overwrite, recipe, text, &log))
		if string(must(os.ReadFile(path))) != theirs || strings.Contains(log.String(), "epoch") {
			t.Errorf("%s was replaced, or refused only after training", file)
		}
	}
	for _, file := range []string{"vectors.txt", modelFile, checkpointFile, resultFile} {
		refused(t.TempDir(), file)
	}
	dir := copyOfSample(t, filepath.Join("models", "ranking-lm"))
	if m := must(TrainInto(t.Context(), dir, Overwrite, recipe, text, io.Discard)); !exported(m, filepath.Join(dir, "vectors.txt")) {
		t.Error("the old model's vectors were not replaced")
	}
	refused(dir, "vectors.txt")
}

func TestOnlyTheStandInForALessonsCorpusHasABudget(t *testing.T) {
	recipe := recipeOf("linear-crf", "steps=260")
	for mode, steps := range map[string]int{"0": 260, "1": toySteps} {
		t.Setenv("TRELLIS_TOY", mode)
		toy := data.Must("toy")
		toy.Train = toy.Train[:3] // An epoch is one step.
		toy.Dev = toy.Dev[:3]
		var log strings.Builder
		curve := must(TrainInto(t.Context(), t.TempDir(), Refuse, recipe, toy, &log)).Run.Curve
		if last := curve[len(curve)-1].Epoch; last != steps || strings.Contains(log.String(), "200 of its 260 steps") != (mode == "1") {
			t.Errorf("TRELLIS_TOY=%s: %d steps, want %d: %.400s", mode, last, steps, &log)
		}
	}
}
