package nn

import (
	"cmp"
	"fmt"
	"slices"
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
	programs map[signature]program
}

// A program is a computation compiled for one signature.
type program struct {
	*xla.Program
	kept int // how many of its outputs come from Pass.keep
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
	forScores                   // its results, and then the values that its pass keeps
	forPullbacks                // the gradient that follows from those values and given gradients of its results
)

// Computation makes a computation whose results, all float32, are what build returns.
func (n *Network) Computation(build func(p *Pass) []*graph.Node) *Computation {
	return &Computation{network: n, build: build, programs: map[signature]program{}}
}

// Compute is Computation for a graph with one result.
func (n *Network) Compute(build func(p *Pass) *graph.Node) *Computation {
	return n.Computation(func(p *Pass) []*graph.Node { return []*graph.Node{build(p)} })
}

// Values computes the computation's results for a batch, each in row-major order.
func (c *Computation) Values(b *Batch) ([][]float32, error) {
	results, _, err := c.run(forValues, b, nil, nil)
	if err != nil {
		return nil, err
	}
	defer xla.Free(results...)
	return xla.Download(results)
}

// run calls the program for a purpose. Its arguments are the weights, the batch's inputs, signals and then what an earlier call kept.
func (c *Computation) run(purpose purpose, b *Batch, signals [][]float32, known []xla.Array) (results, kept []xla.Array, err error) {
	n := c.network
	if err := cmp.Or(n.err, b.err); err != nil {
		return nil, nil, err
	}
	device, err := n.toDevice()
	if err != nil {
		return nil, nil, err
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
		array, err := input.upload(device)
		if err != nil {
			return nil, nil, err
		}
		arguments = append(arguments, array)
		fmt.Fprintf(&inputShapes, "%p%v", input.name, input.dims)
	}
	all := slices.Concat(arguments, known)
	program, err := c.program(device, signature{purpose, inputShapes.String()}, b, all, len(known))
	if err != nil {
		return nil, nil, err
	}
	if results, err = program.Run(all); err != nil {
		return nil, nil, err
	}
	own := len(results) - program.kept
	return results[:own], results[own:], nil
}

// program compiles for those arguments, unless it has before. The last few are known values.
func (c *Computation) program(device *xla.Device, key signature, b *Batch, arguments []xla.Array, known int) (made program, err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if made = c.programs[key]; made.Program != nil {
		return made, nil
	}
	var like []shapes.Shape
	for _, argument := range arguments {
		like = append(like, argument.Shape())
	}
	made.Program, err = device.Compile(like, func(arguments []*graph.Node) []*graph.Node {
		given := len(arguments) - known
		p := &Pass{weights: map[*Param]*graph.Node{}, inputs: map[*Input]*graph.Node{}, known: arguments[given:]}
		results := c.graph(key.purpose, p, b, arguments[:given])
		if key.purpose == forScores {
			made.kept = len(p.kept)
			return slices.Concat(results, p.kept)
		}
		return results
	})
	c.programs[key] = made
	return made, err
}

// graph builds one program. Those that differentiate return the objective, the squared norm of the parameters'
// gradients, those gradients, and then the gradient of each input that came from a table.
func (c *Computation) graph(purpose purpose, p *Pass, b *Batch, arguments []*graph.Node) []*graph.Node {
	params := c.network.params
	var learned []*graph.Node
	for i, param := range params {
		p.weights[param] = arguments[i]
		if !param.group.Frozen {
			learned = append(learned, arguments[i])
		}
	}
	for i, input := range b.inputs {
		p.inputs[input.name] = arguments[len(params)+i]
		if input.table != nil {
			learned = append(learned, arguments[len(params)+i])
		}
	}
	p.Sequences = wordLayout.Sequences(p)
	results := c.build(p)
	if purpose == forValues || purpose == forScores {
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
	added := zero
	for _, loss := range p.losses {
		added = graph.Add(added, loss)
		objective = graph.Add(objective, loss)
	}
	gradients := graph.Gradient(objective, learned...)
	norm := zero
	for i, param := range c.network.learnedParams() {
		if param.host == nil { // The host takes the norm of gradients that it can read in place.
			norm = graph.Add(norm, graph.ReduceAllSum(graph.Square(gradients[i])))
		}
	}
	if purpose == forPullbacks {
		objective = added // The host knows the rest, so XLA may drop what only the objective needs.
	}
	return append([]*graph.Node{graph.Stack([]*graph.Node{objective, norm}, 0)}, gradients...)
}
