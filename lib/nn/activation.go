package nn

import (
	"math"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/xla"
)

// An Activation names the function of a hidden layer, as a setting does.
type Activation string

// The activations.
const (
	HardTanhActivation Activation = "hardtanh"
	TanhActivation     Activation = "tanh"
	ReLUActivation     Activation = "relu"
	CubeActivation     Activation = "cube" // x³, which multiplies features in threes (Chen and Manning 2014)
)

// Apply applies the function to each element.
func (a Activation) Apply(x *Node) *Node {
	switch a {
	case HardTanhActivation:
		return HardTanh(x)
	case ReLUActivation:
		return ReLU(x)
	case CubeActivation:
		return Mul(x, Square(x))
	default:
		return Tanh(x)
	}
}

// HardTanh clips x to [-1, 1] (Collobert et al. 2011).
func HardTanh(x *Node) *Node {
	return Where(LessThan(Abs(x), OnesLike(x)), x, StopGradient(Sign(x)))
}

// ReLU is max(x, 0).
func ReLU(x *Node) *Node { return Where(GreaterThan(x, ZerosLike(x)), x, ZerosLike(x)) }

// GELU is x·Φ(x), where Φ is the normal distribution function (Hendrycks and Gimpel 2016).
func GELU(x *Node) *Node {
	if !xla.HasKernels(x) {
		return Mul(MulScalar(x, 0.5), OnePlus(Erf(DivScalar(x, math.Sqrt2))))
	}
	y := xla.Kernel("gelu", []*Node{x}, x.Shape())[0]
	return xla.WithGradient(y, []*Node{x}, func(dy *Node) []*Node { return xla.Kernel("gelu", []*Node{x, dy}, x.Shape()) })
}
