package structure_test

import (
	"fmt"
	"log"
	"math"

	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/projective"
)

// A new structure: choose some of n words, no two of them neighbours. Part i is word i, and
// item t stands for the choices among the first t words.
func ExampleRecurrence() {
	scores := []float64{1, 3, 1.5, -1}
	space := structure.Recurrence{Parts: 4, Items: 5, Build: func(t int, ways *structure.Ways) {
		if t == 0 {
			ways.Leaf()
			return
		}
		ways.Unary(t - 1)            // leave word t-1
		ways.Unary(max(t-2, 0), t-1) // take it, and so leave word t-2
	}}

	best, err := structure.KBest(space, scores, 2)
	if err != nil {
		log.Fatal(err)
	}
	count, _ := structure.Count(space, scores)
	both, _ := structure.PartProb(space, scores, 0, 2)
	fmt.Printf("%v of %v; P(words 0 and 2) = %.3f\n", best, count, both)
	// Output: [{[1] 3} {[2 0] 2.5}] of 8; P(words 0 and 2) = 0.247
}

// One mask serves for constrained decoding and for the likelihood of a partial annotation.
func ExampleRequire() {
	space := projective.Space{Length: 3}
	scores := make([]float64, space.Size())
	known, err := structure.Require(space, scores, space.Arc(0, 2))
	if err != nil {
		log.Fatal(err)
	}
	best, _ := space.Best(known)
	consistent, _ := structure.LogZ(space, known)
	all, _ := structure.LogZ(space, scores)
	fmt.Printf("%v, 1 tree in %.0f\n", space.Heads(best.Parts), math.Exp(all-consistent))
	// Output: [2 0 2], 1 tree in 7
}
