package encoder_test

import (
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/internal/modeltest"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/tagger"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/preset"
	"github.com/trellis/trellis/lib/task"
	"github.com/trellis/trellis/lib/train"
)

func must[T any](value T, err error) T { return modeltest.Must(value, err) }

var contextual = strings.Fields("window sentence lstm bilstm highway many-task gru cnn attention")

// neuralHeads are presets that have each head, and each scorer that reads an encoder in a way of its own.
var neuralHeads = []struct {
	preset, settings string
	layer            corpus.Task
}{
	{"bilstm-crf", "", corpus.SRL},
	{"semi-crf", "", corpus.NER},
	{"beam-tagger", "pretrain=0 beam=2", corpus.Segment},
	{"encoder-decoder", "", corpus.POS},
	{"biaffine", "loss=sll", corpus.Dependency},
	{"chen2014", "", corpus.Dependency},
	{"ballesteros2016", "pretrain=0", corpus.Dependency},
	{"span-crf", "characters=none", corpus.Constituency},
	{"rule-crf", "symbols=4", corpus.Constituency},
	{"socher2013", "", corpus.Constituency},
}

// Compiling takes about a second a model. So each encoder trains under one head, and under all only with TRELLIS_FULL=1.
func TestEveryEncoderGoesUnderEveryNeuralHead(t *testing.T) {
	for i, h := range neuralHeads {
		toy := modeltest.Toy(t, h.layer, 6)
		for j, name := range contextual {
			t.Run(h.preset+"/"+name, func(t *testing.T) {
				settings := "encoder=" + name + " " + h.settings
				if name == "many-task" && h.layer == corpus.Segment { // Characters have no parts of speech.
					settings += " lower-tasks=false"
				}
				recipe := modeltest.Sized(must(must(preset.Find(h.preset)).Recipe(model.Quick, 1)), "layers=1 top=4", settings)
				m := modeltest.Start(t, modeltest.Tiny(recipe, settings), toy)
				if built := m.Tree().Parts[0]; built.Name != name || built.Size == 0 || built.Weights == 0 {
					t.Fatalf("the encoder is %v", built)
				}
				if (i+j)%len(contextual) != 4 && os.Getenv("TRELLIS_FULL") != "1" {
					return
				}
				before := must(m.Learner.Weights())
				if value, err := m.Step(0.01); err != nil || !(value > 0) || math.IsInf(value, 0) {
					t.Fatalf("the loss is %v (%v)", value, err)
				}
				words := slices.IndexFunc(before, func(a train.Array) bool { return a.Name == "word" })
				if slices.Equal(before[words].Values, must(m.Learner.Weights())[words].Values) {
					t.Error("no gradient reaches the words")
				}
			})
		}
	}
}

func TestEveryEncoderKeepsTheSentencesOfALaneApart(t *testing.T) {
	toy := modeltest.Toy(t, corpus.POS, 6)
	for _, name := range contextual {
		recipe := modeltest.Tiny(tagger.BiLSTM(model.Quick), "encoder="+name)
		modeltest.Build(t, recipe, toy, func(b *model.Builder, part model.Encoder) model.Output {
			b.Learn(task.Tagging{Layer: corpus.POS}, toy.Train)
			grid := train.Pack(nn.Lengths(b.Examples), 96, nil)[0]
			if err := nn.CheckAlone(b.Network, b.Encoder(part), grid, b.Examples); err != nil || len(grid.Places) <= grid.Lanes {
				t.Errorf("%s, with %d sentences in %d lanes: %v", name, len(grid.Places), grid.Lanes, err)
			}
			return nil
		})
	}
}

// Roles need the whole sentence and the predicate. Untrained, a model scores under 30.
func TestTheGRUTheCNNAndAttentionLearnChunksAndRoles(t *testing.T) {
	const sizes = "steps=160 batch=288 hidden=32 embedding=16 rate=0.02 dropout=0.05 input-dropout=0.05"
	for layer, least := range map[corpus.Task]float64{corpus.Chunk: 85, corpus.SRL: 70} {
		toy := modeltest.Toy(t, layer, 800)
		for _, settings := range []string{"encoder=gru recurrent-dropout=0.1", "encoder=cnn dilations=3", "encoder=attention"} {
			m := modeltest.Start(t, modeltest.Sized(tagger.BiLSTM(model.Quick), sizes, settings), toy).Fit(t)
			if scores := must(m.Score(toy.Test)).Scores(); scores.F1 < least {
				t.Errorf("%s scores %v on %s", settings, scores, layer)
			}
		}
	}
}

func TestVectorLengthScalesAllPretrainedVectorsAlike(t *testing.T) {
	vectors := modeltest.File(t, "vectors.txt", "the 3 4\nzebra 0 15\n")
	for length, want := range map[string][]float32{"0": {3, 4, 0, 15}, "5": {1.5, 2, 0, 7.5}} {
		recipe := tagger.Window(model.Quick).Using("vectors="+vectors, "vector-length="+length)
		state := must(modeltest.Start(t, recipe, modeltest.Toy(t, corpus.POS, 6)).State())
		words := state.Vocabularies[slices.IndexFunc(state.Vocabularies, func(v train.Vocabulary) bool { return v.Name == "word" })].Symbols
		table := state.Arrays[slices.IndexFunc(state.Arrays, func(a train.Array) bool { return a.Name == "word" })].Values
		got := slices.Concat(table[2*slices.Index(words, "the"):][:2], table[2*slices.Index(words, "zebra"):][:2])
		if !slices.Equal(got, want) {
			t.Errorf("vector-length=%s gives %v", length, got)
		}
	}
}
