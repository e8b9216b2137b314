package nn

import . "github.com/gomlx/gomlx/pkg/core/graph"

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
