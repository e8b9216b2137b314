package modeltest

import (
	"encoding/binary"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/data"
)

// Transformer writes a random BERT of one small layer, with a piece for each word of toy, and gives its folder.
func Transformer(t *testing.T) string {
	t.Helper()
	const size, rows = 32, 2000
	const config = `{"model_type": "bert", "vocab_size": 2000, "hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2,
		"hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0}`
	words := map[string]bool{"[CLS]": true, "[SEP]": true, "[UNK]": true}
	for _, s := range data.Must("toy").Train {
		for _, word := range s.Words {
			words[strings.ToLower(word)] = true
		}
	}

	type tensor struct {
		Type    string `json:"dtype"`
		Shape   []int  `json:"shape"`
		Offsets [2]int `json:"data_offsets"`
	}
	tensors := map[string]tensor{}
	var numbers []float32
	rng := rand.New(rand.NewPCG(1, 1))
	add := func(name string, mean float64, shape ...int) {
		start := len(numbers)
		for range shape[0] * slices.Concat(shape, []int{1})[1] {
			numbers = append(numbers, float32(mean+0.02*rng.NormFloat64()))
		}
		tensors[name] = tensor{"F32", shape, [2]int{4 * start, 4 * len(numbers)}}
	}
	add("embeddings.word_embeddings.weight", 0, rows, size)
	add("embeddings.position_embeddings.weight", 0, 512, size)
	add("embeddings.token_type_embeddings.weight", 0, 2, size)
	for _, name := range []string{"attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense", "intermediate.dense", "output.dense"} {
		add("encoder.layer.0."+name+".weight", 0, size, size)
		add("encoder.layer.0."+name+".bias", 0, size)
	}
	for _, name := range []string{"embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"} {
		add(name+".LayerNorm.weight", 1, size)
		add(name+".LayerNorm.bias", 0, size)
	}
	header := Must(json.Marshal(tensors))
	weights := append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...)

	dir := t.TempDir()
	for name, content := range map[string][]byte{
		"config.json":       []byte(config),
		"vocab.txt":         []byte(strings.Join(slices.Sorted(maps.Keys(words)), "\n")),
		"model.safetensors": Must(binary.Append(weights, binary.LittleEndian, numbers)),
	} {
		Must(0, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	return dir
}
