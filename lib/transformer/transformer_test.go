package transformer

import (
	"encoding/json"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/pieces"
	"github.com/trellis/trellis/lib/train"
	"github.com/trellis/trellis/lib/xla"
)

// A reference is what testdata/make.py recorded from Python.
type reference struct {
	IDs       map[string][]int32
	Sentences []struct {
		Words              []string
		First, Below, Mean []float32
	}
	Gradients map[string][]float32
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func load(t *testing.T, family string, o Options) (n *nn.Network, model *Transformer, r reference) {
	t.Helper()
	folder := filepath.Join("testdata", family)
	if err := json.Unmarshal(must(os.ReadFile(filepath.Join(folder, "reference.json"))), &r); err != nil || len(r.Sentences) == 0 || len(r.IDs) == 0 {
		t.Fatal("no reference:", err)
	}
	c := must(Fetch(t.Context(), folder, io.Discard))
	n = nn.New(1)
	return n, must(New(n, c.Config, must(pieces.Parse(c.TokeniserJSON)), c, o)), r
}

func (r reference) words() (sentences [][]string) {
	for _, s := range r.Sentences {
		sentences = append(sentences, s.Words)
	}
	return sentences
}

func batchOf(e nn.Encoder, sentences ...[]string) *nn.Batch {
	var examples []nn.Example
	for _, words := range sentences {
		examples = append(examples, nn.Example{Sentence: &corpus.Sentence{Words: words}})
	}
	b := nn.NewBatch(train.PackInOne(96, 2, nn.Lengths(examples)), examples, nil)
	e.Feed(b)
	return b
}

// encode gives each sentence's vectors, from one batch.
func encode(n *nn.Network, e nn.Encoder, sentences ...[]string) [][]float32 {
	b := batchOf(e, sentences...)
	values := must(n.Compute(e.Encode).Values(b))[0]
	vectors := make([][]float32, len(sentences))
	for _, place := range b.Places {
		for word := range place.Length {
			vectors[place.Example] = append(vectors[place.Example], values[b.Cell(place, word)*e.Size():][:e.Size()]...)
		}
	}
	return vectors
}

func expectClose(t *testing.T, what string, got, want []float32) {
	t.Helper()
	if len(want) == 0 || !slices.EqualFunc(got, want, func(a, b float32) bool { return math.Abs(float64(a-b)) <= 1e-4 }) {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func TestPiecesAndStatesEqualPython(t *testing.T) {
	for _, family := range []string{"bert", "distilbert", "electra", "roberta", "xlm-roberta"} {
		t.Run(family, func(t *testing.T) {
			n, model, r := load(t, family, Options{})
			for word, want := range r.IDs {
				if got := model.tokeniser.Word(word); !slices.Equal(got, want) {
					t.Errorf("%q: got %v, want %v", word, got, want)
				}
			}
			for i, got := range encode(n, model, r.words()...) {
				expectClose(t, "first pieces", got, r.Sentences[i].First)
			}
		})
	}
}

func TestMeanOfPieces(t *testing.T) {
	n, model, r := load(t, "roberta", Options{Mean: true})
	for i, got := range encode(n, model, r.words()...) {
		expectClose(t, "means", got, r.Sentences[i].Mean)
	}
}

func TestGradientsEqualPython(t *testing.T) {
	n, model, r := load(t, "bert", Options{})
	b := batchOf(model, r.words()...)
	adam := nn.NewAdam(n)
	adam.Clip = 0
	must(adam.Step(n.Compute(func(p *nn.Pass) *graph.Node { return graph.ReduceAllSum(graph.Sin(model.Encode(p))) }), b, 0))
	theirNames := strings.NewReplacer(prefix, "", ".w.m", ".weight", ".gain.m", ".weight", ".b.m", ".bias", ".bias.m", ".bias")
	for _, moment := range must(adam.Moments()) {
		name := theirNames.Replace(moment.Name)
		if want, found := r.Gradients[name]; found {
			for i := range moment.Values {
				moment.Values[i] *= 10 * float32(b.Cells()) // Adam's first moment is now a tenth of the gradient, a cell.
			}
			expectClose(t, name, moment.Values, want)
			delete(r.Gradients, name)
		} else if strings.HasSuffix(moment.Name, ".m") {
			t.Errorf("there is no reference for %s", name)
		}
	}
	if len(r.Gradients) > 0 {
		t.Errorf("%d gradients were not compared", len(r.Gradients))
	}
}

func TestMixComputesKeptSentencesOnce(t *testing.T) {
	must(xla.Open()) // It finds its plugin in the usual cache folder.
	t.Setenv("TRELLIS_HOME", t.TempDir())
	n, model, r := load(t, "bert", Options{Learning: nn.Group{Frozen: true}})
	mixed := must(Mix(n, model, 2, r.words()[:2]))
	vectors := encode(n, mixed, r.words()...)
	for i, s := range r.Sentences {
		for j := range s.First {
			s.Below[j] = (s.First[j] + s.Below[j]) / 2
		}
		expectClose(t, "the mean of two layers", vectors[i], s.Below)
	}
	clear(model.pieces.table.Values())
	again := encode(n, mixed, r.words()...)
	if !slices.Equal(again[0], vectors[0]) || !slices.Equal(again[1], vectors[1]) || slices.Equal(again[2], vectors[2]) {
		t.Error("only the first two sentences should have been kept")
	}

	n, model, _ = load(t, "bert", Options{Learning: nn.Group{Frozen: true}})
	later := must(Mix(n, model, 2, nil))
	clear(model.pieces.table.Values())
	again = encode(n, later, r.words()...)
	if !slices.Equal(again[0], vectors[0]) || slices.Equal(again[2], vectors[2]) {
		t.Error("a later run should find just those two on the disk")
	}

	n, model, _ = load(t, "bert", Options{Learning: nn.Group{Frozen: true}})
	model.pieces.table.Values()[0]++
	changed := must(Mix(n, model, 2, nil))
	clear(model.pieces.table.Values())
	if other := encode(n, changed, r.words()...); slices.Equal(other[0], vectors[0]) {
		t.Error("a transformer with other weights has taken them")
	}
}

func TestWindowsWeighEachPieceOnce(t *testing.T) {
	for size := 2; size < 12; size++ {
		for length := 1; length < 50; length++ {
			sentence := make([]piece, length)
			for i := range sentence {
				sentence[i] = piece{word: int32(i), weight: 1}
			}
			total := make([]float32, length)
			for _, window := range windows(sentence, size) {
				for i, own := range window {
					total[own.word] += own.weight
					if len(window) > size || own.weight > 0 && i < min(int(own.word), size/4) {
						t.Fatalf("%d pieces in windows of %d: %v", length, size, window)
					}
				}
			}
			expectClose(t, "weights", total, slices.Repeat([]float32{1}, length))
		}
	}
}

func TestNoWordIsLost(t *testing.T) {
	n, model, _ := load(t, "bert", Options{})
	long := slices.Repeat([]string{"the", "cat"}, 45)
	odd := []string{"", "\u200b", "New York", strings.Repeat("!", 100), "cat"}
	vectors := encode(n, model, long, odd, long[:model.window()])
	for vector := range slices.Chunk(slices.Concat(vectors...), model.Hidden) {
		if slices.Max(vector) == slices.Min(vector) {
			t.Fatal("a word has no vector")
		}
	}
	expectClose(t, "the first window", vectors[0][:10*model.Hidden], vectors[2][:10*model.Hidden])
}

func TestRefusals(t *testing.T) {
	weights := string(must(os.ReadFile("testdata/bert/model.safetensors")))
	config := string(must(os.ReadFile("testdata/bert/config.json")))
	for _, c := range []struct{ file, content, wanted string }{
		{"config.json", `{"model_type": "gpt2"}`, `architecture "gpt2"`},
		{"config.json", `{"model_type": "bert", "position_embedding_type": "relative_key"}`, "relative_key"},
		{"config.json", `{"model_type": "bert", "num_attention_heads": 0}`, "sizes"},
		{"config.json", strings.Replace(config, `"intermediate_size": 12`, `"intermediate_size": 13`, 1), "calls for [13 8]"},
		{"config.json", strings.Replace(config, `"num_hidden_layers": 2`, `"num_hidden_layers": 3`, 1), "lacks the tensor"},
		{"model.safetensors", "version https://git-lfs.github.com/spec/v1", "not a safetensors file"},
		{"model.safetensors", weights[:len(weights)-1000], "cut short"},
	} {
		folder := t.TempDir()
		must(0, os.CopyFS(folder, os.DirFS("testdata/bert")))
		must(0, os.WriteFile(filepath.Join(folder, c.file), []byte(c.content), 0o644))
		checkpoint, err := Fetch(t.Context(), folder, io.Discard)
		if err == nil {
			_, err = New(nn.New(1), checkpoint.Config, &pieces.Tokeniser{}, checkpoint, Options{})
		}
		if err == nil || !strings.Contains(err.Error(), c.wanted) {
			t.Errorf("got %v, which lacks %q", err, c.wanted)
		}
	}
}
