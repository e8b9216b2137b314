package xla

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/trellis/trellis/lib/xla/kernel"
)

// kernelsVariable chooses the variant of the CPU's kernels, such as avx2. With "none", programs are XLA's alone.
const kernelsVariable = "TRELLIS_KERNELS"

// kernelsOn says whether the graphs that are built from now on call kernels.
var kernelsOn atomic.Bool

// extendCPU gives the CPU plugin the kernels and the cache of programs, before GoMLX opens it. It leaves a plugin of
// another version as it is.
func (d *Device) extendCPU() error {
	if d.hasKernels = kernel.Register(d.Plugin); !d.hasKernels {
		return nil
	}
	return cachePrograms(d.Plugin, cpuTarget())
}

// UseKernels chooses among kernel.Variants, "none" and AsGPU. The graphs that are built afterwards follow it.
// Call it while no program runs.
func (d *Device) UseKernels(variant string) error {
	if variant == AsGPU {
		gpu.CompareAndSwap(nil, &Card{Name: "the CPU as a stand-in", Megabytes: 8192})
	} else if d.Name == "cpu" {
		gpu.Store(nil)
	}
	alone := variant == "none" || variant == AsGPU
	kernelsOn.Store(!alone && d.hasKernels)
	if alone {
		return nil
	}
	return kernel.Choose(variant)
}

// Kernels names the variant of the kernels that programs call, or is "none".
func (d *Device) Kernels() string {
	if !kernelsOn.Load() {
		return "none"
	}
	return kernel.Chosen()
}

// HasKernels reports whether a kernel can take these nodes of float32: on a CPU, outside the body of a loop.
func HasKernels(nodes ...*Node) bool {
	unfit := func(x *Node) bool { return x.DType() != dtypes.Float32 || x.Shape().Size() == 0 }
	return kernelsOn.Load() && nodes[0].Graph().IsMainFunc() && !slices.ContainsFunc(nodes, unfit)
}

// Kernel calls one of package kernel's, whose results have those shapes and no gradient.
func Kernel(name string, inputs []*Node, results ...shapes.Shape) []*Node {
	stopped := make([]*Node, len(inputs))
	for i, x := range inputs {
		stopped[i] = StopGradient(x)
	}
	outputs := customCall("trellis_"+name, stopped, results)
	for i, y := range outputs {
		outputs[i] = StopGradient(y)
	}
	return outputs
}

// Affine is xW + b along the last axis of x. b may be nil.
func Affine(x, w, b *Node) *Node {
	if x.Rank() == 0 || w.Rank() != 2 || x.Shape().Dim(-1) != w.Shape().Dim(0) || b != nil && b.Shape().Size() != w.Shape().Dim(1) {
		panic(fmt.Sprintf("vectors of shape %v do not fit weights of shape %v", x.Shape().Dimensions, w.Shape().Dimensions))
	}
	shape := x.Shape().Clone()
	shape.Dimensions[x.Rank()-1] = w.Shape().Dim(1)
	inputs := slices.DeleteFunc([]*Node{x, w, b}, func(n *Node) bool { return n == nil })
	if !HasKernels(inputs...) {
		y := MatMul(Reshape(x, -1, x.Shape().Dim(-1)), w)
		if b != nil {
			y = Add(y, Reshape(b, 1, -1))
		}
		return Reshape(y, shape.Dimensions...)
	}
	return WithGradient(Kernel("affine", inputs, shape)[0], inputs, func(dy *Node) []*Node {
		return Kernel("affine_gradient", []*Node{x, w, dy}, ShapesOf(inputs...)...)
	})
}

// ShapesOf lists the nodes' shapes.
func ShapesOf(nodes ...*Node) (all []shapes.Shape) {
	for _, x := range nodes {
		all = append(all, x.Shape())
	}
	return all
}
