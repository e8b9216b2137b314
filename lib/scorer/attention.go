package scorer

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/xla"
)

// Attention is the two-way scorer of arcs of Cheng et al. (2016). With a memory vector m[h] for each candidate head,
// a query runs over the words in each direction:
//
//	q[t] = GRU(q[t-1], x[t], soft[t-1]),   score[t,h] = vᵀtanh(m[h] + q[t]·D),   soft[t] = Σ_h softmax(score[t])[h]·m[h].
//
// So a word's head depends on the heads that its neighbours expect. Without SoftHeads, soft is 0.
type Attention struct {
	Hidden    int  `set:"top" min:"1" max:"8192" help:"the size of the memory and of the queries"`
	SoftHeads bool `set:"soft-heads" help:"each word's expected head feeds the next word's query"`
}

func init() { model.Register("attention", Attention{Hidden: 64, SoftHeads: true}) }

// Build gives the sum of the two directions.
func (s Attention) Build(b *model.Builder, size int) ArcScores {
	each := s.BuildEach(b, size)
	return func(p *nn.Pass, words, heads *Node) *Node {
		scores := each(p, words, heads)
		return Add(scores[0], scores[1])
	}
}

// BuildEach gives the scores from the left, and those from the right.
func (s Attention) BuildEach(b *model.Builder, size int) func(p *nn.Pass, words, heads *Node) []*Node {
	memory := nn.NewAffine(b.Network, "memory", size, s.Hidden)
	left := s.query(b, "left", size, xla.Forward)
	right := s.query(b, "right", size, xla.Backward)
	return func(p *nn.Pass, words, heads *Node) []*Node {
		m := Transpose(memory.Apply(p, heads), 0, 1)
		return []*Node{left(p, words, m), right(p, words, m)}
	}
}

// query declares one direction. Its memory is [lanes, 1+steps, Hidden].
func (s Attention) query(b *model.Builder, name string, size int, direction xla.Direction) func(p *nn.Pass, words, memory *Node) *Node {
	k := s.Hidden
	input := nn.NewAffine(b.Network, name, size, 3*k)
	params := []*nn.Param{
		b.Param(name+".u", nn.Glorot(k, k), k, 3*k),
		b.Param(name+".soft", nn.Glorot(k, 3*k), k, 3*k),
		b.Param(name+".d", nn.Glorot(k, k), k, k),
		b.Param(name+".v", nn.Glorot(k, 1), 1, 1, k),
	}
	part := func(x *Node, i int) *Node { return nn.Columns(x, i*k, (i+1)*k) }

	// The carry is q, soft and the scores, end to end.
	step := func(carry *Node, in, w []*Node) *Node {
		projected, goesOn, penalty := in[0], in[1], in[2]
		m, u, fromSoft, d, v := w[0], w[1], w[2], w[3], w[4]
		carry = Mul(carry, goesOn)
		x := Add(projected, MatMul(part(carry, 1), fromSoft))
		recurrent := MatMul(part(carry, 0), u)
		reset := Sigmoid(Add(part(x, 0), part(recurrent, 0)))
		keep := Sigmoid(Add(part(x, 1), part(recurrent, 1)))
		q := Add(Mul(keep, part(carry, 0)), Mul(OneMinus(keep), Tanh(Add(part(x, 2), Mul(reset, part(recurrent, 2))))))
		scores := ReduceSum(Mul(Tanh(Add(m, InsertAxes(MatMul(q, d), 1))), v), 2)
		soft := ZerosLike(q)
		if s.SoftHeads {
			soft = ReduceSum(Mul(InsertAxes(Softmax(Add(scores, penalty), 1), -1), m), 1)
		}
		return Concatenate([]*Node{q, soft, scores}, 1)
	}
	return func(p *nn.Pass, words, memory *Node) *Node {
		weights := []*Node{memory}
		for _, param := range params {
			weights = append(weights, p.Weights(param))
		}
		zero := ScalarZero(words.Graph(), words.DType())
		goesOn := InsertAxes(ConvertDType(p.Reaches(-int(direction)), words.DType()), -1)
		penalty := Where(Candidates(p.Sequences), zero, Scalar(words.Graph(), words.DType(), -1e9))
		width := 2*k + memory.Shape().Dim(1)
		start := BroadcastToDims(zero, memory.Shape().Dim(0), width)
		carries := xla.Scan(direction, start, []*Node{input.Apply(p, words), goesOn, penalty}, weights, step)
		return nn.Columns(carries, 2*k, width)
	}
}
