package notebook_test

import (
	"github.com/trellis/trellis/lib/notebook"
	"github.com/trellis/trellis/lib/view"
)

// In a cell this displays a table. Elsewhere it prints one.
func ExampleShow() {
	notebook.Show(view.Grid([]string{"Path", "Score"}, [][]string{{"N V", "2.5"}, {"N N", "-1"}}))
	// Output:
	// Path  Score
	// N V     2.5
	// N N      -1
}
