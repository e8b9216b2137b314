package tagger

import (
	"fmt"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model/input"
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
	knowledge
	stage string // begins the names of the weights of the first of two stacked chains
}

// inputs gives each word its vector out of context. For roles, that tells of the predicate: a recurrent encoder needs only
// a flag, and the others get the distance.
func (b builder) inputs() nn.Encoder {
	switch {
	case b.task.Task != corpus.SRL:
		return b.Embed(b.network, b.Material)
	case b.Encoder == WindowEncoder || b.Encoder == SentenceEncoder:
		return b.Embed(b.network, b.Material, nn.Embedding{Name: "distance", Size: 16, Symbols: input.Attribute("distance")})
	}
	words := b.Embed(b.network, b.Material)
	flag := nn.Embed(b.network, nn.Embedding{Name: "predicate", Size: 32, Symbols: func(e nn.Example) []string {
		flags := make([]string, len(e.Words))
		flags[e.Focus] = predicateLabel
		return flags
	}}, b.Examples)
	// Every role hangs on the flag, so it has no dropout, and starts about as long as a pretrained word vector.
	return nn.Join(words, nn.Map(flag, flag.Size(), func(_ *nn.Pass, x *graph.Node) *graph.Node { return graph.MulScalar(x, 4) }))
}

// encoder gives each word its vector in context.
func (b builder) encoder() nn.Encoder {
	n, x := b.network, b.inputs()
	activation := b.Activation.Apply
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
