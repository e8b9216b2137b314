package nn

import (
	"fmt"
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/xla"
)

// This file keeps tables of embeddings on a GPU. A batch then sends only the numbers of its rows, and their gradient
// stays there too. As on the host, a step reads and updates only the rows that it uses.

// mostOnGPU is the size of the largest table that goes there. With its moments it takes 2.4 GB.
const mostOnGPU = 200_000_000

// Embeddings declares a table of which a cell uses at most one row, and which only [Batch.Rows] reads.
// Such a table can live on a GPU.
func (n *Network) Embeddings(name string, init Init, rows, dim int) *Table {
	t := n.Table(name, init, rows, dim)
	t.embeddings = true
	return t
}

// place settles where the table lives, when a batch first uses it.
func (t *Table) place() {
	t.placing.Do(func() {
		if t.embeddings && t.rows*t.dim <= mostOnGPU && xla.GPU() != nil {
			t.onGPU = &array{dims: []int{t.rows, t.dim}, host: t.values}
			t.values = nil
		}
	})
}

// A selection is the distinct rows that a batch uses of a table on a GPU. Each has a slot.
type selection struct {
	table *Table
	rows  []int32         // by slot
	slots map[int32]int32 // by row
	cells int             // of all the inputs that read it
}

// selectRows is Batch.Rows for a table on a GPU. The input holds each cell's slot, or -1.
func (b *Batch) selectRows(name *Input, table *Table, uses []Use, cells []int) {
	i := slices.IndexFunc(b.selections, func(s *selection) bool { return s.table == table })
	if i < 0 {
		i = len(b.selections)
		b.selections = append(b.selections, &selection{table: table, slots: map[int32]int32{}})
	}
	s := b.selections[i]
	s.cells += size(cells)
	slots := slices.Repeat([]int32{-1}, size(cells))
	for _, use := range uses {
		if slots[use.Cell] >= 0 {
			b.Fail(fmt.Errorf("a cell uses two rows of the embeddings %s: declare them as a Table", table.name))
		}
		if _, found := s.slots[use.Row]; !found {
			s.slots[use.Row] = int32(len(s.rows))
			s.rows = append(s.rows, use.Row)
		}
		slots[use.Cell] = s.slots[use.Row]
	}
	b.inputs = append(b.inputs, argument{name: name, dims: slices.Clone(cells), ints: slots, selection: s})
}

// argument lists the rows, [slots, 1], with as many slots as any batch of this shape could need.
// The spare ones name distinct rows beyond the table's end, whose updates XLA drops.
func (s *selection) argument() argument {
	rows := make([]int32, min(s.table.rows, RoundUp(s.cells, 256)))
	for slot := copy(rows, s.rows); slot < len(rows); slot++ {
		rows[slot] = int32(s.table.rows + slot)
	}
	return argument{name: &s.table.selected, dims: []int{len(rows), 1}, ints: rows}
}

// learning lists the selections from tables that are not frozen.
func (b *Batch) learning() []*selection {
	return slices.DeleteFunc(slices.Clone(b.selections), func(s *selection) bool { return s.table.group.Frozen })
}

// lookUp gives each cell the selected row in its slot, or zeros.
func lookUp(selected, slots *Node) *Node {
	vectors := Gather(selected, InsertAxes(slots, -1))
	return Where(GreaterOrEqual(slots, ZerosLike(slots)), vectors, ZerosLike(vectors))
}

// coverOnGPU puts a table's moments on the GPU, with room for those rows. As on the host, they reach only about
// as far as the last row that was used.
func (o *tableMoments) coverOnGPU(device *xla.Device, t *Table, rows []int32) error {
	if o.onGPU == nil {
		o.reach = len(o.moments) / (2 * t.dim)
	}
	reach := o.reach
	for _, row := range rows {
		reach = max(reach, int(row)+1)
	}
	if o.onGPU == nil || o.onGPU.dims[0] < reach {
		old, err := o.values(t)
		if err != nil {
			return err
		}
		room := min(t.rows, RoundUp(reach, 4096))
		larger := &array{dims: []int{room, 2, t.dim}, host: make([]float32, room*2*t.dim)}
		copy(larger.host, old)
		if err := larger.upload(device); err != nil {
			return err
		}
		o.drop()
		o.onGPU = larger
	}
	o.reach = reach
	return nil
}

// updateRows gives the next table and moments, from the gradient of some distinct rows.
func updateRows(table, moments, rows, gradient, sizes *Node) []*Node {
	w := Gather(table, rows)
	mv := Gather(moments, rows)
	next := updateGraph([]*Node{w, block(mv, 0), block(mv, 1), gradient}, sizes)
	// GoMLX's scatter that replaces rows passes over the whole table, so the changes are added.
	return []*Node{
		ScatterSum(table, rows, Sub(next[0], w), false, true),
		ScatterSum(moments, rows, Sub(Stack(next[1:], 1), mv), false, true),
	}
}
