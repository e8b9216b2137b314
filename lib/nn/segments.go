package nn

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/xla"
)

const segmentHidden = 64

// A SegmentScorer scores each label for each run of words i..j, up to some width:
//
//	score[i,j] = tanh(h[i]·A + h[j]·B + width[j-i])·V + Σ_{k=i..j} h[k]·W.
type SegmentScorer struct {
	first, last, inside, out Affine
	widths                   *Param
}

// NewSegmentScorer declares the weights for vectors of that size.
func NewSegmentScorer(n *Network, name string, size, longest, labels int) SegmentScorer {
	return SegmentScorer{
		first: NewAffine(n, name+".first", size, segmentHidden), last: NewAffine(n, name+".last", size, segmentHidden),
		inside: NewAffine(n, name+".inside", size, labels), out: NewAffine(n, name+".out", segmentHidden, labels),
		widths: n.Param(name+".widths", Uniform(0.1), 1, 1, longest, segmentHidden),
	}
}

// Apply maps h, [steps, lanes, size], to [steps, lanes, j-i, labels], by the cell of word i.
// The scores of runs that pass their sentence's end mean nothing.
func (s SegmentScorer) Apply(p *Pass, h *Node) *Node {
	longest := s.widths.dims[2]
	ahead := func(x *Node) *Node {
		var rows []*Node
		for width := range longest {
			rows = append(rows, xla.Delay(x, -width))
		}
		return Stack(rows, 2)
	}
	ends := Tanh(Add(Add(InsertAxes(s.first.Apply(p, h), 2), ahead(s.last.Apply(p, h))), p.Weights(s.widths)))
	upTo := ConvertDType(LowerTriangular(h.Graph(), longest), h.DType()) // [j-i, k-i]
	return Add(s.out.Apply(p, ends), Transpose(Einsum("slky,wk->slyw", ahead(s.inside.Apply(p, h)), upTo), 2, 3))
}
