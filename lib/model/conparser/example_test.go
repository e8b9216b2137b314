package conparser_test

import (
	"fmt"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/conparser"
	"github.com/trellis/trellis/lib/store"
)

func Example() {
	parser := store.Train(conparser.PCFG(model.Quick), data.MustFor("toy", corpus.Constituency))
	analysis := parser.Analyse("The dog sees a cat.")
	fmt.Println(analysis.Brackets)
	fmt.Println(conparser.Heads(analysis.Tree))
	// Output:
	// (TOP (S (NP (DT The) (NN dog)) (VP (VBZ sees) (NP (DT a) (NN cat))) (. .)))
	// [2 3 0 5 3 3]
}
