package nn

import (
	"fmt"
	"slices"
	"strings"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/xla"
	"github.com/trellis/trellis/lib/xla/kernel"
)

// This file is Adam's update of the weights that only XLA can reach, and of the rows of the host's tables.
// On a CPU a kernel does both.

// updateOnDevice takes the gradients of the parameters, and then those of the selected rows.
func (a *Adam) updateOnDevice(selections []*selection, gradients []xla.Array, s stepSizes) error {
	device, err := xla.Open()
	if err != nil {
		return err
	}
	var state []*array // w, m and v of each parameter, and then each table and its moments
	var groups []Group
	for i, p := range a.params {
		state = append(state, &p.array, a.dense[2*i], a.dense[2*i+1])
		groups = append(groups, p.group)
	}
	var inputs []argument // each selection's rows, and then the step sizes
	var key strings.Builder
	for _, selected := range selections {
		t := selected.table
		if err := a.tables[t].coverOnGPU(device, t, selected.rows); err != nil {
			return err
		}
		rows := selected.argument()
		state = append(state, t.onGPU, a.tables[t].onGPU)
		groups = append(groups, t.group)
		inputs = append(inputs, rows)
		fmt.Fprintln(&key, t.name, rows.dims, a.tables[t].onGPU.dims)
	}
	inputs = append(inputs, s.argument(groups))

	var arguments []xla.Array
	for _, x := range state {
		if err := x.upload(device); err != nil {
			return err
		}
		arguments = append(arguments, x.value)
	}
	sent, err := send(device, inputs)
	defer xla.Free(sent...)
	if err != nil {
		return err
	}
	arguments = slices.Concat(arguments, gradients, sent)
	if a.updates[key.String()] == nil {
		a.updates[key.String()], err = device.CompileUpdate(len(state), shapesOf(arguments), func(x []*Node) []*Node {
			given := x[len(state):]
			return updateAll(x[:len(state)], given[:len(gradients)], receive(given[len(gradients):], inputs), groups)
		})
		if err != nil {
			return err
		}
	}
	results, err := a.updates[key.String()].Run(arguments)
	for i, next := range results {
		xla.Free(state[i].value)
		state[i].value = next
	}
	return err
}

// argument has a row of step sizes for each of the groups.
func (s stepSizes) argument(groups []Group) argument {
	sizes := argument{dims: []int{len(groups), 4}}
	for _, group := range groups {
		own := s.of(group)
		sizes.floats = append(sizes.floats, own.Scale, own.Rate, own.Shrink, own.Forget)
	}
	return sizes
}

// updateAll gives the next state. Its arguments are those that updateOnDevice gathers.
func updateAll(state, gradients, inputs []*Node, groups []Group) (next []*Node) {
	selections := len(inputs) - 1
	params := len(gradients) - selections
	sizes := func(i int) *Node { // The weights of a group read one row, which leaves less to compile.
		return Slice(inputs[selections], AxisElem(slices.Index(groups, groups[i])))
	}
	for i := range params {
		next = append(next, updateGraph([]*Node{state[3*i], state[3*i+1], state[3*i+2], gradients[i]}, sizes(i))...)
	}
	tables := state[3*params:]
	for i := range selections {
		next = append(next, updateRows(tables[2*i], tables[2*i+1], inputs[i], gradients[params+i], sizes(params+i))...)
	}
	return next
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

	onGPU *array // takes the place of moments, and has room for more rows
	reach int    // the rows of onGPU that count
}

// values gives the moments on the host.
func (o *tableMoments) values(t *Table) ([]float32, error) {
	if o.onGPU == nil {
		return o.moments, nil
	}
	values, err := o.onGPU.Values()
	if err != nil {
		return nil, err
	}
	return values[:o.reach*2*t.dim], nil
}

// drop forgets the moments.
func (o *tableMoments) drop() {
	if o.onGPU != nil {
		xla.Free(o.onGPU.value)
	}
	o.onGPU = nil
	o.moments = nil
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
