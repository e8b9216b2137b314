// Package randombert writes the checkpoint of a BERT with random weights, for tests and timings that may download none.
package randombert

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Sizes are a BERT's, under their names in config.json.
type Sizes struct {
	Vocabulary       int     `json:"vocab_size"`
	Hidden           int     `json:"hidden_size"`
	Inner            int     `json:"intermediate_size"`
	Layers           int     `json:"num_hidden_layers"`
	Heads            int     `json:"num_attention_heads"`
	Dropout          float64 `json:"hidden_dropout_prob"`
	AttentionDropout float64 `json:"attention_probs_dropout_prob"`
}

// Write fills a folder with a BERT that has a piece for each of the words.
func Write(folder string, s Sizes, words []string) error {
	pieces := map[string]bool{"[CLS]": true, "[SEP]": true, "[UNK]": true}
	for _, word := range words {
		pieces[strings.ToLower(word)] = true
	}
	config, configErr := json.Marshal(struct {
		Family string `json:"model_type"`
		Sizes
	}{"bert", s})
	weights, weightsErr := s.safetensors()
	write := func(name string, content []byte) error {
		return os.WriteFile(filepath.Join(folder, name), content, 0o600)
	}
	return errors.Join(configErr, weightsErr, write("config.json", config), write("model.safetensors", weights),
		write("vocab.txt", []byte(strings.Join(slices.Sorted(maps.Keys(pieces)), "\n"))))
}

func (s Sizes) safetensors() ([]byte, error) {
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
	affine := func(name string, inputs, outputs int) {
		add(name+".weight", 0, outputs, inputs)
		add(name+".bias", 0, outputs)
	}
	add("embeddings.word_embeddings.weight", 0, s.Vocabulary, s.Hidden)
	add("embeddings.position_embeddings.weight", 0, 512, s.Hidden)
	add("embeddings.token_type_embeddings.weight", 0, 2, s.Hidden)
	norms := []string{"embeddings"}
	for i := range s.Layers {
		layer := fmt.Sprint("encoder.layer.", i, ".")
		for _, name := range []string{"self.query", "self.key", "self.value", "output.dense"} {
			affine(layer+"attention."+name, s.Hidden, s.Hidden)
		}
		affine(layer+"intermediate.dense", s.Hidden, s.Inner)
		affine(layer+"output.dense", s.Inner, s.Hidden)
		norms = append(norms, layer+"attention.output", layer+"output")
	}
	for _, name := range norms {
		add(name+".LayerNorm.weight", 1, s.Hidden)
		add(name+".LayerNorm.bias", 0, s.Hidden)
	}
	header, err := json.Marshal(tensors)
	if err != nil {
		return nil, err
	}
	return binary.Append(append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...), binary.LittleEndian, numbers)
}
