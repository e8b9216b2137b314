package xla

/*
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
// A thread's own heap holds no block of over 64 MB, so a larger scratch space would be mapped anew at each step.
// All threads share the main heap, which has no such limit, only if this runs before the first of them starts.
__attribute__((constructor)) static void share_one_heap(void) { mallopt(M_ARENA_MAX, 1); }

static void keep_freed_memory(void) {
	mallopt(M_MMAP_MAX, 0);
	mallopt(M_TRIM_THRESHOLD, 256 << 20);
}

static void return_freed_memory(void) { malloc_trim(0); }
#else
static void keep_freed_memory(void) {}
static void return_freed_memory(void) {}
#endif
*/
import "C"

import (
	"os"
	"strconv"
	"unsafe"

	"github.com/gomlx/go-xla/pkg/pjrt"

	"github.com/trellis/trellis/internal/machine"
)

// tuneCPU prepares the process for the CPU plugin, and gives the options of its client.
func tuneCPU() pjrt.NamedValuesMap {
	// Otherwise glibc returns XLA's scratch space to the kernel after every step, only to fault each page in again.
	C.keep_freed_memory()
	setForPlugin("XLA_FLAGS", cpuFlags())
	setForPlugin("PJRT_NPROC", strconv.Itoa(machine.Threads())) // By itself it would count the cores outside a container.
	// By default the plugin poses as four devices, and keeps at least four threads busy on however few cores.
	return pjrt.NamedValuesMap{"cpu_device_count": int64(1)}
}

// sweepHeap gives back what the compiler has freed, which lies in pieces too small for a step to use.
func sweepHeap() { C.return_freed_memory() }

// cpuFlags are XLA's flags for the CPU. The user's own come last, and so prevail.
//
// Splitting each sum in two, and unrolling loops, make compiling about twice as slow and a step no faster.
// XLA's newer, MLIR emitters take 100 MB more than its older ones, and their code is no faster.
func cpuFlags() string {
	return "--xla_disable_hlo_passes=tree_reduction_rewriter --xla_backend_extra_options=xla_cpu_disable_loop_unrolling " +
		"--xla_cpu_use_fusion_emitters=false " + os.Getenv("XLA_FLAGS")
}

// setForPlugin sets a variable in C's environment alone. The processes that we start get Go's copy, and so do not inherit it:
// they may run on a GPU, whose plugin aborts on the CPU's flags.
func setForPlugin(name, value string) {
	cName := C.CString(name)
	defer C.free(unsafe.Pointer(cName))
	cValue := C.CString(value)
	defer C.free(unsafe.Pointer(cValue))
	C.setenv(cName, cValue, 1)
}
