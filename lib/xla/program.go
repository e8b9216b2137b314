package xla

import (
	"fmt"

	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"
	"github.com/gomlx/gomlx/pkg/core/tensors"
)

// An Array lies in a device's memory. Go's collector does not feel its size, so loops should Free what they are done with.
type Array struct {
	device *Device
	tensor *tensors.Tensor
}

// Number lists what an Array can be made from.
type Number interface{ float32 | int32 }

// Upload copies values, in row-major order, to the device.
func Upload[T Number](d *Device, values []T, dims ...int) (Array, error) {
	if err := CheckFills(len(values), dims); err != nil {
		return Array{}, err
	}
	shape := shapes.Make(dtypes.FromGenericsType[T](), dims...)
	d.traffic.upload(shape)
	return place(d, values, shape)
}

// CheckFills fails unless that many values fill an array of those dimensions.
func CheckFills(values int, dims []int) error {
	if shapes.Make(dtypes.Float32, dims...).Size() != values {
		return fmt.Errorf("%d values do not fill an array of %v", values, dims)
	}
	return nil
}

func place[T Number](d *Device, values []T, shape shapes.Shape) (Array, error) {
	buffer, err := d.backend.BufferFromFlatData(0, values, shape)
	if err != nil {
		return Array{}, err
	}
	tensor, err := tensors.FromBuffer(d.backend, buffer)
	return Array{d, tensor}, err
}

// Shape is the array's element type and dimensions.
func (a Array) Shape() shapes.Shape { return a.tensor.Shape() }

// Floats copies an array of float32 to the host.
func (a Array) Floats() ([]float32, error) {
	buffer, err := a.tensor.Buffer(a.device.backend, 0)
	if err != nil {
		return nil, err
	}
	a.device.traffic.download(a.Shape())
	values := make([]float32, a.Shape().Size())
	return values, a.device.backend.BufferToFlatData(buffer, values)
}

// Shared gives the memory of an array of float32 itself, if the host can use it in place, or else nil.
// It lasts until the array is freed, and may be written while no program that reads it is running.
func (a Array) Shared() ([]float32, error) {
	if gpu.Load() != nil || a.Shape().Size() == 0 {
		return nil, nil
	}
	buffer, err := a.tensor.Buffer(a.device.backend, 0)
	if err != nil {
		return nil, err
	}
	flat, err := a.device.backend.BufferData(buffer)
	values, _ := flat.([]float32)
	return values, err
}

// Free gives the arrays' memory back. The zero Array needs none.
func Free(arrays ...Array) {
	for _, a := range arrays {
		if a.tensor != nil {
			_ = a.tensor.FinalizeAll() // It fails only when the device is already closed.
		}
	}
}

// A Program is a graph compiled for arguments of fixed shapes.
type Program struct {
	device *Device
	graph  *graph.Graph
	reused int // how many of its first arguments give their memory to its first results

	rehearsal *Rehearsal     // if it was built in one,
	results   []shapes.Shape // and then the shapes that it gives
}

// Compile builds the graph that maps arguments of these shapes to build's results.
func (d *Device) Compile(like []shapes.Shape, build func(arguments []*graph.Node) []*graph.Node) (*Program, error) {
	return d.CompileUpdate(0, like, build)
}

// CompileUpdate is Compile for a graph whose first n results replace its first n arguments.
// The program writes them in place, and those arguments are gone once it has run.
func (d *Device) CompileUpdate(n int, like []shapes.Shape, build func(arguments []*graph.Node) []*graph.Node) (program *Program, err error) {
	defer catch("building the graph", &err)
	g := graph.NewGraph(d.backend, "trellis")
	arguments := make([]*graph.Node, len(like))
	for i, shape := range like {
		arguments[i] = graph.Parameter(g, fmt.Sprint("argument", i), shape)
	}
	results := build(arguments)
	reuseArguments(g, n)
	program = &Program{device: d, graph: g, reused: n, rehearsal: d.rehearsal}
	if d.rehearsal != nil {
		program.results = ShapesOf(results...)
		d.rehearsal.See(programText(g, results))
		return program, nil
	}
	g.Compile(results...)
	sweepHeap()
	return program, nil
}

// Run computes the program's results. It leaves the arguments as they are, but for those that an update replaces.
func (p *Program) Run(arguments []Array) (results []Array, err error) {
	defer catch("running the graph", &err)
	p.device.traffic.runs.Add(1)
	if p.rehearsal != nil {
		return p.rehearsal.results(p.device, p.results)
	}
	buffers := make([]backends.Buffer, len(arguments))
	donated := make([]bool, len(arguments))
	for i, a := range arguments {
		donated[i] = i < p.reused
		if buffers[i], err = a.tensor.Buffer(p.device.backend, 0); err != nil {
			return nil, err
		}
	}
	for _, tensor := range p.graph.RunWithBuffers(buffers, donated, 0) {
		results = append(results, Array{p.device, tensor})
	}
	return results, nil
}

// Evaluate compiles and runs a graph without arguments, and gives its results as float32.
// It is the short way to try a few operations: make the inputs with graph.Const.
func Evaluate(build func(g *graph.Graph) []*graph.Node) ([][]float32, error) {
	device, err := Open()
	if err != nil {
		return nil, err
	}
	anchor, err := Upload(device, []int32{0})
	if err != nil {
		return nil, err
	}
	defer Free(anchor)
	program, err := device.Compile([]shapes.Shape{anchor.Shape()}, func(arguments []*graph.Node) []*graph.Node {
		results := build(arguments[0].Graph())
		for i, x := range results {
			results[i] = graph.ConvertDType(x, dtypes.Float32)
		}
		return results
	})
	if err != nil {
		return nil, err
	}
	defer program.graph.Finalize()
	results, err := program.Run([]Array{anchor})
	if err != nil {
		return nil, err
	}
	defer Free(results...)
	return Download(results)
}

// Download copies arrays of float32 to the host.
func Download(arrays []Array) ([][]float32, error) {
	values := make([][]float32, len(arrays))
	for i, a := range arrays {
		var err error
		if values[i], err = a.Floats(); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// Borrow is Download without the copy where the host can read the arrays in place. They must be ready, and must not be
// freed while the values are in use.
func Borrow(arrays []Array) ([][]float32, error) {
	values := make([][]float32, len(arrays))
	for i, a := range arrays {
		var err error
		if values[i], err = a.Shared(); values[i] == nil && err == nil {
			values[i], err = a.Floats()
		}
		if err != nil {
			return nil, err
		}
	}
	return values, nil
}
