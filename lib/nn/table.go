package nn

import (
	"slices"
	"sync"

	"github.com/trellis/trellis/lib/train"
	"github.com/trellis/trellis/lib/xla/kernel"
)

// A Table is weights of which a batch uses only a few rows: embeddings, or the weights of sparse features.
// It lives on the host, which sends those rows to the device and updates only them. Only one from
// [Network.Embeddings] goes to a GPU.
type Table struct {
	name      string
	rows, dim int
	values    []float32
	counts    bool
	group     Group

	embeddings bool
	placing    sync.Once
	onGPU      *array // takes the place of values
	selected   Input  // the rows of it that a batch uses
}

// Table declares a table.
func (n *Network) Table(name string, init Init, rows, dim int) *Table {
	n.within(mostInTables, n.inTables, name, []int{rows, dim}, "use fewer or shorter vectors, or fewer features or labels")
	n.inTables += rows * dim
	name = n.unique("array", name)
	t := &Table{name: name, rows: rows, dim: dim, group: n.Group, values: n.initial(name, init, []int{rows, dim})}
	n.tables = append(n.tables, t)
	return t
}

// Counts declares a table that is saved with the weights, but is filled once and is not learned.
func (n *Network) Counts(name string, fill Init, rows, dim int) *Table {
	t := n.Table(name, fill, rows, dim)
	t.counts = true
	return t
}

// Constants declares numbers that are saved with the weights but not learned, and gives them. Only a new network calls compute.
func (n *Network) Constants(name string, compute func() []float32) (values []float32) {
	name = n.unique("array", name)
	if n.saved == nil {
		values = compute()
	} else {
		var err error
		values, err = find(n.saved.Arrays, name, nil)
		n.fail(err)
	}
	n.tables = append(n.tables, &Table{name: name, rows: len(values), dim: 1, values: values, counts: true})
	return values
}

// Group says how the table learns, for an optimiser other than Adam.
func (t *Table) Group() Group { return t.group }

// Row is one row of the table itself, not a copy.
func (t *Table) Row(i int32) []float32 { return t.values[int(i)*t.dim:][:t.dim] }

// Values is the whole table itself, row after row.
func (t *Table) Values() []float32 { return t.values }

// copyValues copies the table to the host.
func (t *Table) copyValues() ([]float32, error) {
	if t.onGPU != nil {
		return t.onGPU.Values()
	}
	return slices.Clone(t.values), nil
}

// restore gives the table the numbers of the saved array of its name.
func (t *Table) restore(saved []train.Array) error {
	if t.onGPU != nil {
		return t.onGPU.restore(saved, t.name)
	}
	values, err := find(saved, t.name, []int{t.rows, t.dim})
	copy(t.values, values)
	return err
}

// A Use adds one row of a table to the vector of one cell.
type Use = kernel.Use

// A rowGradient sums the gradients of the rows that one step used.
type rowGradient struct {
	rows []int32
	sums []float32 // [len(rows), dim]
	back []Use     // from the cells to the sums
	slot []int32   // for each row of the table, 1 + its index in rows, or 0
}

func (g *rowGradient) collect(t *Table, uses []Use, cells []float32) {
	if g.slot == nil {
		g.slot = make([]int32, t.rows)
	}
	g.back = g.back[:0]
	for _, use := range uses {
		if g.slot[use.Row] == 0 {
			g.rows = append(g.rows, use.Row)
			g.slot[use.Row] = int32(len(g.rows))
		}
		g.back = append(g.back, Use{Cell: g.slot[use.Row] - 1, Row: use.Cell})
	}
	g.sums = append(g.sums, make([]float32, len(g.rows)*t.dim-len(g.sums))...)
	kernel.AddRows(g.sums, cells, g.back, t.dim)
}

func (g *rowGradient) reset() {
	for _, row := range g.rows {
		g.slot[row] = 0
	}
	g.rows = g.rows[:0]
	g.sums = g.sums[:0]
}
