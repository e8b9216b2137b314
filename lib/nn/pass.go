package nn

import (
	"math"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/trellis/trellis/lib/xla"
)

// A Pass is one graph being built: it gives the nodes of a network's weights and of a batch's inputs.
type Pass struct {
	Sequences // how the batch's sentences lie

	weights map[*Param]*Node
	inputs  map[*Input]*Node
	masks   uint32 // how many dropout masks the graph has so far
	losses  []*Node
	step    *stepReads // nil outside the step function of Recur

	kept  []*Node // what keep was given so far
	known []*Node // in a graph that only pulls gradients back, the values that keep has yet to give
}

// keep marks costly values that the gradient needs too. With a loss on the host, scores and gradients are two programs:
// the first then returns these values, and the second reads them where it would compute them again.
// The results have no gradient.
func (p *Pass) keep(nodes []*Node) []*Node {
	if len(p.known) > 0 {
		nodes, p.known = p.known[:len(nodes)], p.known[len(nodes):]
	}
	p.kept = append(p.kept, nodes...)
	return nodes
}

// Weights is the node of a parameter.
func (p *Pass) Weights(param *Param) *Node {
	if p.weights[param] == nil {
		panic("the weights " + param.name + " belong to another network")
	}
	if p.step != nil {
		return p.step.read(func() *Node { return p.weights[param] })
	}
	return p.weights[param]
}

// Input is the node of an input.
func (p *Pass) Input(name *Input) *Node {
	if p.inputs[name] == nil {
		panic("the graph reads an input that the batch was not fed")
	}
	return p.inputs[name]
}

// AddLoss adds a scalar to whatever loss the graph is trained under, as a layer with a task of its own does.
func (p *Pass) AddLoss(loss *Node) { p.losses = append(p.losses, loss) }

// Training reports whether the graph is for batches that have a random source.
func (p *Pass) Training() bool { return p.inputs[&dropoutSeed] != nil }

// Dropout zeroes that share of x, and scales up the rest to keep its mean. At prediction it does nothing.
func (p *Pass) Dropout(x *Node, rate float64) *Node {
	if !p.Training() || rate == 0 {
		return x
	}
	if p.step != nil {
		return Mul(x, p.step.read(func() *Node { return p.mask(x.Shape(), rate) }))
	}
	if !xla.HasKernels(x) {
		return Mul(x, p.mask(x.Shape(), rate))
	}
	mask := p.kernelMask(rate)
	drop := func(x *Node) []*Node { return xla.Kernel("dropout", append([]*Node{x}, mask...), x.Shape()) }
	return xla.WithGradient(drop(x)[0], []*Node{x}, drop)
}

// kernelMask describes the next dropout mask to a kernel: its seed, the least hash that is kept, and the scale.
func (p *Pass) kernelMask(rate float64) []*Node {
	g := p.Before.Graph()
	if !p.Training() || rate == 0 {
		return []*Node{Const(g, uint32(0)), Const(g, uint32(0)), Const(g, float32(1))}
	}
	return []*Node{p.nextSeed(), Const(g, uint32(rate*math.MaxUint32)), Const(g, float32(1/(1-rate)))}
}

// nextSeed gives each mask of a graph a seed of its own.
func (p *Pass) nextSeed() *Node {
	p.masks++
	return Add(ConvertDType(p.Input(&dropoutSeed), dtypes.Uint32), Const(p.Before.Graph(), p.masks*0x9e3779b9))
}

// mask draws a dropout mask by hashing each element's index with the batch's seed (MurmurHash3's finaliser).
// XLA fuses that into the product, and any graph that is built the same way gets the same mask for the same batch.
func (p *Pass) mask(shape shapes.Shape, rate float64) *Node {
	g := p.Before.Graph()
	number := func(n uint32) *Node { return Const(g, n) }
	fold := func(h *Node, bits uint32) *Node { return BitwiseXor(h, BitwiseShiftRightLogicalScalar(h, bits)) }
	h := IotaFull(g, shapes.Make(dtypes.Uint32, shape.Dimensions...))
	h = Add(h, p.nextSeed())
	h = Mul(fold(h, 16), number(0x85ebca6b))
	h = Mul(fold(h, 13), number(0xc2b2ae35))
	keep := GreaterOrEqual(h, number(uint32(rate*math.MaxUint32)))
	return Where(keep, Scalar(g, shape.DType, 1/(1-rate)), ScalarZero(g, shape.DType))
}
