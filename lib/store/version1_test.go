package store

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/archive"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/lm"
	"github.com/trellis/trellis/lib/preset"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/train"
)

// command gives the recipe and the corpus of the command that made a sample. It must be called in the folder of inputs.
func (s savedSample) command(more ...string) (model.Recipe, *corpus.Corpus) {
	// Many of those commands have a setting that their model ignored, and that is now refused.
	recipe, _ := must(preset.Find(s.preset)).Recipe(model.Quick, 1, slices.Concat(s.settings, more)...)
	file := "train.conllu"
	switch s.task {
	case "text":
		return recipe, must(lm.FromPaths(corpus.Paths{Train: []string{"text.txt"}}, corpus.Options{}))
	case "srl":
		file = "train.propbank"
	case "constituency":
		file = "train.mrg"
	}
	return recipe, must(corpus.FromFiles(file, "", "", corpus.Options{Task: corpus.Task(s.task)}))
}

func TestCheckpointsOfVersion1EndAsUnbrokenRunsDid(t *testing.T) {
	for _, sample := range savedSamples(t, "checkpoints") {
		t.Run(sample.folder, func(t *testing.T) {
			dir := copyOfSample(t, filepath.Join("checkpoints", sample.folder))
			var want result.Run
			must(0, json.Unmarshal(gunzip(filepath.Join(dir, "unbroken.json.gz")), &want))
			t.Chdir(filepath.Join(version1Folder, "inputs"))
			other, c := sample.command("rate=0.04")
			wantError[*model.Model](t, "setting")(TrainInto(t.Context(), dir, Resume, other, c, io.Discard))

			// It is interrupted once more, so that a checkpoint of this release has to carry the old rules on.
			recipe, c := sample.command()
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			var log strings.Builder
			_, err := TrainInto(ctx, dir, Resume, recipe, c, io.MultiWriter(&log, tripwire{"  epoch ", cancel}))
			if !errors.Is(err, train.ErrInterrupted) || !strings.Contains(log.String(), "an earlier Trellis") || strings.Contains(log.String(), "epoch  1 ") {
				t.Fatalf("got %v, after %s", err, &log)
			}
			got := must(TrainInto(t.Context(), dir, Resume, recipe, c, io.Discard)).Run
			if !strings.Contains(strings.Join(got.Notes, " "), "an earlier Trellis") {
				t.Errorf("the record's notes are %q", got.Notes)
			}
			same := func(a, b result.Point) bool {
				if a.Epoch > 15 { // By then a hinge may have turned a difference in rounding into another step.
					return a.Epoch == b.Epoch && math.Abs(a.Loss-b.Loss) <= 0.05*b.Loss
				}
				return a.Epoch == b.Epoch && near(a.Loss, b.Loss) && near(a.Dev, b.Dev)
			}
			if len(want.Curve) == 0 || !slices.EqualFunc(got.Curve, want.Curve, same) {
				t.Errorf("the curve is %v, want %v", got.Curve, want.Curve)
			}
			if got.BestEpoch != want.BestEpoch || !near(got.Dev.Main(), want.Dev.Main()) || got.DataHash != want.DataHash {
				t.Errorf("got %v at epoch %d, want %v at epoch %d; or the data differ", got.Dev, got.BestEpoch, want.Dev, want.BestEpoch)
			}
		})
	}
}

// A model file has the identity of its run, so these samples try that on every preset.
func TestTheCommandOfEveryVersion1RunIsRecognised(t *testing.T) {
	for _, sample := range savedSamples(t, "models") {
		t.Run(sample.folder, func(t *testing.T) {
			h, _, err := archive.Read[header](filepath.Join(version1Folder, "models", sample.folder, modelFile))
			must(0, err)
			t.Chdir(filepath.Join(version1Folder, "inputs"))
			recipe, c := sample.command()
			j := must(newJob(t.Context(), recipe, c, io.Discard))
			if !must(j.matches(t.Context(), h.Identity)) || !j.version1 {
				t.Errorf("its identity is not that of %v", version1Command(recipe))
			}
		})
	}
}
