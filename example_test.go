package trellis_test

import (
	"fmt"

	"github.com/trellis/trellis"
)

// A cache of your own can be keyed as the store is, so that it never outlives a change to the code that trains.
func ExampleFingerprint() {
	name := "scores-" + trellis.Fingerprint()[:8] + ".json"
	fmt.Println(len(name))
	// Output: 20
}
