package tagger

import (
	"fmt"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/feature"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/xla"
)

// A builder declares the parts of one model. For a saved model it has no material.
type builder struct {
	Config
	material
	task    task
	network *nn.Network
	tags    []string
}

// gazetteers gives each class of name an embedding of how a word matches its list: as B, I, E or S of a name, or not at all.
func (b builder) gazetteers() []nn.Embedding {
	entries := b.network.Vocabulary("gazetteer", func() []string { return b.names })
	gazetteer := feature.NewGazetteer(entries.Symbols())
	var all []nn.Embedding
	for i, class := range gazetteer.Classes() {
		all = append(all, nn.Embedding{Name: fmt.Sprint("gazetteer", i+1), Size: 5, Symbols: func(e nn.Example) []string { return gazetteer.Match(class, e.Words) }})
	}
	return all
}

func attribute(name string) nn.Symbols {
	return func(e nn.Example) []string { return feature.Attribute(name, e.Sentence, e.Focus) }
}

// bigram pairs each word with the one before it (-1) or after it (+1).
func bigram(offset int) nn.Symbols {
	return func(e nn.Example) []string {
		symbols := feature.Each(e.Words, feature.Normal)
		normal := slices.Clone(symbols)
		for i := range symbols {
			if symbols[i] += "\t"; i+offset >= 0 && i+offset < len(symbols) {
				symbols[i] += normal[i+offset]
			}
		}
		return symbols
	}
}

// embeddings lists what each word is looked up as.
func (b builder) embeddings() []nn.Embedding {
	all := []nn.Embedding{{Name: "word", Size: b.Embedding, Symbols: attribute("lower"), Rare: b.Rare, Vectors: b.vectors}}
	for _, name := range b.Features {
		switch name {
		case "caps":
			all = append(all, nn.Embedding{Name: name, Size: 8, Symbols: attribute(name)})
		case "pos":
			all = append(all, nn.Embedding{Name: name, Size: 50, Symbols: attribute(name)})
		case "shape", "chunk":
			all = append(all, nn.Embedding{Name: name, Size: 16, Symbols: attribute(name), Rare: b.Rare})
		case "suffix", "prefix":
			all = append(all, nn.Embedding{Name: name, Size: 16, Symbols: attribute(name + "2"), Rare: b.Rare})
		case "bigram":
			all = append(all, nn.Embedding{Name: "before", Size: 50, Symbols: bigram(-1), Rare: 2 * b.Rare},
				nn.Embedding{Name: "after", Size: 50, Symbols: bigram(1), Rare: 2 * b.Rare})
		case "gazetteer":
			all = append(all, b.gazetteers()...)
		}
	}
	if b.task.Task == corpus.SRL {
		all = append(all, b.predicate())
	}
	return all
}

// predicate tells each word about the predicate. A recurrent encoder needs only a flag; the others get the distance.
func (b builder) predicate() nn.Embedding {
	if b.Encoder == WindowEncoder || b.Encoder == SentenceEncoder {
		return nn.Embedding{Name: "distance", Size: 16, Symbols: attribute("distance")}
	}
	return nn.Embedding{Name: "predicate", Size: 32, Symbols: func(e nn.Example) []string {
		flags := make([]string, len(e.Words))
		flags[e.Focus] = predicateLabel
		return flags
	}}
}

// inputs gives each word its vector out of context.
func (b builder) inputs() nn.Encoder {
	var parts []nn.Encoder
	for _, embedding := range b.embeddings() {
		parts = append(parts, nn.Embed(b.network, embedding, b.examples))
	}
	switch b.Characters {
	case CharacterLSTM:
		parts = append(parts, nn.CharacterLSTM(b.network, "characters", b.Spelling/2, b.examples))
	case CharacterCNN:
		parts = append(parts, nn.CharacterCNN(b.network, "characters", b.Spelling, b.examples))
	}
	return nn.Dropout(nn.Join(parts...), b.InputDropout)
}

func (a Activation) apply(x *graph.Node) *graph.Node {
	switch a {
	case HardTanh:
		return nn.HardTanh(x)
	case ReLU:
		return nn.ReLU(x)
	default:
		return graph.Tanh(x)
	}
}

// encoder gives each word its vector in context.
func (b builder) encoder() nn.Encoder {
	n, x := b.network, b.inputs()
	activation := b.Activation.apply
	for layer := range b.Layers {
		name, dropout := fmt.Sprint("layer", layer+1), b.Dropout
		switch {
		case b.Encoder == LSTMEncoder:
			x = nn.LSTM(n, name, x, b.Hidden, xla.Forward)
		case b.Encoder == BiLSTMEncoder:
			x = nn.BiLSTM(n, name, x, b.Hidden)
		case b.Encoder == HighwayEncoder: // The layers take turns in direction, and have their own dropout.
			x, dropout = nn.HighwayLSTM(n, name, x, b.Hidden, []xla.Direction{xla.Forward, xla.Backward}[layer%2], dropout), 0
		case layer > 0:
			x = nn.Linear(n, name, x, b.Hidden, activation)
		case b.Encoder == SentenceEncoder:
			x = nn.SentenceCNN(n, name, x, b.Radius, b.Hidden)
		default:
			x = nn.Linear(n, name, nn.Window(n, name, x, b.Radius), b.Hidden, activation)
		}
		x = nn.Dropout(x, dropout)
	}
	if b.Top > 0 {
		x = nn.Linear(n, "top", x, b.Top, activation)
	}
	return x
}
