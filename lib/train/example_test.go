package train_test

import (
	"fmt"

	"github.com/trellis/trellis/lib/train"
)

func ExamplePack() {
	for _, grid := range train.Pack([]int{30, 25, 18, 20}, 96, nil) {
		fmt.Printf("%d steps by %d lanes: %+v\n", grid.Steps, grid.Lanes, grid.Places)
	}
	// Output: 48 steps by 2 lanes: [{Example:0 Lane:0 Start:0 Length:30} {Example:2 Lane:0 Start:30 Length:18} {Example:1 Lane:1 Start:0 Length:25} {Example:3 Lane:1 Start:25 Length:20}]
}
