package scorer

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/task"
)

// Transitions is a part that scores one tag after another.
type Transitions interface {
	// Build gives the graph of the scores, [from, to]. tags ends with "", which stands for the start and for the end.
	Build(b *model.Builder, tags []string) func(p *nn.Pass) *Node
}

// Table has one weight for each pair of tags.
type Table struct{}

// SparseTransitions is w·f(from, to), with a feature for the pair of tags, one for the pair of their letters (B, I, …)
// and one for the pair of their labels. So B-NP after E-PP shares what S-NP after S-PP has learned.
type SparseTransitions struct{}

// LabelEmbeddings gives each tag a vector, from which come both the scores of moves and those of words:
//
//	move(from, to) = emb(from)ᵀ·W·emb(to),  emission(i, tag) = (h[i]·V)ᵀ·emb(tag).
type LabelEmbeddings struct{}

func init() {
	model.Register("table", Table{})
	model.Register("sparse", SparseTransitions{})
	model.Register("embedding", LabelEmbeddings{})
}

// Build declares the table.
func (t Table) Build(b *model.Builder, tags []string) func(p *nn.Pass) *Node {
	table := t.Declare(b, tags)
	return func(p *nn.Pass) *Node { return p.Weights(table) }
}

// Declare gives the table itself.
func (Table) Declare(b *model.Builder, tags []string) *nn.Param {
	return b.Param("moves", nn.Zero, len(tags), len(tags))
}

// Build declares a weight for each feature.
func (SparseTransitions) Build(b *model.Builder, tags []string) func(p *nn.Pass) *Node {
	letter := func(tag string) string { return tag[:min(1, len(tag))] }
	numbers := map[[3]string]int32{}
	features := make([][][]int32, len(tags))
	for i, from := range tags {
		features[i] = make([][]int32, len(tags))
		for j, to := range tags {
			for _, key := range [][3]string{{"tags", from, to}, {"letters", letter(from), letter(to)}, {"labels", task.LabelOf(from), task.LabelOf(to)}} {
				if _, found := numbers[key]; !found {
					numbers[key] = int32(len(numbers))
				}
				features[i][j] = append(features[i][j], numbers[key])
			}
		}
	}
	weights := b.Param("moves", nn.Zero, len(numbers))
	return func(p *nn.Pass) *Node {
		w := p.Weights(weights)
		return ReduceSum(Gather(w, InsertAxes(Const(w.Graph(), features), -1)), 2)
	}
}

// labelSize is the size of a tag's embedding.
const labelSize = 50

// Build gives moves alone, from embeddings that no emission shares.
func (e LabelEmbeddings) Build(b *model.Builder, tags []string) func(p *nn.Pass) *Node {
	return e.Declare(b, len(tags)-1).Moves(b)
}

// Declare declares the vectors of that many tags.
func (LabelEmbeddings) Declare(b *model.Builder, tags int) TagVectors {
	return TagVectors{b.Param("labels", nn.Glorot(labelSize, labelSize), tags, labelSize), tags}
}

// TagVectors are the embeddings of [LabelEmbeddings].
type TagVectors struct {
	vectors *nn.Param
	tags    int
}

// Emissions scores each tag of each word.
func (t TagVectors) Emissions(b *model.Builder, h nn.Encoder) nn.Encoder {
	query := nn.Linear(b.Network, "emissions", h, labelSize, nil)
	return nn.Map(query, t.tags, func(p *nn.Pass, x *Node) *Node { return Einsum("sle,te->slt", x, p.Weights(t.vectors)) })
}

// Moves scores each move. The start and the end have an embedding too.
func (t TagVectors) Moves(b *model.Builder) func(p *nn.Pass) *Node {
	edge := b.Param("moves.edge", nn.Glorot(labelSize, labelSize), 1, labelSize)
	form := b.Param("moves", nn.Zero, labelSize, labelSize)
	return func(p *nn.Pass) *Node {
		all := Concatenate([]*Node{p.Weights(t.vectors), p.Weights(edge)}, 0)
		return Einsum("fe,te->ft", MatMul(all, p.Weights(form)), all)
	}
}
