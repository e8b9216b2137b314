package tagger

import (
	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/nn"
)

// sparse gives each word that many scores from the features of the templates.
func (b builder) sparse(size int) nn.Encoder {
	features := nn.Features{Name: b.stage + "sparse", Size: size, Templates: b.templates, Cutoff: b.Cutoff, Dropout: b.SparseDropout}
	return nn.Sparse(b.network, features, b.Examples)
}

// weights are for the sparse features that no template over a sentence can state: those of segments, of links and of
// another chain's tags. Each feature has a row of scores.
type weights struct {
	features *nn.Vocabulary
	table    *nn.Table
	size     int
	dropout  float64
	input    nn.Input
}

// weights declares a row for each feature that list emits for some training example, more often than the cutoff.
func (b builder) weights(name string, size int, list func(example int, emit func(feature []byte))) *weights {
	w := &weights{size: size, dropout: b.SparseDropout}
	w.features = b.network.Vocabulary(name, func() (features []string) {
		counts := map[string]int{}
		for example := range b.Examples {
			list(example, func(feature []byte) {
				if counts[string(feature)]++; counts[string(feature)] == b.Cutoff+1 {
					features = append(features, string(feature))
				}
			})
		}
		return features
	})
	w.table = b.network.Table(name, nn.Zero, len(w.features.Symbols()), size)
	return w
}

// use adds a feature's row to a cell, unless training never saw it or dropout takes it.
func (w *weights) use(uses []nn.Use, b *nn.Batch, cell int, feature []byte) []nn.Use {
	row := w.features.Number(string(feature))
	if row < 0 || b.Random != nil && b.Random.Float64() < w.dropout {
		return uses
	}
	return append(uses, nn.Use{Cell: int32(cell), Row: row})
}

func (w *weights) Size() int { return w.size }

func (w *weights) Encode(p *nn.Pass) *graph.Node {
	if p.Training() {
		return graph.MulScalar(p.Input(&w.input), 1/(1-w.dropout))
	}
	return p.Input(&w.input)
}

// spellFeature writes a feature over the buffer, with a tab after each of its values.
func spellFeature(buffer []byte, values ...string) []byte {
	buffer = buffer[:0]
	for _, value := range values {
		buffer = append(append(buffer, value...), '\t')
	}
	return buffer
}
