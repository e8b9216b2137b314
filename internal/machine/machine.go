// Package machine describes the computer, for the record of a run.
package machine

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/klauspost/cpuid/v2"
	"github.com/pbnjay/memory"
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

// Cores counts those that this process may use, which in a container may be fewer than the machine has.
var Cores = sync.OnceValue(func() int { return runtime.GOMAXPROCS(0) })

// Memory is the bytes that this process may use: the machine's, or its container's or batch job's limit.
func Memory() uint64 {
	if limit, err := memlimit.FromCgroup(); err == nil {
		return min(limit, memory.TotalMemory())
	}
	return memory.TotalMemory()
}

// Threads is how many threads XLA's CPU plugin and the kernels compute on: PJRT_NPROC, or else one for each core.
func Threads() int {
	if threads, err := strconv.Atoi(os.Getenv("PJRT_NPROC")); err == nil && threads > 0 {
		return threads
	}
	return Cores()
}

// ProcessorTime is how long this process has computed so far, summed over its threads.
func ProcessorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only for a bad argument.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
