package structure

import (
	"fmt"
	"runtime"
	"strings"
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
				if fault, ok := cause.(runtime.Error); ok {
					cause = locate(fault)
				}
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

// A locatedError is a fault such as an index out of range, with its line. Batch panics again outside do, so its own
// stack does not show that.
type locatedError struct {
	fault runtime.Error
	place string
}

func (e locatedError) Error() string { return fmt.Sprintf("%v, at %s", e.fault, e.place) }

func (locatedError) RuntimeError() {}

// locate must be called by the function that recovered the fault.
func locate(fault runtime.Error) runtime.Error {
	if _, located := fault.(locatedError); located {
		return fault
	}
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	frame, more := frames.Next()
	for more && strings.HasPrefix(frame.Function, "runtime.") {
		frame, more = frames.Next()
	}
	return locatedError{fault, fmt.Sprintf("%s:%d", frame.File, frame.Line)}
}
