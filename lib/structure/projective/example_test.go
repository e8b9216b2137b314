package projective_test

import (
	"fmt"
	"log"

	"github.com/trellis/trellis/lib/structure/projective"
)

func Example() {
	space := projective.Space{Length: 2} // Mira sings
	scores, marginals := make([]float64, space.Size()), make([]float64, space.Size())
	scores[space.Arc(2, 1)] = 2

	best, err := space.Best(scores)
	if err != nil {
		log.Fatal(err)
	}
	logZ, _ := space.Marginals(scores, marginals)
	fmt.Printf("%v, log Z = %.3f, P(2→1) = %.3f\n", space.Heads(best.Parts), logZ, marginals[space.Arc(2, 1)])
	// Output: [2 0], log Z = 2.127, P(2→1) = 0.881
}
