package nn

import "github.com/trellis/trellis/lib/train"

// A float32 counts exactly only up to 2²⁴, so the number of steps is saved as two digits of this base.
const stepBase = 1 << 24

var momentNames = [2]string{".m", ".v"}

// Weights copies the weights that are not frozen. With Moments and Restore, it is half of a train.Learner.
func (a *Adam) Weights() ([]train.Array, error) {
	return copyWeights(a.params, a.network.learnedTables())
}

// Moments gives the optimiser's state, for a checkpoint. It holds only until the next step, as that of tables is not copied.
func (a *Adam) Moments() ([]train.Array, error) {
	arrays := []train.Array{{Name: "steps", Dims: []int{2}, Values: []float32{float32(a.steps / stepBase), float32(a.steps % stepBase)}}}
	for i, moment := range a.dense {
		values, err := moment.Values()
		if err != nil {
			return nil, err
		}
		p := a.params[i/2]
		arrays = append(arrays, train.Array{Name: p.name + momentNames[i%2], Dims: p.dims, Values: values})
	}
	for _, t := range a.network.learnedTables() {
		moments, err := a.tables[t].values(t)
		if err != nil {
			return nil, err
		}
		arrays = append(arrays, train.Array{Name: t.name + ".mv", Dims: []int{len(moments) / (2 * t.dim), 2, t.dim}, Values: moments})
	}
	return append(arrays, a.network.moments...), nil
}

// Moments declares the state of an optimiser other than Adam, which starts at 0 and is kept in checkpoints.
func (n *Network) Moments(name string, size int) []float32 {
	values := make([]float32, size)
	n.moments = append(n.moments, train.Array{Name: n.unique("moments", name), Dims: []int{size}, Values: values})
	return values
}

// Restore sets the network's weights to what Weights gave and, unless they are nil, the optimiser's state to what Moments gave.
func (a *Adam) Restore(weights, moments []train.Array) error {
	if err := a.network.restore(weights); err != nil || moments == nil {
		return err
	}
	steps, err := find(moments, "steps", []int{2})
	if err != nil {
		return err
	}
	a.steps = int(steps[0])*stepBase + int(steps[1])
	for i := range a.dense {
		p := a.params[i/2]
		if err := a.dense[i].restore(moments, p.name+momentNames[i%2]); err != nil {
			return err
		}
	}
	for _, t := range a.network.learnedTables() {
		values, err := find(moments, t.name+".mv", nil)
		if err != nil {
			return err
		}
		if a.tables[t].drop(); len(values) > 0 {
			a.tables[t].moments = append(roomForMoments(t), values...)
		}
	}
	for _, own := range a.network.moments {
		values, err := find(moments, own.Name, own.Dims)
		if err != nil {
			return err
		}
		copy(own.Values, values)
	}
	return nil
}
