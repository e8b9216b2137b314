package nn

import (
	"math"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/xla"
)

// The host waits for each array that goes to a GPU or comes back, however small it is. So all the inputs of a program
// travel there as one array, and all its results as another. On a CPU each travels alone.

// send uploads a program's inputs. The caller frees the arrays, even after an error.
func send(device *xla.Device, inputs []argument) (arrays []xla.Array, err error) {
	if xla.GPU() != nil {
		if inputs, err = packInputs(inputs); err != nil {
			return nil, err
		}
	}
	for _, input := range inputs {
		array, err := input.upload(device)
		if err != nil {
			return arrays, err
		}
		arrays = append(arrays, array)
	}
	return arrays, nil
}

// packInputs lays inputs end to end as one of int32, with the bits of their floats as they are.
func packInputs(inputs []argument) ([]argument, error) {
	total := 0
	for _, input := range inputs {
		if err := xla.CheckFills(len(input.ints)+len(input.floats), input.dims); err != nil {
			return nil, err
		}
		total += size(input.dims)
	}
	packed := make([]int32, 0, total)
	for _, input := range inputs {
		packed = append(packed, input.ints...)
		for _, x := range input.floats {
			packed = append(packed, int32(math.Float32bits(x)))
		}
	}
	return []argument{{dims: []int{total}, ints: packed}}, nil
}

// receive gives a node for each input, from the nodes of what send uploaded.
func receive(sent []*Node, inputs []argument) (nodes []*Node) {
	if xla.GPU() == nil {
		return sent
	}
	start := 0
	for _, input := range inputs {
		x := Reshape(Slice(sent[0], AxisRange(start, start+size(input.dims))), input.dims...)
		if input.ints == nil {
			x = Bitcast(x, dtypes.Float32)
		}
		nodes = append(nodes, x)
		start += size(input.dims)
	}
	return nodes
}

// packResults lays results end to end as one, and gives their sizes. Where they travel alone, it gives no sizes.
func packResults(results []*Node) (packed []*Node, sizes []int) {
	if xla.GPU() == nil || len(results) < 2 {
		return results, nil
	}
	for _, x := range results {
		sizes = append(sizes, x.Shape().Size())
		packed = append(packed, Reshape(x, x.Shape().Size()))
	}
	return []*Node{Concatenate(packed, 0)}, sizes
}

// fetch downloads what packResults gave, and parts the results again.
func fetch(packed []xla.Array, sizes []int) (results [][]float32, err error) {
	values, err := xla.Download(packed)
	if err != nil || sizes == nil {
		return values, err
	}
	rest := values[0]
	for _, n := range sizes {
		results = append(results, slices.Clip(rest[:n]))
		rest = rest[n:]
	}
	return results, nil
}
