package encoder

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/pieces"
	"github.com/trellis/trellis/lib/transformer"
)

// Pretrained gives each word its vector in a pretrained transformer, such as BERT (Devlin et al. 2019).
// Package transformer has the equations. The model that is saved holds the transformer and its tokeniser.
type Pretrained struct {
	Name    string  `set:"pretrained" help:"a pretrained transformer: none, its name on the Hugging Face hub, or a folder"`
	Pooling string  `of:"first mean" when:"pretrained!=none" help:"a word's vector is that of its first piece, or the mean of its pieces'"`
	Dropout float64 `set:"pretrained-dropout" min:"0" max:"0.99" when:"pretrained!=none" help:"on the transformer's vectors"`
	Tuning  Tuning  `when:"pretrained!=none"`
}

// Tuning says how a pretrained transformer learns.
type Tuning struct {
	Freeze       bool    `help:"keep the transformer as it is, learn a mix of its top layers, and compute each sentence's vectors once"`
	Mix          int     `set:"mixed-layers" min:"1" when:"freeze=true" help:"how many top layers are mixed; each takes 4 bytes a unit for each word of the corpus"`
	Rate         float64 `set:"pretrained-rate" min:"1e-9" when:"freeze=false" help:"the transformer's own peak learning rate"`
	WarmUp       int     `set:"pretrained-warm-up" min:"0" when:"freeze=false" help:"the steps over which that rate rises, while the layers above it settle"`
	Decay        float64 `set:"pretrained-decay" min:"0" when:"freeze=false" help:"the transformer's own weight decay"`
	FrozenLayers int     `set:"frozen-layers" min:"0" when:"freeze=false" help:"how many of its lowest layers stay as they are, with its embeddings"`
}

// The presets' transformers.
const (
	MiniLM  = "sentence-transformers/all-MiniLM-L6-v2" // 6 layers of 384, for English in lower case
	RoBERTa = "FacebookAI/roberta-base"                // 12 layers of 768, for English
)

// FineTuned is the transformer of that name, with the usual settings for one of BERT-base's size.
func FineTuned(name string) Pretrained {
	return Pretrained{Name: name, Pooling: "first", Dropout: 0.1, Tuning: Tuning{Mix: 4, Rate: 5e-5, WarmUp: 50, Decay: 0.01}}
}

// PretrainedFor is the transformer that suits a profile.
func PretrainedFor(p model.Profile) Pretrained {
	e := FineTuned(model.Pick(p, MiniLM, RoBERTa, RoBERTa))
	e.Tuning.Rate = model.Pick(p, 2e-4, 5e-5, 3e-5)
	e.Tuning.WarmUp = model.Pick(p, 20, 100, 500)
	return e
}

func init() { model.Register("pretrained", FineTuned(MiniLM)) }

// Files are the checkpoint's, which are fetched if need be.
func (e Pretrained) Files(ctx context.Context, log io.Writer) ([]string, error) {
	if e.Name == "" {
		return nil, nil
	}
	checkpoint, err := transformer.Fetch(ctx, e.Name, log)
	if err != nil {
		return nil, err
	}
	return checkpoint.Files, nil
}

// Build declares the transformer.
func (e Pretrained) Build(b *model.Builder) nn.Encoder {
	if e.Name == "" {
		b.Refuse("the encoder pretrained needs a model: set pretrained=%s, for one", MiniLM)
	}
	config, tokeniser, checkpoint := e.open(b)
	t, err := transformer.New(b.Network, config, tokeniser, checkpoint, e.options(b, config))
	b.Check(err)
	if !e.Tuning.Freeze {
		return nn.Dropout(t, e.Dropout)
	}
	mix, err := transformer.Mix(b.Network, t, min(e.Tuning.Mix, config.Layers), corpusSentences(b))
	b.Check(err)
	mix = nn.Dropout(mix, e.Dropout)
	if b.Layer != corpus.SRL {
		return mix
	}
	// A frozen transformer cannot learn to carry the predicate's mark to the other words.
	return nn.Join(mix, nn.Embed(b.Network, nn.Embedding{Name: "pretrained.distance", Size: 16, Symbols: Attribute("distance")}, b.Examples))
}

// open reads a new model's checkpoint. A saved model has none, and keeps two of its files and its name as a vocabulary.
func (e Pretrained) open(b *model.Builder) (config transformer.Config, tokeniser *pieces.Tokeniser, checkpoint *transformer.Checkpoint) {
	if b.Sketch {
		return e.sketch(b.Context), &pieces.Tokeniser{}, nil
	}
	files := b.Vocabulary("pretrained", func() []string {
		var err error
		checkpoint, err = transformer.Fetch(b.Context, e.Name, b.Log)
		b.Check(err)
		provenance, err := checkpoint.Provenance()
		b.Check(err)
		b.Note("Pretrained: " + provenance + ".")
		return []string{string(checkpoint.ConfigJSON), string(checkpoint.TokeniserJSON), e.Name}
	}).Symbols()
	if len(files) != 3 {
		b.Refuse("the saved model lacks the configuration or the tokeniser of %s", e.Name)
	}
	if files[2] != e.Name {
		b.Refuse("the saved model holds the transformer %s, and cannot change it for %s", files[2], e.Name)
	}
	config, err := transformer.ParseConfig([]byte(files[0]))
	b.Check(err)
	if tokeniser, err = pieces.Parse([]byte(files[1])); err != nil {
		b.Refuse("the tokeniser of %s: %w", e.Name, err)
	}
	return config, tokeniser, checkpoint
}

// sketch gives the model's shape without a download. One that is neither a preset's nor at hand counts as BERT-base.
func (e Pretrained) sketch(ctx context.Context) transformer.Config {
	if config, err := transformer.Sketch(ctx, e.Name); err == nil {
		return config
	}
	config := transformer.Base()
	switch name, _, _ := strings.Cut(e.Name, "@"); name {
	case MiniLM:
		config.Layers = 6
		config.Hidden = 384
		config.Inner = 1536
	case RoBERTa:
		config.Vocabulary = 50265
		config.Positions = 514
		config.Segments = 1
	}
	return config
}

func (e Pretrained) options(b *model.Builder, config transformer.Config) transformer.Options {
	o := transformer.Options{Mean: e.Pooling == "mean", Learning: nn.Group{Frozen: true}}
	if e.Tuning.Freeze {
		return o
	}
	if e.Tuning.FrozenLayers > config.Layers {
		b.Refuse("frozen-layers=%d, and %s has only %d", e.Tuning.FrozenLayers, e.Name, config.Layers)
	}
	o.Focus = b.Layer == corpus.SRL
	o.FrozenLayers = e.Tuning.FrozenLayers
	if !b.Group.Frozen && b.Recipe.Rate > 0 {
		o.Learning = nn.Group{Speed: e.Tuning.Rate / b.Recipe.Rate, WarmUp: e.Tuning.WarmUp, OwnDecay: true, Decay: e.Tuning.Decay}
	}
	return o
}

// corpusSentences are those of all three splits, as the encoder sees them.
func corpusSentences(b *model.Builder) (sentences [][]string) {
	if b.Corpus == nil {
		return nil
	}
	for _, s := range slices.Concat(b.Corpus.Train, b.Corpus.Dev, b.Corpus.Test) {
		if b.Layer == corpus.Segment {
			s.Words = corpus.Characters(s.Words...)
		}
		sentences = append(sentences, s.Words)
	}
	return sentences
}
