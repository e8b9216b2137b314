package structure

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
)

// Batch calls do for sentences 0 to count-1, on all cores. It runs them all, and returns
// the error of the first that failed, with its index. A panic in do reaches the caller.
func Batch(count int, do func(sentence int) error) error {
	errs := make([]error, max(count, 0))
	var next atomic.Int64
	var panicked atomic.Pointer[any]
	work := func() {
		defer func() {
			if cause := recover(); cause != nil {
				panicked.CompareAndSwap(nil, &cause)
			}
		}()
		for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
			errs[i] = do(i)
		}
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), count) - 1 {
		workers.Go(work)
	}
	work()
	workers.Wait()
	if cause := panicked.Load(); cause != nil {
		panic(*cause)
	}
	for i, err := range errs {
		if err != nil {
			return fmt.Errorf("sentence %d of the batch: %w", i, err)
		}
	}
	return nil
}
