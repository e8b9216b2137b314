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
func Sparse(n *Network, f Features, training []Example) Encoder {
	s := &sparse{templates: f.Templates, dropout: f.Dropout}
	s.vocabulary = n.Vocabulary(f.Name, func() []string {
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
				uses = append(uses, Use{int32(b.Cell(place, word)), row})
			}
		})
	}
	b.Rows(&s.input, s.table, uses, b.Steps, b.Lanes)
}

func (s *sparse) Encode(p *Pass) *graph.Node {
	if p.Training() {
		return graph.MulScalar(p.Input(&s.input), 1/(1-s.dropout))
	}
	return p.Input(&s.input)
}
