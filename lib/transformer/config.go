package transformer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Config is the shape of a transformer, under the names that BERT's config.json has.
type Config struct {
	Family     string `json:"model_type"`
	Vocabulary int    `json:"vocab_size"`
	Positions  int    `json:"max_position_embeddings"`
	Segments   int    `json:"type_vocab_size"`
	Embedding  int    `json:"embedding_size"` // differs from Hidden only in ELECTRA
	Hidden     int    `json:"hidden_size"`
	Layers     int    `json:"num_hidden_layers"`
	Heads      int    `json:"num_attention_heads"`
	Inner      int    `json:"intermediate_size"`

	Activation       string  `json:"hidden_act"`
	Epsilon          float64 `json:"layer_norm_eps"`
	Dropout          float64 `json:"hidden_dropout_prob"`
	AttentionDropout float64 `json:"attention_probs_dropout_prob"`

	Padding      int            `json:"pad_token_id"`
	PositionKind string         `json:"position_embedding_type"`
	Decoder      bool           `json:"is_decoder"`
	Labels       map[int]string `json:"id2label"`
	Classes      []string       `json:"architectures"`
}

// Base is the shape of BERT-base.
func Base() Config {
	return Config{
		Family: "bert", Vocabulary: 30522, Positions: 512, Segments: 2, Hidden: 768, Layers: 12, Heads: 12, Inner: 3072,
		Activation: "gelu", Epsilon: 1e-12, Dropout: 0.1, AttentionDropout: 0.1, Padding: 1, PositionKind: "absolute",
	}
}

// ParseConfig reads a config.json, and refuses an architecture that this package does not compute.
func ParseConfig(content []byte) (Config, error) {
	var named struct {
		Family string `json:"model_type"`
	}
	if err := json.Unmarshal(content, &named); err != nil {
		return Config{}, fmt.Errorf("config.json: %w", err)
	}
	if !slices.Contains([]string{"bert", "distilbert", "roberta", "xlm-roberta", "electra"}, named.Family) {
		return Config{}, fmt.Errorf("the architecture %q is not supported: use a BERT, DistilBERT, RoBERTa, XLM-R, ELECTRA or MiniLM", named.Family)
	}
	c := Base()
	err := json.Unmarshal(content, &c)
	if c.Family == "distilbert" {
		err = cmp.Or(err, c.readDistilBERT(content))
	}
	if err = cmp.Or(err, c.check()); err != nil {
		return Config{}, fmt.Errorf("config.json: %w", err)
	}
	return c, nil
}

// readDistilBERT reads the same numbers under that family's names.
func (c *Config) readDistilBERT(content []byte) error {
	c.Segments = 0
	return json.Unmarshal(content, &struct {
		Hidden           *int     `json:"dim"`
		Layers           *int     `json:"n_layers"`
		Heads            *int     `json:"n_heads"`
		Inner            *int     `json:"hidden_dim"`
		Activation       *string  `json:"activation"`
		Dropout          *float64 `json:"dropout"`
		AttentionDropout *float64 `json:"attention_dropout"`
	}{&c.Hidden, &c.Layers, &c.Heads, &c.Inner, &c.Activation, &c.Dropout, &c.AttentionDropout})
}

func (c Config) check() error {
	switch {
	case c.Decoder:
		return errors.New("a decoder is not supported")
	case c.PositionKind != "absolute":
		return fmt.Errorf("the positions %q are not supported", c.PositionKind)
	case activations[c.Activation] == nil:
		return fmt.Errorf("the activation %q is not supported", c.Activation)
	case min(c.Vocabulary, c.embeddingSize(), c.Hidden, c.Layers, c.Heads, c.Inner, c.window()-1, c.firstPosition()+1) < 1 || c.Hidden%c.Heads != 0:
		return errors.New("its sizes make no transformer")
	}
	return nil
}

func (c Config) embeddingSize() int { return cmp.Or(c.Embedding, c.Hidden) }

// firstPosition is that of the piece which starts a sentence. RoBERTa counts on from the id of its padding.
func (c Config) firstPosition() int {
	if c.Family == "roberta" || c.Family == "xlm-roberta" {
		return c.Padding + 1
	}
	return 0
}

// window is the most pieces that fit between a start and an end.
func (c Config) window() int { return c.Positions - c.firstPosition() - 2 }

func (c Config) classifiesTokens() bool {
	return slices.ContainsFunc(c.Classes, func(class string) bool { return strings.HasSuffix(class, "ForTokenClassification") })
}
