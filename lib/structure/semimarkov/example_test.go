package semimarkov_test

import (
	"fmt"
	"log"

	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/semimarkov"
)

func Example() {
	const other, place = 0, 1
	space := semimarkov.Space{Length: 3, Labels: 2, MaxWidth: 2} // in New York
	scores := make([]float64, space.Size())
	scores[space.Segment(0, 1, other)] = 1
	scores[space.Segment(1, 3, place)] = 2

	best, err := space.Best(scores)
	if err != nil {
		log.Fatal(err)
	}
	count, _ := structure.Count(space, scores)
	fmt.Println(space.Segments(best.Parts), "of", count)
	// Output: [{0 1 0} {1 3 1}] of 16
}
