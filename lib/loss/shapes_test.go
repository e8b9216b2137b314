package loss

import (
	"strings"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/xla"
)

func TestAWrongShapeIsNamedWithTheCallersLine(t *testing.T) {
	for want, mistake := range map[string]func(c Chain, gold *graph.Node) *graph.Node{
		"Emissions has the shape [1 3 2], but must be [steps, lanes, tags], which is [3 1 2] here": func(c Chain, gold *graph.Node) *graph.Node {
			c.Emissions = graph.Reshape(c.Emissions, 1, 3, 2)
			return SLL(c, gold)
		},
		"Transitions has the shape [4]": func(c Chain, _ *graph.Node) *graph.Node {
			c.Transitions = graph.Reshape(c.Transitions, 4)
			return c.LogZ()
		},
		"Stop is missing": func(c Chain, _ *graph.Node) *graph.Node {
			c.Stop = nil
			return c.Marginals()
		},
		"gold has the shape [3]": func(c Chain, gold *graph.Node) *graph.Node {
			return SLL(c, graph.Reshape(gold, 3))
		},
		"scores has the shape [3 2], but must have three axes": func(c Chain, gold *graph.Node) *graph.Node {
			return WLL(c.Sequences, graph.Reshape(c.Emissions, 3, 2), gold)
		},
		"mask has the shape [2]": func(c Chain, _ *graph.Node) *graph.Node {
			return PartialSLL(c, c.Start)
		},
	} {
		_, err := xla.Evaluate(func(g *graph.Graph) []*graph.Node {
			zeros := func(dims ...int) *graph.Node { return graph.Zeros(g, shapes.Make(dtypes.Float32, dims...)) }
			column := graph.Zeros(g, shapes.Make(dtypes.Int32, 3, 1))
			words := nn.Sequences{Before: column, After: column}
			c := Chain{Sequences: words, Emissions: zeros(3, 1, 2), Transitions: zeros(2, 2), Start: zeros(2), Stop: zeros(2)}
			return []*graph.Node{mistake(c, column)}
		})
		for _, part := range []string{want, "in loss.", "at shapes_test.go:"} {
			if err == nil || !strings.Contains(err.Error(), part) {
				t.Errorf("got %v, want %q", err, part)
			}
		}
	}
}
