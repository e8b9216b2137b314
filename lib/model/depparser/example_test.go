package depparser_test

import (
	"fmt"

	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/depparser"
)

// A preset is a value: change its settings, and give it to store.Train.
func ExampleBiaffine() {
	recipe := depparser.Biaffine(model.Quick).With(model.SLL)
	recipe = recipe.Using("decoder=eisner", "order=2") // a projective CRF that also scores siblings
	fmt.Println(recipe.Name())
	// Output: biaffine SLL (order=2 decoder=eisner)
}
