package encoders_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/classroom/trial"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/xla"
	"github.com/trellis/trellis/notebooks/assignments/encoders"
)

type layer = func(p *nn.Pass, x *graph.Node) *graph.Node

func run(suite trial.Suite) (trial.Result, error) { return suite(func(string) {}) }

func ExampleAlone() {
	window := func(network *nn.Network, below nn.Encoder) nn.Encoder { return nn.Window(network, "window", below, 2) }
	_, err := run(encoders.Alone(window, 1))
	fmt.Println(err)
	// Output: Every word must read its whole sentence. In one of 10 words, the vector of word 3 does not depend on word 0.
}

// meanOver averages the cells that a mask, [lanes, i, j], lets each word see.
func meanOver(mask, x *graph.Node) *graph.Node {
	seen := graph.ConvertDType(mask, x.DType())
	return graph.Einsum("lij,jle->ile", graph.Div(seen, graph.ReduceAndKeep(seen, graph.ReduceSum, 2)), x)
}

func mean(p *nn.Pass, x *graph.Node) *graph.Node { return meanOver(p.SameSentence(), x) }

// everyCell lets each word see the cells of its lane that a mask, [steps, lanes], marks.
func everyCell(mask *graph.Node) *graph.Node {
	steps := mask.Shape().Dim(0)
	return graph.BroadcastToDims(graph.InsertAxes(graph.Transpose(mask, 0, 1), 1), mask.Shape().Dim(1), steps, steps)
}

// withContext is a ReLU layer over what context gives, and over a window of that radius.
func withContext(radius int, context layer) encoders.Design {
	return func(network *nn.Network, below nn.Encoder) nn.Encoder {
		whole := nn.Map(nn.Linear(network, "context", below, 8, graph.Tanh), 8, context)
		return nn.Linear(network, "top", nn.Join(nn.Window(network, "window", below, radius), whole), 32, nn.ReLU)
	}
}

var sound = map[string]encoders.Design{
	"a window and a mean": withContext(1, mean),
	"a BiLSTM with dropout and a norm": func(network *nn.Network, below nn.Encoder) nn.Encoder {
		return nn.LayerNorm(network, "norm", nn.Dropout(nn.BiLSTM(network, "lstm", below, 24), 0.1))
	},
	"a window and a maximum": withContext(1, func(p *nn.Pass, x *graph.Node) *graph.Node {
		seen := graph.InsertAxes(graph.ConvertDType(p.SameSentence(), x.DType()), 3) // [lanes, i, j, 1]
		positive := graph.InsertAxes(graph.Transpose(graph.AddScalar(x, 1), 0, 1), 1)
		return graph.Transpose(graph.ReduceMax(graph.Mul(seen, positive), 2), 0, 1)
	}),
}

func TestUnlikeDesignsAllPass(t *testing.T) {
	for name, design := range sound {
		t.Run(name, func(t *testing.T) {
			for _, suite := range []trial.Suite{encoders.Alone(design, 1), encoders.Gradients(design, 1), encoders.Learns(design, 1)} {
				if _, err := run(suite); err != nil {
					t.Error(err)
				}
			}
		})
	}
}

func TestEachFaultIsNamed(t *testing.T) {
	nothing := func(_ *nn.Network, below nn.Encoder) nn.Encoder { return below }
	nextCell := func(p *nn.Pass, x *graph.Node) *graph.Node { return graph.Add(mean(p, x), xla.Delay(x, -1)) }
	wholeLane := func(p *nn.Pass, x *graph.Node) *graph.Node { return meanOver(everyCell(p.Filled()), x) }
	bySteps := func(p *nn.Pass, x *graph.Node) *graph.Node { return graph.DivScalar(mean(p, x), x.Shape().Dim(0)) }
	stopped := func(p *nn.Pass, x *graph.Node) *graph.Node { return graph.StopGradient(mean(p, x)) }
	slightlyOff := func(p *nn.Pass, x *graph.Node) *graph.Node {
		y := mean(p, x)
		return xla.WithGradient(y, []*graph.Node{y}, func(dy *graph.Node) []*graph.Node { return []*graph.Node{graph.MulScalar(dy, 1.2)} })
	}
	rootOfZero := func(p *nn.Pass, x *graph.Node) *graph.Node {
		distance := graph.Sqrt(graph.Square(graph.Sub(x, mean(p, x)))) // A cell of padding is its own mean.
		return graph.Add(x, distance)
	}
	flat := func(_ *nn.Pass, x *graph.Node) *graph.Node { return graph.ReduceSum(x, 0) }
	for name, c := range map[string]struct {
		suite trial.Suite
		says  string
	}{
		"it does nothing":             {encoders.Gradients(nothing, 1), "no weights"},
		"it reads the next cell":      {encoders.Alone(withContext(1, nextCell), 1), "The encoder reads padding"},
		"it masks only the padding":   {encoders.Alone(withContext(1, wholeLane), 1), "reads other sentences"},
		"it divides by the steps":     {encoders.Alone(withContext(1, bySteps), 1), "the shape of the batch"},
		"it stops a gradient":         {encoders.Gradients(withContext(1, stopped), 1), "The gradient by context."},
		"its own gradient is 20% off": {encoders.Gradients(withContext(1, slightlyOff), 1), "The gradient by context."},
		"it takes the root of 0":      {encoders.Gradients(withContext(1, rootOfZero), 1), "is NaN"},
		"it is a bag of words":        {encoders.Learns(withContext(0, mean), 1), "the target is"},
		"its mean mixes sentences":    {encoders.SentenceMean(wholeLane, 1), "mean[0][0] should be"},
		"its mean lacks an axis":      {encoders.SentenceMean(flat, 1), "must be [steps, lanes, size]"},
	} {
		t.Run(name, func(t *testing.T) {
			if result, err := run(c.suite); err == nil || !strings.Contains(err.Error(), c.says) {
				t.Errorf("it should fail with %q, and got %q, %v", c.says, result.Summary, err)
			}
		})
	}
}
