// Package machine describes the computer, for the record of a run.
package machine

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"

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
