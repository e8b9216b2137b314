package nn

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/trellis/trellis/lib/xla"
)

// A SpanScorer scores each label for every span of a batch's sentences. For the words i to j,
//
//	score[i,j] = activation(first[i] + last[j])·V + b,
//
// where first and last are the two halves of each word's vector. That equals a hidden layer over the two words'
// vectors end to end, but multiplies each word by the layer's weights once, not once for each of its spans.
//
// The spans are a list: the sentences in the order of the batch's Places, and each one's spans in the order of
// spans.Space. A kernel, or an XLA loop, takes them a lot at a time and stops at the list's end, so batches with few spans and
// with many share a program, and each pays for its own.
type SpanScorer struct {
	out         Affine
	activation  Activation
	list, spans Input
}

// spanLot is the number of spans in one turn of the loop.
const spanLot = 1024

// NewSpanScorer declares V and b, for words' vectors of size 2·hidden. b starts low, as most spans have no label.
func NewSpanScorer(n *Network, name string, hidden, labels int, activation Activation) *SpanScorer {
	low := func(values []float32, _ *rand.Rand) {
		for i := range values {
			values[i] = -2 - float32(math.Log(float64(labels)))
		}
	}
	return &SpanScorer{out: Affine{n.Param(name+".w", Glorot(hidden, labels), hidden, labels), n.Param(name+".b", low, labels)}, activation: activation}
}

// Feed lists the batch's spans. marks has the gold label of each, which is negative if it has none; or it is nil.
func (s *SpanScorer) Feed(b *Batch, marks []int32) {
	spans := 0
	for _, place := range b.Places {
		spans += place.Length * (place.Length + 1) / 2
	}
	// There is room for the most spans that the grid can have, unless it is so high that this would waste much memory.
	room := b.Cells() * min(b.Steps+1, 256) / 2
	for room < spans {
		room *= 2
	}
	list := make([]int32, (room+spanLot-1)/spanLot*3*spanLot)
	span := 0
	add := func(first, last int, mark int32) {
		at := span/spanLot*3*spanLot + span%spanLot
		list[at], list[at+spanLot], list[at+2*spanLot] = int32(first), int32(last), mark
		span++
	}
	for _, place := range b.Places {
		for last := range place.Length {
			for first := last; first >= 0; first-- {
				mark := int32(-1)
				if marks != nil {
					mark = marks[span]
				}
				add(b.Cell(place, first), b.Cell(place, last), mark)
			}
		}
	}
	b.Ints(&s.spans, []int32{int32(spans)})
	for span%spanLot > 0 {
		add(0, 0, -1)
	}
	b.Ints(&s.list, list, len(list)/(3*spanLot), 3, spanLot)
}

// Apply maps h, [steps, lanes, 2·hidden], to a summary of each span's scores, [spans and padding, the summary's size].
// The rows of padding mean nothing.
func (s *SpanScorer) Apply(p *Pass, h *Node, summary SpanSummary) *Node {
	if !xla.HasKernels(h) || s.activation != TanhActivation && s.activation != ReLUActivation {
		return s.loop(p, h, summary)
	}
	h.AssertDims(p.Before.Shape().Dim(0), p.Before.Shape().Dim(1), 2*s.out.w.dims[0]) // The kernel trusts its shapes.
	options := []int32{int32(summary), 0}
	if s.activation == ReLUActivation {
		options[1] = 1
	}
	list := p.Input(&s.list)
	learned := []*Node{h, p.Weights(s.out.w), p.Weights(s.out.b)}
	inputs := slices.Concat(learned, []*Node{list, p.Input(&s.spans), p.Before, Const(h.Graph(), options)})
	rows := xla.Kernel("spans", inputs, shapes.Make(h.DType(), list.Shape().Dim(0)*spanLot, s.Size(summary)))[0]
	if summary == BestLabel {
		return rows
	}
	return xla.WithGradient(rows, learned, func(dy *Node) []*Node {
		return xla.Kernel("spans_gradient", append(inputs, dy), xla.ShapesOf(learned...)...)
	})
}

// Listed is true in the rows of Apply's result that are spans, and false in padding.
func (s *SpanScorer) Listed(p *Pass) *Node {
	rows := shapes.Make(dtypes.Int32, p.Input(&s.list).Shape().Dim(0)*spanLot)
	return LessThan(Iota(p.Before.Graph(), rows, 0), p.Input(&s.spans))
}

// loop is Apply without a kernel.
func (s *SpanScorer) loop(p *Pass, h *Node, summary SpanSummary) *Node {
	g := h.Graph()
	list := p.Input(&s.list)
	lots := Div(AddScalar(p.Input(&s.spans), spanLot-1), Const(g, int32(spanLot)))
	size := s.Size(summary)
	hidden := h.Shape().Dim(-1) / 2
	h = Reshape(h, -1, 2*hidden)
	learned := []*Node{Slice(h, AxisRange(), AxisRange(0, hidden)), Slice(h, AxisRange(), AxisRange(hidden)), p.Weights(s.out.w), p.Weights(s.out.b)}
	row := func(lot *Node, i int) *Node { return Reshape(Slice(lot, AxisElem(i)), spanLot) }
	cells := func(lot *Node, end int) *Node { return InsertAxes(row(lot, end), -1) }
	join := func(lot, first, last *Node) *Node {
		return Add(Gather(first, cells(lot, 0)), Gather(last, cells(lot, 1)))
	}
	top := func(lot, joined, v, b *Node) *Node {
		return summary.of(Add(MatMul(s.activation.Apply(joined), v), InsertAxes(b, 0)), row(lot, 2))
	}

	blank := Zeros(g, shapes.Make(dtypes.Float32, list.Shape().Dim(0), spanLot, size))
	rows := xla.For(lots, xla.Forward, []*Node{blank}, append(slices.Clone(learned), list), func(t *Node, rows, in []*Node) []*Node {
		lot := xla.At(in[4], t)
		return []*Node{xla.Put(rows[0], t, top(lot, join(lot, in[0], in[1]), in[2], in[3]))}
	})[0]
	// The loop for the gradient computes each lot's hidden layer again, which costs less than keeping them all.
	return Reshape(xla.WithGradient(rows, learned, func(dy *Node) []*Node {
		var zeros []*Node
		for _, x := range learned {
			zeros = append(zeros, ZerosLike(x))
		}
		return xla.For(lots, xla.Forward, zeros, append(slices.Clone(learned), list, dy), func(t *Node, sums, in []*Node) []*Node {
			lot := xla.At(in[4], t)
			joined := join(lot, in[0], in[1])
			d := Gradient(ReduceAllSum(Mul(top(lot, joined, in[2], in[3]), StopGradient(xla.At(in[5], t)))), joined, in[2], in[3])
			return []*Node{
				xla.AddRows(sums[0], cells(lot, 0), d[0]), xla.AddRows(sums[1], cells(lot, 1), d[0]),
				Add(sums[2], d[1]), Add(sums[3], d[2]),
			}
		})
	}), -1, size)
}
