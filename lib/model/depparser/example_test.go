package depparser_test

import (
	"fmt"

	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/depparser"
)

// A preset is a value: change its fields, and give it to store.Train.
func ExampleBiaffine() {
	recipe := depparser.Biaffine(model.Quick).With(model.SLL)
	recipe.Decoder, recipe.Order = depparser.Eisner, 2 // a projective CRF that also scores siblings
	fmt.Println(recipe.Name())
	// Output: biaffine SLL
}
