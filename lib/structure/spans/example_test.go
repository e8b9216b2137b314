package spans_test

import (
	"fmt"
	"log"

	"github.com/trellis/trellis/lib/structure/spans"
)

func Example() {
	const sentence, noun, verb = 1, 2, 3       // label 0 is empty
	space := spans.Space{Length: 3, Labels: 4} // the owl hoots
	scores := make([]float64, space.Size())
	scores[space.Part(0, 3, sentence)] = 1
	scores[space.Part(0, 2, noun)] = 2
	scores[space.Part(2, 3, verb)] = 1

	best, err := space.Best(scores)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(space.Tree(best.Parts), best.Score)
	// Output: [{0 3 1} {0 2 2} {0 1 0} {1 2 0} {2 3 3}] 4
}
