package nn

import (
	"slices"
	"sync"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/trellis/trellis/lib/xla"
	"github.com/trellis/trellis/lib/xla/kernel"
)

// This file is Adam's update of parameters that lie on a GPU, and of the rows of tables. On a CPU a kernel does both in place.

func (a *Adam) updateOnDevice(gradients []xla.Array, s stepSizes) error {
	device, err := xla.Open()
	for i := 0; i < len(a.dense) && err == nil; i++ {
		err = a.dense[i].upload(device)
	}
	if err != nil {
		return err
	}
	update, err := a.update()
	if err != nil {
		return err
	}
	var sizes []float32
	var arguments []xla.Array
	for i, p := range a.params {
		own := s.of(p.group)
		sizes = append(sizes, own.Scale, own.Rate, own.Shrink, own.Forget)
		arguments = append(arguments, p.value, a.dense[2*i].value, a.dense[2*i+1].value, gradients[i])
	}
	numbers, err := xla.Upload(device, sizes, len(a.params), 4)
	if err != nil {
		return err
	}
	defer xla.Free(numbers)
	results, err := update.Run(append(arguments, numbers))
	if err != nil {
		return err
	}
	for i, p := range a.params {
		xla.Free(p.value, a.dense[2*i].value, a.dense[2*i+1].value)
		p.value = results[3*i]
		a.dense[2*i].value = results[3*i+1]
		a.dense[2*i+1].value = results[3*i+2]
	}
	return nil
}

// compileUpdate gives the function that compiles the update once. Its arguments are w, m, v and the gradient of each
// parameter, and then a row of step sizes for each.
func (n *Network) compileUpdate() func() (*xla.Program, error) {
	params := n.learnedParams()
	var like []shapes.Shape
	for _, p := range params {
		like = append(like, slices.Repeat([]shapes.Shape{shapes.Make(dtypes.Float32, p.dims...)}, 4)...)
	}
	like = append(like, shapes.Make(dtypes.Float32, len(params), 4))
	build := func(arguments []*Node) (results []*Node) {
		for i, p := range params {
			// The parameters of a group read one row, which leaves less to compile.
			row := slices.IndexFunc(params, func(other *Param) bool { return other.group == p.group })
			sizes := Slice(arguments[len(arguments)-1], AxisElem(row))
			results = append(results, updateGraph(arguments[4*i:], sizes)...)
		}
		return results
	}
	return sync.OnceValues(func() (*xla.Program, error) {
		device, err := xla.Open()
		if err != nil {
			return nil, err
		}
		return device.Compile(like, build)
	})
}

// updateGraph gives the next w, m and v, from the present ones and the gradient.
func updateGraph(x []*Node, sizes *Node) []*Node {
	number := func(i int) *Node { return Reshape(Slice(sizes, AxisRange(), AxisElem(i))) }
	scale, rate, shrink, forget := number(0), number(1), number(2), number(3)
	g := Mul(x[3], scale)
	m := Add(MulScalar(x[1], beta1), MulScalar(g, 1-beta1))
	v := Add(Mul(x[2], OneMinus(forget)), Mul(Square(g), forget))
	w := Sub(Mul(x[0], shrink), Div(Mul(m, rate), AddScalar(Sqrt(v), epsilon)))
	return []*Node{w, m, v}
}

// tableMoments reach only as far as the last row that was used, which spares them the pretrained rows at a table's end.
type tableMoments struct {
	rowGradient
	moments []float32 // [rows, 2, dim]: m, then v
}

// roomForMoments lets a table's moments grow without being copied. The system gives it memory only as it is written.
func roomForMoments(t *Table) []float32 { return make([]float32, 0, 2*len(t.values)) }

func (o *tableMoments) update(t *Table, s stepSizes) {
	if len(o.rows) == 0 {
		return
	}
	if o.moments == nil {
		o.moments = roomForMoments(t)
	}
	o.moments = o.moments[:max(len(o.moments), 2*t.dim*int(slices.Max(o.rows)+1))]
	kernel.AdamRows(t.values, o.moments, o.rows, o.sums, t.dim, s.StepSizes)
}
