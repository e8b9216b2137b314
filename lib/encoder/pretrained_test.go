package encoder_test

import (
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/internal/modeltest"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/preset"
	"github.com/trellis/trellis/lib/store"
)

const tinyBERT = "../transformer/testdata/bert"

func TestPretrainedWeightsMoveAtTheirOwnRate(t *testing.T) {
	const lower, upper = "pretrained.encoder.layer.0.output.dense.w", "pretrained.encoder.layer.1.output.dense.w"
	// Adam's first step moves a weight by its rate.
	for _, c := range []struct {
		task     corpus.Task
		settings string
		moves    map[string]float32
	}{
		{corpus.SRL, "frozen-layers=1 pretrained-rate=0.004 pretrained-warm-up=4 pretrained-decay=0",
			map[string]float32{lower: 0, "pretrained.embeddings.word_embeddings": 0, upper: 0.001, "pretrained.focus": 0.01, "emissions.w": 0.01}},
		{corpus.Segment, "freeze=true", map[string]float32{lower: 0, upper: 0, "pretrained.mix": 0.01}},
		{corpus.Chunk, "encoder.freeze=true", map[string]float32{lower: 0, upper: 0, "emissions.w": 0.01}},
	} {
		recipe := must(must(preset.Find("bert-crf")).Recipe(model.Quick, 1, strings.Fields(c.settings+" loss=wll rate=0.01 pretrained="+tinyBERT)...))
		m, learner, err := recipe.Start(t.Context(), data.MustFor("toy", c.task), io.Discard)
		if err != nil {
			t.Fatal(err)
		}
		before := must(m.State()).Arrays
		must(learner.Step(learner.Batches(96, nil)[0], recipe.Rate, rand.New(rand.NewPCG(1, 1))))
		for i, after := range must(m.State()).Arrays {
			var move float32
			for j, value := range after.Values {
				move = max(move, value-before[i].Values[j], before[i].Values[j]-value)
			}
			if want, found := c.moves[after.Name]; found && (move < 0.98*want || move > 1.02*want) {
				t.Errorf("%s: %s moves by %v, want %v", c.settings, after.Name, move, want)
			}
			delete(c.moves, after.Name)
		}
		if len(c.moves) > 0 {
			t.Errorf("%s: the model lacks %v", c.settings, c.moves)
		}
	}
}

func TestPretrainedModelOpensWithoutItsCheckpoint(t *testing.T) {
	folder := modeltest.Transformer(t)
	toy := modeltest.Toy(t, corpus.Chunk, 30)
	toy.Dev = toy.Train[:10]
	toy.Test = toy.Train[:10]
	dir := t.TempDir()
	recipe := must(must(preset.Find("bilstm")).Recipe(model.Quick, 1, "pretrained="+folder, "freeze=true", "hidden=16", "epochs=2", "rate=0.02"))
	trained := must(store.TrainInto(t.Context(), dir, store.Refuse, recipe, toy, io.Discard))
	if notes := strings.Join(trained.Run.Notes, " "); !strings.Contains(notes, folder+", whose weights have the SHA-256") {
		t.Errorf("the notes are %q", notes)
	}
	must(0, os.RemoveAll(folder))
	want := must(trained.Explain(toy.Test, 1))
	for i, got := range must(must(store.Open(dir)).Explain(toy.Test, 1)) {
		if !slices.Equal(got.Tags, want[i].Tags) || got.Probability != want[i].Probability {
			t.Errorf("got %v, want %v", got.Tagging, want[i].Tagging)
		}
	}
	if _, _, err := trained.FineTune().Start(t.Context(), toy, io.Discard); err != nil {
		t.Errorf("it cannot be trained further: %v", err)
	}
	if _, _, err := trained.FineTune().Using("pretrained="+tinyBERT).Start(t.Context(), toy, io.Discard); err == nil || !strings.Contains(err.Error(), "cannot change") {
		t.Errorf("with another transformer: %v", err)
	}
}

func TestPretrainedIsSketchedWithoutTheHub(t *testing.T) {
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	t.Setenv("HF_HUB_OFFLINE", "1")
	for profile, want := range map[model.Profile]int{model.Quick: 22_565_376, model.Standard: 124_055_040} { // as PyTorch counts, without the pooler
		tree := must(must(must(preset.Find("bert-crf")).Recipe(profile, 1)).Sketch(t.Context(), data.Must("toy")))
		if got := tree.Parts[0].Weights; got != want {
			t.Errorf("%s: %d weights, want %d", profile, got, want)
		}
	}
}
