package nn

// A Table is weights of which a batch uses only a few rows: embeddings, or the weights of sparse features.
// It lives on the host, which sends those rows to the device and updates only them. Inside the graph,
// the same update would touch the whole table.
type Table struct {
	name      string
	rows, dim int
	values    []float32
	counts    bool
	group     Group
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

// A Use adds one row of a table to the vector of one cell.
type Use struct{ Cell, Row int32 }

// add sets to += from.
func add(to, from []float32) {
	from = from[:len(to)]
	for i := range to {
		to[i] += from[i]
	}
}

// A rowGradient sums the gradients of the rows that one step used.
type rowGradient struct {
	rows []int32
	sums []float32 // [len(rows), dim]
	slot []int32   // for each row of the table, 1 + its index in rows, or 0
}

func (g *rowGradient) collect(t *Table, uses []Use, cells []float32) {
	if g.slot == nil {
		g.slot = make([]int32, t.rows)
	}
	for _, use := range uses {
		from := cells[int(use.Cell)*t.dim:][:t.dim]
		if slot := g.slot[use.Row]; slot > 0 {
			add(g.sums[int(slot-1)*t.dim:][:t.dim], from)
			continue
		}
		g.rows, g.sums = append(g.rows, use.Row), append(g.sums, from...)
		g.slot[use.Row] = int32(len(g.rows))
	}
}

func (g *rowGradient) squaredNorm() float64 {
	total := 0.0
	for _, x := range g.sums {
		total += float64(x * x)
	}
	return total
}

func (g *rowGradient) reset() {
	for _, row := range g.rows {
		g.slot[row] = 0
	}
	g.rows, g.sums = g.rows[:0], g.sums[:0]
}
