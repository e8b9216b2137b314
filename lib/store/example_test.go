package store_test

import (
	"fmt"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/store"
)

// Open takes any folder that TrainInto or "trellis train" has filled.
func ExampleOpen() {
	parser, err := store.Open("testdata/v1/pcfg")
	if err != nil {
		panic(err)
	}
	parsed, err := parser.Predict([]corpus.Sentence{{Words: corpus.Tokenise("Mira left the city")}})
	fmt.Println(parsed[0].Tree, err)
	// Output: (TOP (S (NP (NNP Mira)) (VP (VBD left) (NP (DT the) (NN city))))) <nil>
}
