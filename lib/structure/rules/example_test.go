package rules_test

import (
	"fmt"
	"log"

	"github.com/trellis/trellis/lib/structure/rules"
)

func Example() {
	const phrase, word = 0, 1
	grammar, err := rules.NewGrammar(2, []rules.Rule{
		{Parent: phrase, Left: word, Right: word},
		{Parent: phrase, Left: phrase, Right: word},
		{Parent: phrase, Left: word, Right: phrase},
	})
	if err != nil {
		log.Fatal(err)
	}
	space, err := rules.New(grammar, 3, func(node rules.Node) bool { return (node.Symbol == word) == (node.End-node.Start == 1) })
	if err != nil {
		log.Fatal(err)
	}
	scores := make([]float64, space.Size())
	for number, part := range space.All() {
		if part.Kind == rules.Anchored && part.Rule == 2 {
			scores[number] = 1
		}
	}
	best, _ := space.Best(scores)
	fmt.Println(space.Size(), "parts:", space.Tree(best.Parts))
	// Output: 8 parts: [{0 3 0} {0 1 1} {1 3 0} {1 2 1} {2 3 1}]
}
