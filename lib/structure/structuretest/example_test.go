package structuretest_test

import (
	"fmt"
	"log"

	"github.com/trellis/trellis/lib/structure/chain"
	"github.com/trellis/trellis/lib/structure/structuretest"
)

func ExampleCheck() {
	space := chain.Space{Length: 3, Tags: 2}
	var all [][]int
	for tags := range structuretest.Sequences(3, 2) {
		parts, err := space.Parts(tags)
		if err != nil {
			log.Fatal(err)
		}
		all = append(all, parts)
	}
	fmt.Println(structuretest.Check(space, all))
	// Output: <nil>
}
