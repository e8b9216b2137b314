package transformer

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/trellis/trellis/lib/hub"
	"github.com/trellis/trellis/lib/pieces"
)

// A Checkpoint is a pretrained model's files, on this machine.
type Checkpoint struct {
	Config Config
	Files  []string // all that was read

	ConfigJSON, TokeniserJSON []byte

	source  *hub.Model
	weights *safetensors
}

// Fetch finds a model by a name that hub.Open takes. It refuses an architecture before it downloads any weights.
func Fetch(ctx context.Context, name string, log io.Writer) (c *Checkpoint, err error) {
	c = &Checkpoint{}
	if c.source, err = hub.Open(ctx, name, log); err != nil {
		return nil, err
	}
	if c.ConfigJSON, err = c.read(ctx, "config.json"); err != nil {
		return nil, err
	}
	if c.Config, err = ParseConfig(c.ConfigJSON); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if c.TokeniserJSON, err = c.readTokeniser(ctx); err != nil {
		return nil, err
	}
	path, err := c.source.File(ctx, "model.safetensors")
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; weights are read only from that one file, which save_pretrained writes", err)
	}
	if err != nil {
		return nil, err
	}
	c.Files = append(c.Files, path)
	c.weights, err = openSafetensors(path)
	return c, err
}

func (c *Checkpoint) read(ctx context.Context, file string) ([]byte, error) {
	path, err := c.source.File(ctx, file)
	if err != nil {
		return nil, err
	}
	c.Files = append(c.Files, path)
	return os.ReadFile(path)
}

func (c *Checkpoint) readTokeniser(ctx context.Context) ([]byte, error) {
	whole, err := c.read(ctx, "tokenizer.json")
	if !errors.Is(err, fs.ErrNotExist) {
		return whole, err
	}
	vocabulary, err := c.read(ctx, "vocab.txt")
	if err != nil {
		return nil, fmt.Errorf("there is no tokenizer.json, nor %w", err)
	}
	options, err := c.read(ctx, "tokenizer_config.json")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return pieces.FromVocabulary(vocabulary, options)
}

// Provenance names the model, its revision and the hash of its weights.
func (c *Checkpoint) Provenance() (string, error) {
	file, err := os.Open(c.weights.path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	name := c.source.Name
	if c.source.Revision != "" {
		name += "@" + c.source.Revision
	}
	return fmt.Sprintf("%s, whose weights have the SHA-256 %x", name, hash.Sum(nil)), err
}

// Classifier gives the last layer of a model that classifies tokens: a row of weights and a bias for each label.
func (c *Checkpoint) Classifier() (weights, biases []float32, err error) {
	labels := len(c.Config.Labels)
	_, found := c.weights.tensors["classifier.weight"]
	if !found || !c.Config.classifiesTokens() {
		return nil, nil, fmt.Errorf("%s is not a model for token classification: train a head over it, with --set pretrained=%[1]s", c.source.Name)
	}
	weights = make([]float32, labels*c.Config.Hidden)
	biases = make([]float32, labels)
	return weights, biases, errors.Join(c.weights.read("classifier.weight", weights, labels, c.Config.Hidden), c.weights.read("classifier.bias", biases, labels))
}

// Sketch gives a model's shape without a download, if its config.json is on this machine.
func Sketch(ctx context.Context, name string) (Config, error) {
	source, err := hub.OpenOffline(ctx, name)
	if err != nil {
		return Config{}, err
	}
	content, err := (&Checkpoint{source: source}).read(ctx, "config.json")
	if err != nil {
		return Config{}, err
	}
	return ParseConfig(content)
}
