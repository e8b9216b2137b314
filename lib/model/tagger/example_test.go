package tagger_test

import (
	"fmt"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/tagger"
	"github.com/trellis/trellis/lib/store"
)

func Example() {
	recipe := tagger.Window(model.Quick).With(model.SLL)
	recipe.Epochs = 3
	chunker := store.Train(recipe, data.Must("toy"))
	fmt.Println(chunker.Analyse("The dog sees a cat.").Tags)
	// Output: [B-NP E-NP S-VP B-NP E-NP O]
}
