package nn

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/trellis/trellis/internal/machine"
	"github.com/trellis/trellis/lib/train"
)

const (
	predictionBatch = 1536 // tokens
	mostAtOnce      = 4    // batches, as each has its own scratch space
)

// InBatches deals examples into the batches of prediction, and calls answer for each. Empty examples are in none.
// Several calls run at once, so that the host decodes one batch while the device scores another.
// The error is that of the first batch that has one.
func InBatches(examples []Example, answer func(b *Batch) error) error {
	grids := train.Pack(Lengths(examples), predictionBatch, nil)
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
