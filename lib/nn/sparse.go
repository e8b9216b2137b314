package nn

import (
	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/feature"
)

// Features describe a linear model over sparse features: each word's vector is the sum of one learned row for each
// of its features.
type Features struct {
	Name      string
	Size      int
	Templates []feature.Template
	Cutoff    int     // a feature counts only if the training set has it more often than this
	Dropout   float64 // the share of features dropped in training, which stands in for a classical CRF's L2 penalty
}

// Sparse declares the features' weights, and gives their encoder. A reopened network needs no examples.
func Sparse(n *Network, f Features, training []Example) HostEncoder {
	s := &sparse{templates: f.Templates, dropout: f.Dropout}
	s.vocabulary = n.OpenVocabulary(f.Name, func() []string {
		var seen census
		for _, example := range training {
			feature.Apply(f.Templates, example.Sentence, example.Focus, func(_ int, feature []byte) { seen.add(string(feature)) })
		}
		return seen.above(f.Cutoff)
	})
	s.table = n.Table(f.Name, Zero, len(s.vocabulary.symbols), f.Size)
	return s
}

type sparse struct {
	templates  []feature.Template
	dropout    float64
	vocabulary *Vocabulary
	table      *Table
	input      Input
}

func (s *sparse) Size() int { return s.table.dim }

func (s *sparse) Feed(b *Batch) {
	uses := make([]Use, 0, b.Cells()*len(s.templates))
	for _, place := range b.Places {
		example := b.Examples[place.Example]
		feature.Apply(s.templates, example.Sentence, example.Focus, func(word int, feature []byte) {
			if b.Random != nil && b.Random.Float64() < s.dropout {
				return
			}
			if row, found := s.vocabulary.numbers[string(feature)]; found {
				uses = append(uses, Use{Cell: int32(b.Cell(place, word)), Row: row})
			}
		})
	}
	b.Rows(&s.input, s.table, uses, b.Steps, b.Lanes)
}

// A HostEncoder is an encoder whose vectors the host has without XLA: one input from a table, times a number.
type HostEncoder interface {
	Encoder
	// Fed gives that input of a batch that has been fed, and the number.
	Fed(b *Batch) (values []float32, scale float32)
}

func (s *sparse) Fed(b *Batch) ([]float32, float32) {
	if b.Random != nil {
		return b.Value(&s.input), float32(1 / (1 - s.dropout))
	}
	return b.Value(&s.input), 1
}

func (s *sparse) Encode(p *Pass) *graph.Node {
	if p.Training() {
		return graph.MulScalar(p.Input(&s.input), 1/(1-s.dropout))
	}
	return p.Input(&s.input)
}
