package encoder

import (
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
)

// CharacterLSTM gives each word the last states of a forward and a backward LSTM over its characters (Lample et al. 2016).
type CharacterLSTM struct {
	Size int `set:"spelling" min:"2" max:"4096" help:"the size of the vector of a word's characters"`
}

// CharacterCNN gives each word the maximum of each filter over its characters (Chiu and Nichols 2016).
type CharacterCNN struct {
	Size int `set:"spelling" min:"2" max:"4096" help:"the size of the vector of a word's characters"`
}

func init() {
	model.Register("characters-lstm", CharacterLSTM{Size: 50})
	model.Register("characters-cnn", CharacterCNN{Size: 50})
}

// Build declares the two LSTMs.
func (c CharacterLSTM) Build(b *model.Builder) nn.Encoder {
	return nn.CharacterLSTM(b.Network, "characters", c.Size/2, b.Examples)
}

// Build declares the filters.
func (c CharacterCNN) Build(b *model.Builder) nn.Encoder {
	return nn.CharacterCNN(b.Network, "characters", c.Size, b.Examples)
}
