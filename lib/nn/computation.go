package nn

import (
	"fmt"
	"strings"
	"sync"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/trellis/trellis/lib/xla"
)

// A Computation is a graph over a network's weights and a batch's inputs. It is compiled on first use,
// and again for each new shape of batch.
type Computation struct {
	network *Network
	build   func(p *Pass) []*graph.Node

	mutex    sync.Mutex
	programs map[signature]*xla.Program
}

// A signature tells a computation's programs apart.
type signature struct {
	purpose purpose
	shapes  string
}

type purpose int

const (
	forValues    purpose = iota // the computation's results
	forLoss                     // its first result, and the gradient of that
	forPullbacks                // the gradient that follows from given gradients of its results
)

// Computation makes a computation whose results, all float32, are what build returns.
func (n *Network) Computation(build func(p *Pass) []*graph.Node) *Computation {
	return &Computation{network: n, build: build, programs: map[signature]*xla.Program{}}
}

// Values computes the computation's results for a batch, each in row-major order.
func (c *Computation) Values(b *Batch) ([][]float32, error) {
	results, err := c.run(forValues, b, nil)
	if err != nil {
		return nil, err
	}
	defer xla.Free(results...)
	return xla.Download(results)
}

// run calls the program for a purpose. Its arguments are the weights, the batch's inputs and then signals.
func (c *Computation) run(purpose purpose, b *Batch, signals [][]float32) ([]xla.Array, error) {
	n := c.network
	if n.err != nil {
		return nil, n.err
	}
	var arguments []xla.Array
	for _, p := range n.params {
		arguments = append(arguments, p.value)
	}
	defer func() { xla.Free(arguments[len(n.params):]...) }()
	inputs := b.inputs[:len(b.inputs):len(b.inputs)]
	for _, signal := range signals {
		inputs = append(inputs, argument{dims: []int{len(signal)}, floats: signal})
	}
	var inputShapes strings.Builder
	for _, input := range inputs {
		array, err := input.upload(n.device)
		if err != nil {
			return nil, err
		}
		arguments = append(arguments, array)
		fmt.Fprintf(&inputShapes, "%p%v", input.name, input.dims)
	}
	program, err := c.program(signature{purpose, inputShapes.String()}, b, arguments)
	if err != nil {
		return nil, err
	}
	return program.Run(arguments)
}

func (c *Computation) program(key signature, b *Batch, arguments []xla.Array) (*xla.Program, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if program := c.programs[key]; program != nil {
		return program, nil
	}
	var like []shapes.Shape
	for _, argument := range arguments {
		like = append(like, argument.Shape())
	}
	program, err := c.network.device.Compile(like, func(arguments []*graph.Node) []*graph.Node {
		return c.graph(key.purpose, b, arguments)
	})
	c.programs[key] = program
	return program, err
}

// graph builds one program. Those that differentiate return the objective, the squared norm of the parameters'
// gradients, those gradients, and then the gradient of each input that came from a table.
func (c *Computation) graph(purpose purpose, b *Batch, arguments []*graph.Node) []*graph.Node {
	params := c.network.params
	p := &Pass{weights: map[*Param]*graph.Node{}, inputs: map[*Input]*graph.Node{}}
	var learned []*graph.Node
	for i, param := range params {
		p.weights[param] = arguments[i]
		learned = append(learned, arguments[i])
	}
	for i, input := range b.inputs {
		p.inputs[input.name] = arguments[len(params)+i]
		if input.table != nil {
			learned = append(learned, arguments[len(params)+i])
		}
	}
	p.Sequences = wordLayout.Sequences(p)
	results := c.build(p)
	if purpose == forValues {
		return results
	}

	objective := results[0]
	zero := graph.ScalarZero(objective.Graph(), objective.DType())
	if purpose == forPullbacks {
		objective = zero
		for i, signal := range arguments[len(params)+len(b.inputs):] {
			objective = graph.Add(objective, graph.ReduceAllSum(graph.Mul(graph.Reshape(results[i], -1), signal)))
		}
	}
	gradients := graph.Gradient(objective, learned...)
	norm := zero
	for _, gradient := range gradients[:len(params)] {
		norm = graph.Add(norm, graph.ReduceAllSum(graph.Square(gradient)))
	}
	if purpose == forPullbacks {
		objective = zero // The host knows the loss, so XLA may drop what only the objective needs.
	}
	return append([]*graph.Node{graph.Stack([]*graph.Node{objective, norm}, 0)}, gradients...)
}
