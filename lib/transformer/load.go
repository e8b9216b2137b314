package transformer

import (
	"cmp"
	"math/rand/v2"
	"strings"

	"github.com/trellis/trellis/lib/nn"
)

// A loader declares weights under BERT's names, and starts them from a checkpoint's tensors.
type loader struct {
	network *nn.Network
	config  Config
	weights *safetensors // nil leaves the weights to the network
	err     error
}

// prefix goes before the names of the network's arrays.
const prefix = "pretrained."

var (
	distilBERTNames = strings.NewReplacer(
		"encoder.layer", "transformer.layer",
		"self.query", "q_lin",
		"self.key", "k_lin",
		"self.value", "v_lin",
		"attention.output.dense", "attention.out_lin",
		"attention.output.LayerNorm", "sa_layer_norm",
		"intermediate.dense", "ffn.lin1",
		"output.dense", "ffn.lin2",
		"output.LayerNorm", "output_layer_norm",
	)
	tensorFlowNames = strings.NewReplacer("LayerNorm.weight", "LayerNorm.gamma", "LayerNorm.bias", "LayerNorm.beta")
)

// find gives the checkpoint's name for a tensor. One that was saved with a head has its family in front.
func (l *loader) find(name string) string {
	if l.config.Family == "distilbert" {
		name = distilBERTNames.Replace(name)
	}
	for _, family := range []string{"", strings.TrimPrefix(l.config.Family, "xlm-") + "."} {
		for _, own := range []string{family + name, family + tensorFlowNames.Replace(name)} {
			if _, found := l.weights.tensors[own]; found {
				return own
			}
		}
	}
	return name
}

func (l *loader) tensor(name string, shape ...int) nn.Init {
	if l.weights == nil {
		return nn.Zero
	}
	return func(values []float32, _ *rand.Rand) {
		l.err = cmp.Or(l.err, l.weights.read(l.find(name), values, shape...))
	}
}

// transposed reads a matrix that PyTorch keeps as [outputs, inputs].
func (l *loader) transposed(name string, inputs, outputs int) nn.Init {
	if l.weights == nil {
		return nn.Zero
	}
	return func(values []float32, _ *rand.Rand) {
		theirs := make([]float32, len(values))
		l.tensor(name, outputs, inputs)(theirs, nil)
		for i, value := range theirs {
			values[i%inputs*outputs+i/inputs] = value
		}
	}
}

func (l *loader) affine(name string, inputs, outputs int) nn.Affine {
	return nn.NewAffineFrom(l.network, prefix+name, inputs, outputs, l.transposed(name+".weight", inputs, outputs), l.tensor(name+".bias", outputs))
}

func (l *loader) norm(name string, size int) nn.Norm {
	norm := nn.NewNormFrom(l.network, prefix+name, size, l.tensor(name+".weight", size), l.tensor(name+".bias", size))
	norm.Epsilon = l.config.Epsilon
	return norm
}

func (l *loader) table(name string, rows int) *nn.Table {
	size := l.config.embeddingSize()
	return l.network.Embeddings(prefix+name, l.tensor(name+".weight", rows, size), rows, size)
}
