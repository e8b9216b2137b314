package siblings_test

import (
	"fmt"
	"log"

	"github.com/trellis/trellis/lib/structure/siblings"
)

func Example() {
	space := siblings.Space{Length: 3} // give her flowers
	scores := make([]float64, space.Size())
	scores[space.Arc(2, 3)] = 1
	scores[space.Sibling(1, 3, 2)] = 2 // "flowers" follows "her" as a dependent of "give"

	best, err := space.Best(scores)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(space.Heads(best.Parts), best.Score)
	// Output: [0 1 1] 2
}
