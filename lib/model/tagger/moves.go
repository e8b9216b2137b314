package tagger

import (
	"errors"
	"math"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/trellis/trellis/lib/loss"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/train"
)

// labelSize is the size of a tag's embedding.
const labelSize = 50

// moves scores one tag after another. Its matrices have one more row, for the start, and one more column, for the end.
type moves struct {
	learned func(p *nn.Pass) *graph.Node // nil under WLL
	mask    [][]float32                  // -Inf where a move is forbidden
}

func (b builder) moves(labels *nn.Param) moves {
	var m moves
	ends := append(slices.Clone(b.tags), "")
	for _, from := range ends {
		row := make([]float32, len(ends))
		for i, to := range ends {
			if (b.Loss == model.SLL || b.Constrained) && !b.task.allows(from, to) {
				row[i] = float32(math.Inf(-1))
			}
		}
		m.mask = append(m.mask, row)
	}
	switch {
	case b.Loss == model.WLL:
	case b.Transitions == SparseTransitions:
		m.learned = b.sparseMoves(ends)
	case b.Transitions == EmbeddingTransitions:
		m.learned = b.embeddedMoves(labels)
	default:
		table := b.network.Param(b.stage+"moves", nn.Zero, len(ends), len(ends))
		m.learned = func(p *nn.Pass) *graph.Node { return p.Weights(table) }
	}
	return m
}

// sparseMoves is w·f(from, to), with a feature for the pair of tags, one for the pair of their letters (B, I, …)
// and one for the pair of their labels. So B-NP after E-PP shares what S-NP after S-PP has learned.
func (b builder) sparseMoves(ends []string) func(p *nn.Pass) *graph.Node {
	index := map[[3]string]int32{}
	var features [][][]int32
	for _, from := range ends {
		var row [][]int32
		for _, to := range ends {
			var own []int32
			for _, key := range [][3]string{{"tags", from, to}, {"letters", from[:min(1, len(from))], to[:min(1, len(to))]}, {"labels", labelOf(from), labelOf(to)}} {
				if _, found := index[key]; !found {
					index[key] = int32(len(index))
				}
				own = append(own, index[key])
			}
			row = append(row, own)
		}
		features = append(features, row)
	}
	weights := b.network.Param(b.stage+"moves", nn.Zero, len(index))
	return func(p *nn.Pass) *graph.Node {
		w := p.Weights(weights)
		return graph.ReduceSum(graph.Gather(w, graph.InsertAxes(graph.Const(w.Graph(), features), -1)), 2)
	}
}

// embeddedMoves is emb(from)ᵀ W emb(to), where the start and the end have an embedding too.
func (b builder) embeddedMoves(labels *nn.Param) func(p *nn.Pass) *graph.Node {
	edge := b.network.Param("moves.edge", nn.Glorot(labelSize, labelSize), 1, labelSize)
	form := b.network.Param("moves", nn.Zero, labelSize, labelSize)
	return func(p *nn.Pass) *graph.Node {
		all := graph.Concatenate([]*graph.Node{p.Weights(labels), p.Weights(edge)}, 0)
		return graph.Einsum("fe,te->ft", graph.MatMul(all, p.Weights(form)), all)
	}
}

// chain joins the moves to emissions.
func (m moves) chain(p *nn.Pass, emissions *graph.Node) loss.Chain {
	all := graph.Const(emissions.Graph(), m.mask)
	if m.learned != nil {
		all = graph.Add(all, m.learned(p))
	}
	tags, edge := graph.AxisRange(0, len(m.mask)-1), graph.AxisElem(len(m.mask)-1)
	return loss.Chain{
		Sequences: p.Sequences, Emissions: emissions,
		Transitions: graph.Slice(all, tags, tags), Start: graph.Reshape(graph.Slice(all, edge, tags), -1), Stop: graph.Reshape(graph.Slice(all, tags, edge), -1),
	}
}

// Transitions gives a chain's scores for one tag after another. They are all 0 under WLL, which learns none.
// It is meant for notebooks, so it panics if the model's output is no chain.
func (m *Model) Transitions() result.Transitions {
	o, ok := m.output.(*chainOutput)
	if !ok {
		panic(errors.New("only a model with output=chain has a table of transitions"))
	}
	values, err := m.network.Computation(func(p *nn.Pass) []*graph.Node {
		return []*graph.Node{o.moves.chain(p, graph.Zeros(p.Before.Graph(), shapes.Make(dtypes.Float32))).Transitions}
	}).Values(nn.NewBatch(train.Grid{Steps: 1, Lanes: 1}, nil, nil))
	if err != nil {
		panic(err)
	}
	t := result.Transitions{TagSet: m.tags}
	for from := range slices.Chunk(values[0], len(m.tags)) {
		row := make([]float64, len(from))
		widen(row, from)
		t.Scores = append(t.Scores, row)
	}
	return t
}
