package nn

import (
	"math"
	"slices"
	"sync"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/trellis/trellis/lib/xla"
)

// This file is Adam's update, twice: on the device for parameters, and on the host for the rows of tables.

func (a *Adam) updateParams(gradients []xla.Array, s stepSizes) error {
	if len(a.params) == 0 {
		return nil
	}
	update, err := a.update()
	if err != nil {
		return err
	}
	if err := a.startMoments(); err != nil {
		return err
	}
	var sizes []float32
	var arguments []xla.Array
	for i, p := range a.params {
		own := s.of(p.group)
		sizes = append(sizes, own.scale, own.rate, own.shrink, own.forget)
		arguments = append(arguments, p.value, a.dense[2*i], a.dense[2*i+1], gradients[i])
	}
	numbers, err := xla.Upload(a.network.device, sizes, len(a.params), 4)
	if err != nil {
		return err
	}
	defer xla.Free(numbers)
	results, err := update.Run(append(arguments, numbers))
	if err != nil {
		return err
	}
	for i, p := range a.params {
		xla.Free(p.value, a.dense[2*i], a.dense[2*i+1])
		p.value = results[3*i]
		copy(a.dense[2*i:], results[3*i+1:3*i+3])
	}
	return nil
}

func (a *Adam) startMoments() error {
	for len(a.dense) < 2*len(a.params) {
		dims := a.params[len(a.dense)/2].dims
		zeros, err := xla.Upload(a.network.device, make([]float32, size(dims)), dims...)
		if err != nil {
			return err
		}
		a.dense = append(a.dense, zeros)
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
	return sync.OnceValues(func() (*xla.Program, error) { return n.device.Compile(like, build) })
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
	if o.moments == nil && len(o.rows) > 0 {
		o.moments = roomForMoments(t)
	}
	for i, row := range o.rows {
		o.moments = o.moments[:max(len(o.moments), 2*t.dim*int(row+1))]
		w := t.Row(row)
		gradient := o.sums[i*t.dim:][:len(w)]
		m, v := o.moments[2*t.dim*int(row):][:len(w)], o.moments[t.dim*int(2*row+1):][:len(w)]
		for j := range w {
			g := gradient[j] * s.scale
			// The small terms keep the moments from decaying into denormal numbers, which are very slow.
			m[j] = beta1*m[j] + (1-beta1)*g + 1e-30
			v[j] = (1-s.forget)*v[j] + s.forget*(g*g+1e-30)
			w[j] = w[j]*s.shrink - s.rate*m[j]/(float32(math.Sqrt(float64(v[j])))+epsilon)
		}
	}
}
