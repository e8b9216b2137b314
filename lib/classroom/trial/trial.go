// Package trial tests a function on seeded random inputs, and finds a small one on which it is wrong.
//
// [Inputs] draw one kind of input at several sizes. A [Judge] gives one input to the answer, and compares what comes
// back with brute force. Together they make a [Suite], which package check runs.
package trial

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path"
	"runtime"
	"slices"
	"strings"
)

var (
	// ErrBlank says that the answer is still its stub, which panics with "not implemented".
	ErrBlank = errors.New("not implemented")
	// ErrMachine is wrapped by a judge that cannot work on this machine, whatever the answer. It stops the grader.
	ErrMachine = errors.New("the check cannot run here")
)

// A Suite tests one answer. Before each call of the answer it describes the input to trying, so that the input can be
// shown even if the call never returns. Its error is what the student reads.
type Suite func(trying func(input string)) (Result, error)

// A Result is what a suite has to say besides its error.
type Result struct {
	Summary string   // of a pass
	Score   *float64 // if the suite measures something, such as F1
}

// Inputs are one kind of input.
type Inputs[In any] struct {
	Name  string // a plural, such as "sentences with forbidden moves"
	Sizes []int
	Tries int // at each size
	// Draw makes a new input, from rng alone. If In is a struct, its fields are shown as the answer's arguments.
	Draw func(size int, rng *rand.Rand) In
}

// A Judge returns nil if the answer is right for an input. It may panic where the answer does.
type Judge[In any] func(input In) error

// On is the suite that tries the inputs from the smallest size up. At the first size with a failure, it reports the
// failing input that is shortest in print. An answer that changes its input fails.
func (j Judge[In]) On(seed uint64, kinds ...Inputs[In]) Suite {
	return func(trying func(string)) (Result, error) {
		var sizes []int
		var names []string
		for _, kind := range kinds {
			sizes, names = append(sizes, kind.Sizes...), append(names, kind.Name)
		}
		slices.Sort(sizes)
		count := 0
		for _, size := range slices.Compact(sizes) {
			var again func() error // repeats the best failure so far
			var shortest error
			for k, kind := range kinds {
				for try := 0; try < kind.Tries && slices.Contains(kind.Sizes, size); try++ {
					attempt := func() error {
						rng := rand.New(rand.NewPCG(seed, uint64(k)<<48|uint64(size)<<24|uint64(try)))
						return j.attempt(kind.Name, kind.Draw(size, rng), trying)
					}
					count++
					err := attempt()
					if errors.Is(err, ErrBlank) || errors.Is(err, ErrMachine) {
						return Result{}, err
					}
					if err != nil && (shortest == nil || len(err.Error()) < len(shortest.Error())) {
						shortest, again = err, attempt
					}
				}
			}
			if shortest != nil {
				_ = again() // What the answer printed last is then about the input that is shown.
				return Result{}, shortest
			}
		}
		if count == 0 {
			return Result{}, fmt.Errorf("%w: it has no inputs", ErrMachine)
		}
		return Result{Summary: fmt.Sprintf("Right on %d inputs: %s.", count, strings.Join(names, "; "))}, nil
	}
}

func (j Judge[In]) attempt(kind string, input In, trying func(string)) error {
	before := arguments(input)
	shown := fmt.Sprintf("this input, one of the %s:\n%s", kind, clip(before))
	trying(shown)
	err := Guard(func() error { return j(input) })
	if !errors.Is(err, ErrBlank) && arguments(input) != before {
		err = errors.New("It changed its arguments. A slice shares its memory with the caller's: copy it before you write to it.") //nolint:revive,staticcheck // A student reads it.
	}
	if err == nil || errors.Is(err, ErrMachine) {
		return err
	}
	return fmt.Errorf("The smallest failure found is on %s\n\n%w", shown, err) //nolint:staticcheck // A student reads it.
}

// Guard calls f, and turns a panic into an error that says where it happened. The stub's panic becomes [ErrBlank].
func Guard(f func() error) (err error) {
	defer func() {
		switch cause := recover(); cause {
		case nil:
		case ErrBlank.Error():
			err = ErrBlank
		default:
			message, _, _ := strings.Cut(fmt.Sprint(cause), "\n")
			err = fmt.Errorf("panic%s: %s", place(), message)
		}
	}()
	return f()
}

// place finds the innermost of the notebook's functions among the callers. The grader compiles them in files that are
// named after their cells. The kernel compiles them as package main, and turns a line of main.go into a cell's.
func place() string {
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		_, function, _ := strings.Cut(path.Base(frame.Function), ".")
		if cell, ok := strings.CutPrefix(path.Base(frame.File), "cell-"); ok {
			return fmt.Sprintf(" in %s (cell %s, line %d)", function, cell, frame.Line)
		}
		if strings.HasPrefix(frame.Function, "main.") && function != "main" {
			return fmt.Sprintf(" in %s (%s:%d)", function, path.Base(frame.File), frame.Line)
		}
	}
	return ""
}
