package loss_test

import (
	"fmt"
	"log"
	"slices"
	"strings"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/loss"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/structure"
)

// Any dynamic program plus any network is a neural CRF. The structure here is new: stress some of a line's words,
// but never two neighbours. Part i is word i, and item t of the recurrence stands for the choices among the first t words.
func Example_newStructure() {
	line := nn.Examples([]corpus.Sentence{{Words: strings.Fields("the cat sat on a mat")}})
	stresses := structure.Recurrence{Parts: 6, Items: 7, Build: func(t int, ways *structure.Ways) {
		if t == 0 {
			ways.Leaf()
			return
		}
		ways.Unary(t - 1)            // leave word t-1 unstressed
		ways.Unary(max(t-2, 0), t-1) // or stress it, and so not the word before
	}}
	network := nn.New(1)
	words := nn.Embed(network, nn.Embedding{Name: "word", Size: 8, Symbols: func(e nn.Example) []string { return e.Words }}, line)
	scorer := nn.Linear(network, "score", nn.BiLSTM(network, "lstm", words, 8), 1, nil)
	scores := network.Computation(func(p *nn.Pass) []*graph.Node { return []*graph.Node{scorer.Encode(p)} })
	adam, crf := nn.NewAdam(network), loss.Host(loss.Term{Loss: loss.CRF(stresses, []int{1, 3, 5})})
	for range 60 {
		if _, err := adam.StepThrough(scores, nn.Alone(line[0], scorer, nil), 0.05, crf); err != nil {
			log.Fatal(err)
		}
	}
	values, _ := scores.Values(nn.Alone(line[0], scorer, nil))
	parts, _ := loss.Scores(values[0], nil)
	best, _ := stresses.Best(parts)
	fmt.Println(slices.Sorted(slices.Values(best.Parts)))
	// Output: [1 3 5]
}
