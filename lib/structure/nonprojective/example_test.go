package nonprojective_test

import (
	"fmt"
	"log"

	"github.com/trellis/trellis/lib/structure/nonprojective"
)

// Words 1 and 2 each want the other as head, by a margin that no determinant in float64 survives.
func Example() {
	space := nonprojective.Space{Length: 2}
	scores, marginals := make([]float64, space.Size()), make([]float64, space.Size())
	scores[space.Arc(1, 2)], scores[space.Arc(2, 1)] = 10_000, 10_001

	best, err := space.Best(scores)
	if err != nil {
		log.Fatal(err)
	}
	logZ, _ := space.Marginals(scores, marginals)
	fmt.Printf("%v, log Z = %.3f, P(2→1) = %.3f\n", space.Heads(best.Parts), logZ, marginals[space.Arc(2, 1)])
	// Output: [2 0], log Z = 10001.313, P(2→1) = 0.731
}
