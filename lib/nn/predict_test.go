package nn

import (
	"fmt"
	"slices"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
)

func TestInBatchesAnswersEachExampleOnceAndGivesTheFirstError(t *testing.T) {
	many := Examples(slices.Repeat([]corpus.Sentence{{Words: make([]string, 48)}}, 500))
	answered := make([]int, len(many))
	must(0, InBatches(many, func(b *Batch) error {
		for _, place := range b.Places {
			answered[place.Example]++
		}
		return nil
	}))
	if slices.Min(answered) != 1 || slices.Max(answered) != 1 {
		t.Errorf("the examples were answered %v times", answered)
	}
	for range 20 {
		err := InBatches(many, func(b *Batch) error { return fmt.Errorf("from %d", b.Places[0].Example) })
		if err == nil || err.Error() != "from 0" {
			t.Fatalf("the error is %v, not that of the first batch", err)
		}
	}
}
