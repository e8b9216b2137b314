package nn_test

import (
	"fmt"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/train"
)

// Encoders nest, and a computation runs them on a batch.
func Example() {
	examples := nn.Examples([]corpus.Sentence{{Words: []string{"Mira", "sings"}}, {Words: []string{"Hello"}}})
	network := nn.New(1)
	words := nn.Embed(network, nn.Embedding{Name: "word", Size: 8, Symbols: func(e nn.Example) []string { return e.Words }}, examples)
	encoder := nn.Linear(network, "top", nn.Window(network, "window", words, 1), 5, graph.Tanh)
	vectors := network.Computation(func(p *nn.Pass) []*graph.Node { return []*graph.Node{encoder.Encode(p)} })

	batch := nn.NewBatch(train.Pack(nn.Lengths(examples), 48, nil)[0], examples, nil)
	encoder.Feed(batch)
	values, err := vectors.Values(batch)
	fmt.Println(network.Size(), "weights;", len(values[0])/batch.Cells(), "numbers a word;", err)
	// Output: 165 weights; 5 numbers a word; <nil>
}
