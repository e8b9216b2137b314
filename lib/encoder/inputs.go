// Package encoder holds the parts that turn words into vectors, one to a file.
//
// [Inputs] reads each word out of context. The others read the vectors of the encoder Below them, and any of them goes
// under any neural head. An encoder of your own is a struct like these: see docs/parts.md.
package encoder

import (
	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/task"
)

// Inputs gives each word its vector out of context: its embedding and those of its features, its tags and its spelling,
// end to end. For semantic roles it also tells each word of the predicate. A pretrained transformer, if one is named,
// adds its vector of the word in context.
type Inputs struct {
	Words       Words
	Features    Features
	Tags        Tags          `when:"tags!=none"`
	Characters  model.Encoder `set:"characters" optional:"" prefix:"characters-" help:"the encoder of each word's characters"`
	Dropout     float64       `set:"input-dropout" min:"0" max:"0.99" help:"on the embeddings"`
	Transformer Pretrained
}

// Plain reads lower-case words, by embeddings of size 100 that are learned from scratch, and a parser's tags.
func Plain() Inputs {
	return Inputs{
		Words:       Words{Size: 100, Rare: 0.5},
		Features:    Features{Rare: 0.5, Gazetteer: Builtin},
		Tags:        Tags{Size: 64},
		Dropout:     0.4,
		Transformer: FineTuned(""),
	}
}

func init() { model.Register("inputs", Plain()) }

// Build declares the embeddings.
func (e Inputs) Build(b *model.Builder) nn.Encoder {
	parts := []nn.Encoder{b.Encoder(e.Words)}
	if len(e.Features.Names) > 0 {
		parts = append(parts, b.Encoder(e.Features))
	}
	if e.Tags.Size > 0 && len(b.TagSets) > 0 {
		parts = append(parts, b.Encoder(e.Tags))
	}
	roles := b.Layer == corpus.SRL
	if roles && b.ShortSighted {
		parts = append(parts, nn.Embed(b.Network, nn.Embedding{Name: "distance", Size: 16, Symbols: Attribute("distance")}, b.Examples))
	}
	if e.Characters != nil {
		parts = append(parts, b.Encoder(e.Characters))
	}
	inputs := nn.Dropout(nn.Join(parts...), e.Dropout)
	if e.Transformer.Name != "" {
		inputs = nn.Join(inputs, b.Encoder(e.Transformer))
	}
	if roles && !b.ShortSighted {
		return nn.Join(inputs, predicateFlag(b))
	}
	return inputs
}

// predicateFlag marks the predicate. Every role hangs on it, so it has no dropout, and starts about as long as
// a pretrained word vector.
func predicateFlag(b *model.Builder) nn.Encoder {
	flags := func(e nn.Example) []string {
		flags := make([]string, len(e.Words))
		flags[e.Focus] = task.PredicateLabel
		return flags
	}
	flag := nn.Embed(b.Network, nn.Embedding{Name: "predicate", Size: 32, Symbols: flags}, b.Examples)
	return nn.Map(flag, flag.Size(), func(_ *nn.Pass, x *graph.Node) *graph.Node { return graph.MulScalar(x, 4) })
}
