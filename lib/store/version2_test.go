package store

import (
	"bytes"
	"cmp"
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/encoder"
	"github.com/trellis/trellis/lib/head"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/predict"
	"github.com/trellis/trellis/lib/scorer"
	"github.com/trellis/trellis/lib/train"
)

// version2Folder holds what the first release that wrote format 2 saved. The samples must never change:
// -save-version2 only records how they were made, and adds those that are missing.
var version2Folder = filepath.Join("testdata", "v2")

var saveVersion2 = flag.Bool("save-version2", false, "save the samples of format 2 that are missing")

// version2Samples use no preset, so that they do not change with one.
func version2Samples() map[string]model.Recipe {
	words := encoder.Words{Size: 4, Rare: 0.5}
	decay := 0.1
	samples := map[string]model.Recipe{
		"join": {
			Encoder: encoder.Join{encoder.GRU{Below: words, Hidden: 3, Layers: 1, RecurrentDropout: 0.1}, encoder.Words{Size: 2}},
			Head:    head.UsualChain(model.SLL),
			Groups:  []model.Group{{Part: "encoder.2", Freeze: true}, {Part: "head", Rate: 0.1, Decay: &decay}},
		},
		"attention": {
			Encoder: encoder.Attention{Below: words, Hidden: 4, Layers: 1, Heads: 2, Reach: 3},
			Head:    head.Arcs{Scorer: scorer.Bilinear{}, LabelSize: 3, Loss: model.Hinge},
		},
		"cnn": {
			Encoder: encoder.CNN{Below: words, Hidden: 4, Layers: 1, Dilations: 2},
			Head:    head.Spans{Span: scorer.Ends{Hidden: 4}, Loss: model.SLL},
		},
	}
	for name, recipe := range samples {
		recipe.Seed = 1
		recipe.Schedule = train.Schedule{Epochs: 6, Batch: 48, Rate: 0.05}
		samples[name] = recipe
	}
	return samples
}

func version2Corpus(recipe model.Recipe) *corpus.Corpus {
	c := &corpus.Corpus{Name: "sample", Task: cmp.Or(recipe.Layer(), corpus.Chunk)}
	name := "train.conllu"
	if c.Task == corpus.Constituency {
		name = "train.mrg"
	}
	sentences := must(corpus.ReadFile(filepath.Join(version1Folder, "inputs", name), corpus.Options{Task: c.Task})).Sentences
	c.Dev = sentences[:3]
	c.Train = sentences[3:]
	return c
}

func analysesOf(t *testing.T, m *model.Model) []byte {
	reader := must(corpus.Open(filepath.Join(version1Folder, "inputs", "sentences.txt"), corpus.Options{Task: m.Run.Task}))
	defer reader.Close()
	var analyses bytes.Buffer
	must(0, predict.WriteAnalyses(t.Context(), &analyses, m, reader, 2))
	return analyses.Bytes()
}

func wantVersion2Analyses(t *testing.T, m *model.Model, name string) {
	t.Helper()
	want := must(os.ReadFile(filepath.Join(version2Folder, name, "predicted.json")))
	if found := differences(name, analysesOf(t, m), want); len(found) > 0 {
		t.Errorf("%d differences:\n%s", len(found), strings.Join(found[:min(len(found), 10)], "\n"))
	}
}

// saveSample copies a file from a run's folder to a new folder among the samples, and gives that.
func saveSample(name, dir, file string) string {
	folder := filepath.Join(version2Folder, name)
	must(0, os.MkdirAll(folder, 0o755))
	must(0, os.WriteFile(filepath.Join(folder, file), must(os.ReadFile(filepath.Join(dir, file))), 0o644))
	return folder
}

func shouldSave(name string) bool {
	_, err := os.Stat(filepath.Join(version2Folder, name))
	return *saveVersion2 && err != nil
}

func TestModelsOfVersion2PredictTheSame(t *testing.T) {
	for name, recipe := range version2Samples() {
		if shouldSave(name) {
			dir := t.TempDir()
			m := must(TrainInto(t.Context(), dir, Refuse, recipe, version2Corpus(recipe), io.Discard))
			must(0, os.WriteFile(filepath.Join(saveSample(name, dir, modelFile), "predicted.json"), analysesOf(t, m), 0o644))
		}
		m := must(Open(filepath.Join(version2Folder, name)))
		wantVersion2Analyses(t, m, name)
		if got, want := must(must(model.RecipeOf(m.Run)).Identity()), must(recipe.Identity()); got != want {
			t.Errorf("its recipe is %s, want %s", got, want)
		}
	}
}

func TestACheckpointOfVersion2EndsAsTheUnbrokenRunDid(t *testing.T) {
	recipe := version2Samples()["join"]
	dir := t.TempDir()
	if shouldSave("checkpoint") {
		interrupt(t, dir, recipe, version2Corpus(recipe))
		saveSample("checkpoint", dir, checkpointFile)
		dir = t.TempDir()
	}
	must(0, os.CopyFS(dir, os.DirFS(filepath.Join(version2Folder, "checkpoint"))))
	var log strings.Builder
	m := must(TrainInto(t.Context(), dir, Resume, recipe, version2Corpus(recipe), &log))
	if !strings.Contains(log.String(), "Resuming") {
		t.Errorf("it started again: %s", &log)
	}
	wantVersion2Analyses(t, m, "join")
}
