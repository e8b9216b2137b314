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
	kept  int   // how many of its outputs come from Pass.keep
	sizes []int // of the results, if they travel as one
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
	values, _, err := c.values(forValues, b)
	return values, err
}

// values brings the results to the host, and leaves on the device what the pass keeps.
func (c *Computation) values(purpose purpose, b *Batch) (values [][]float32, kept []xla.Array, err error) {
	results, program, err := c.run(purpose, b, nil, nil)
	if err != nil {
		return nil, nil, err
	}
	own := len(results) - program.kept
	defer xla.Free(results[:own]...)
	values, err = fetch(results[:own], program.sizes)
	return values, results[own:], err
}

// run calls the program for a purpose. Its arguments are the weights, the inputs, and what an earlier call kept.
// The inputs are the batch's own, then the rows that it selects, and then the signals.
func (c *Computation) run(purpose purpose, b *Batch, signals [][]float32, known []xla.Array) (results []xla.Array, called program, err error) {
	if err := cmp.Or(c.network.err, b.err); err != nil {
		return nil, called, err
	}
	device, err := xla.Open()
	if err != nil {
		return nil, called, err
	}
	weights, err := c.network.toDevice(device, b)
	if err != nil {
		return nil, called, err
	}
	inputs := slices.Clip(b.inputs)
	for _, s := range b.selections {
		inputs = append(inputs, s.argument())
	}
	for _, signal := range signals {
		inputs = append(inputs, argument{dims: []int{len(signal)}, floats: signal})
	}
	sent, err := send(device, inputs)
	defer xla.Free(sent...)
	if err != nil {
		return nil, called, err
	}
	all := slices.Concat(weights, sent, known)
	called, err = c.program(device, signatureOf(purpose, inputs), all, func(p *Pass, arguments []*graph.Node) []*graph.Node {
		given := len(weights) + len(sent)
		p.known = arguments[given:]
		return c.graph(purpose, p, b, arguments[:len(weights)], receive(arguments[len(weights):given], inputs))
	})
	if err != nil {
		return nil, called, err
	}
	results, err = called.Run(all)
	return results, called, err
}

func signatureOf(purpose purpose, inputs []argument) signature {
	var inputShapes strings.Builder
	for _, input := range inputs {
		fmt.Fprintf(&inputShapes, "%p%v", input.name, input.dims)
	}
	return signature{purpose, inputShapes.String()}
}

func shapesOf(arrays []xla.Array) (all []shapes.Shape) {
	for _, array := range arrays {
		all = append(all, array.Shape())
	}
	return all
}

// program compiles build for those arguments, unless it has before.
func (c *Computation) program(device *xla.Device, key signature, arguments []xla.Array, build func(*Pass, []*graph.Node) []*graph.Node) (made program, err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if made = c.programs[key]; made.Program != nil {
		return made, nil
	}
	made.Program, err = device.Compile(shapesOf(arguments), func(arguments []*graph.Node) []*graph.Node {
		p := &Pass{weights: map[*Param]*graph.Node{}, inputs: map[*Input]*graph.Node{}}
		results := build(p, arguments)
		if key.purpose == forValues || key.purpose == forScores {
			results, made.sizes = packResults(results)
		}
		if key.purpose == forScores {
			made.kept = len(p.kept)
			return slices.Concat(results, p.kept)
		}
		return results
	})
	c.programs[key] = made
	return made, err
}

// bind tells a pass its weights and inputs. It gives the nodes that learn: the parameters, the selected rows,
// and then each input that came from a table on the host.
func (c *Computation) bind(p *Pass, b *Batch, weights, inputs []*graph.Node) (learned []*graph.Node) {
	for i, param := range c.network.params {
		p.weights[param] = weights[i]
		if !param.group.Frozen {
			learned = append(learned, weights[i])
		}
	}
	selected := map[*selection]*graph.Node{}
	for i, s := range b.selections {
		selected[s] = graph.Gather(weights[len(c.network.params)+i], inputs[len(b.inputs)+i])
		if !s.table.group.Frozen {
			learned = append(learned, selected[s])
		}
	}
	for i, input := range b.inputs {
		p.inputs[input.name] = inputs[i]
		if input.selection != nil {
			p.inputs[input.name] = lookUp(selected[input.selection], inputs[i])
		}
		if input.table != nil {
			learned = append(learned, inputs[i])
		}
	}
	return learned
}

// graph builds one program. Those that differentiate return the objective with the squared norm of the gradients that
// stay on the device, and then the gradient of each node that learns.
func (c *Computation) graph(purpose purpose, p *Pass, b *Batch, weights, inputs []*graph.Node) []*graph.Node {
	learned := c.bind(p, b, weights, inputs)
	p.Sequences = wordLayout.Sequences(p)
	results := c.build(p)
	if purpose == forValues || purpose == forScores {
		return results
	}

	objective := results[0]
	zero := graph.ScalarZero(objective.Graph(), objective.DType())
	if purpose == forPullbacks {
		objective = zero
		for i, signal := range inputs[len(b.inputs)+len(b.selections):] {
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
	params := c.network.learnedParams()
	for i := range len(params) + len(b.learning()) {
		if i >= len(params) || params[i].host == nil { // The host takes the norm of gradients that it can read in place.
			norm = graph.Add(norm, graph.ReduceAllSum(graph.Square(gradients[i])))
		}
	}
	if purpose == forPullbacks {
		objective = added // The host knows the rest, so XLA may drop what only the objective needs.
	}
	return append([]*graph.Node{graph.Stack([]*graph.Node{objective, norm}, 0)}, gradients...)
}
