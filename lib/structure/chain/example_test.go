package chain_test

import (
	"fmt"
	"log"
	"math"

	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/chain"
)

// A score of 0 does not forbid I after O; only -Inf does.
func Example() {
	const O, B, I = 0, 1, 2
	space := chain.Space{Length: 2, Tags: 3}
	scores := make([]float64, space.Size())
	copy(scores, []float64{2, 1, 0, 0, 0, 3})
	scores[space.Transition(1, O, I)] = math.Inf(-1)
	scores[space.Start(I)] = math.Inf(-1)

	best, err := space.Best(scores)
	if err != nil {
		log.Fatal(err)
	}
	count, _ := structure.Count(space, scores)
	posterior, _ := space.Posterior(scores)
	fmt.Println(space.Sequence(best.Parts), best.Score, count)
	fmt.Printf("P(B I) = %.3f\n", posterior.Prob(0, B, I))
	// Output:
	// [1 2] 4 5
	// P(B I) = 0.730
}
