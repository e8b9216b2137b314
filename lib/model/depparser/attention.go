package depparser

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/xla"
)

// attention is the two-way scorer of Cheng et al. (2016). With a memory vector m[h] for each candidate head,
// a query runs over the words in each direction:
//
//	q[t] = GRU(q[t-1], x[t], soft[t-1]),   score[t,h] = vᵀtanh(m[h] + q[t]·D),   soft[t] = Σ_h softmax(score[t])[h]·m[h].
//
// So a word's head depends on the heads that its neighbours expect. Without SoftHeads, soft is 0.
func (b builder) attention(size int) arcScorer {
	memory := b.project("memory", size, b.Top)
	left, right := b.query("left", size, xla.Forward), b.query("right", size, xla.Backward)
	return func(p *nn.Pass, words, heads *Node) []*Node {
		m := Transpose(memory(p, heads), 0, 1)
		return []*Node{left(p, words, m), right(p, words, m)}
	}
}

// query declares one direction. Its memory is [lanes, 1+steps, Top].
func (b builder) query(name string, size int, direction xla.Direction) func(p *nn.Pass, words, memory *Node) *Node {
	n, k := b.network, b.Top
	input := nn.NewAffine(n, name, size, 3*k)
	params := []*nn.Param{
		n.Param(name+".u", nn.Glorot(k, k), k, 3*k), n.Param(name+".soft", nn.Glorot(k, 3*k), k, 3*k),
		n.Param(name+".d", nn.Glorot(k, k), k, k), n.Param(name+".v", nn.Glorot(k, 1), 1, 1, k),
	}
	return func(p *nn.Pass, words, memory *Node) *Node {
		g, lanes, heads := words.Graph(), memory.Shape().Dim(0), memory.Shape().Dim(1)
		weights := []*Node{memory}
		for _, param := range params {
			weights = append(weights, p.Weights(param))
		}
		goesOn := InsertAxes(ConvertDType(p.Reaches(-int(direction)), words.DType()), -1)
		penalty := Where(candidates(p.Sequences), Scalar(g, words.DType(), 0), Scalar(g, words.DType(), -1e9))
		part := func(x *Node, i int) *Node { return Slice(x, AxisRange(), AxisRange(i*k, (i+1)*k)) }

		// The carry is q, soft and the scores, end to end.
		start := BroadcastToDims(ScalarZero(g, words.DType()), lanes, 2*k+heads)
		carries := xla.Scan(direction, start, []*Node{input.Apply(p, words), goesOn, penalty}, weights, func(carry *Node, in, w []*Node) *Node {
			m, u, fromSoft, d, v := w[0], w[1], w[2], w[3], w[4]
			carry = Mul(carry, in[1])
			x, recurrent := Add(in[0], MatMul(part(carry, 1), fromSoft)), MatMul(part(carry, 0), u)
			reset, keep := Sigmoid(Add(part(x, 0), part(recurrent, 0))), Sigmoid(Add(part(x, 1), part(recurrent, 1)))
			q := Add(Mul(keep, part(carry, 0)), Mul(OneMinus(keep), Tanh(Add(part(x, 2), Mul(reset, part(recurrent, 2))))))
			scores := ReduceSum(Mul(Tanh(Add(m, InsertAxes(MatMul(q, d), 1))), v), 2)
			soft := ZerosLike(q)
			if b.SoftHeads {
				soft = ReduceSum(Mul(InsertAxes(Softmax(Add(scores, in[2]), 1), -1), m), 1)
			}
			return Concatenate([]*Node{q, soft, scores}, 1)
		})
		return Slice(carries, AxisRange(), AxisRange(), AxisRange(2*k))
	}
}
