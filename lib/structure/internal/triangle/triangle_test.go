package triangle

import (
	"fmt"
	"testing"
)

func TestCellUndoesIndex(t *testing.T) {
	for j := range 50_000 {
		for _, i := range []int{0, j / 2, j} {
			if a, b := Cell(Index(i, j)); a != i || b != j {
				t.Fatalf("(%d, %d) comes back as (%d, %d)", i, j, a, b)
			}
		}
	}
}

func ExampleIndex() {
	fmt.Println(Index(0, 0), Index(1, 1), Index(0, 1), Index(2, 2))
	// Output: 0 1 2 3
}
