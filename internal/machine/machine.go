// Package machine describes the computer, for the record of a run.
package machine

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/klauspost/cpuid/v2"
)

// Describe names the processor, its widest vector instructions, the number of cores and the platform.
func Describe() string {
	name := cmp.Or(strings.TrimSpace(cpuid.CPU.BrandName), "unknown processor")
	switch {
	case cpuid.CPU.Supports(cpuid.AVX512F):
		name += " (AVX-512)"
	case cpuid.CPU.Supports(cpuid.AVX2):
		name += " (AVX2)"
	}
	return fmt.Sprintf("%s, %d cores, %s/%s", name, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
}

// Threads is how many threads XLA's CPU plugin computes on: PJRT_NPROC, or else one for each core.
func Threads() int {
	if threads, err := strconv.Atoi(os.Getenv("PJRT_NPROC")); err == nil && threads > 0 {
		return threads
	}
	return runtime.NumCPU()
}

// ProcessorTime is how long this process has computed so far, summed over its threads.
func ProcessorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only for a bad argument.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
