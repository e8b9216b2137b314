package nn

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/trellis/trellis/internal/machine"
	"github.com/trellis/trellis/lib/train"
	"github.com/trellis/trellis/lib/xla"
)

const (
	predictionBatch = 1536 // tokens
	mostAtOnce      = 4    // batches, as each has its own scratch space
)

// predictionTokens is the size of a batch. A GPU takes about as long over a recurrence's step for many lanes as for few,
// so its batches are 2, 4 or 8 times as large, for 8, 16 or 32 GB of memory, if there are the words to fill them.
func predictionTokens(card *xla.Card, lengths []int) int {
	words := 0
	for _, length := range lengths {
		words += length
	}
	tokens := predictionBatch
	for megabytes := 7000; card != nil && megabytes <= min(card.Megabytes, 28000) && tokens < words; megabytes *= 2 {
		tokens *= 2
	}
	return tokens
}

// InBatches deals examples into the batches of prediction, and calls answer for each. Empty examples are in none.
// Several calls run at once, so that the host decodes one batch while the device scores another.
// The error is that of the first batch that has one.
func InBatches(examples []Example, answer func(b *Batch) error) error {
	lengths := Lengths(examples)
	grids := train.Pack(lengths, predictionTokens(xla.GPU(), lengths), nil)
	errs := make([]error, len(grids))
	calls, failed := errgroup.WithContext(context.Background())
	calls.SetLimit(min(machine.Threads(), mostAtOnce))
	for i := 0; i < len(grids) && failed.Err() == nil; i++ {
		calls.Go(func() error {
			errs[i] = answer(NewBatch(grids[i], examples, nil))
			return errs[i]
		})
	}
	_ = calls.Wait() // It has the error that came soonest, which may differ from run to run.
	return cmp.Or(errs...)
}
