package nn

import "fmt"

// The limits on one network's weights. Training keeps five numbers or more for each.
const (
	mostDense    = 250_000_000
	mostInTables = 1_000_000_000
)

// within makes it an error if an array would take the weights of its kind past a limit.
func (n *Network) within(limit, declared int, name string, dims []int, cure string) {
	if declared+size(dims) > limit {
		n.fail(fmt.Errorf("the model is too large: %s, of shape %v, takes it past the limit of %d million such weights; %s", name, dims, limit/1_000_000, cure))
	}
}
