// Package gputest compiles programs for a GPU on a machine that has none, with the real CUDA plugin and ptxas.
package gputest

// #include <stdlib.h>
// #include "compile.h"
import "C"

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unsafe"

	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/lib/xla"
)

// description is a GpuTargetConfigProto, which takes the major and the minor part of a compute capability.
// Its sizes are modest ones, which steer only XLA's choice of fusions.
const description = `platform_name: "CUDA"
device_description_str: "a described GPU"
dnn_version_info { major: 9 minor: 10 }
gpu_device_info {
	cuda_compute_capability { major: %d minor: %d }
	core_count: 40 fpus_per_core: 64 clock_rate_ghz: 1.5
	threads_per_warp: 32 threads_per_block_limit: 1024 threads_per_core_limit: 1024
	block_dim_limit_x: 2147483647 block_dim_limit_y: 65535 block_dim_limit_z: 65535
	registers_per_block_limit: 65536 registers_per_core_limit: 65536
	shared_memory_per_block: 49152 shared_memory_per_block_optin: 65536 shared_memory_per_core: 65536
	device_memory_size: 16000000000 memory_bandwidth: 300000000000 l2_cache_size: 4194304
}`

// A Compiler is a CUDA plugin with a described GPU.
type Compiler struct{ c C.Compiler }

// Open loads a build's plugin, and gives it the flags that Trellis does. It installs only the wheels that compiling needs,
// and apart from those of "trellis setup --gpu".
func Open(ctx context.Context, build xla.CUDA, major, minor int, log io.Writer) (*Compiler, error) {
	build.Wheels = slices.DeleteFunc(slices.Clone(build.Wheels), func(w xla.Wheel) bool {
		return !slices.ContainsFunc([]string{"pjrt", "nvcc", "nvvm"}, func(name string) bool { return strings.Contains(w.Requirement, name) })
	})
	folder, err := cache.Path("xla", "compilers", build.Wheels[0].Requirement)
	if err != nil {
		return nil, err
	}
	if err := build.Install(ctx, folder, log); err != nil {
		return nil, err
	}
	plugin := build.Plugin(folder)
	// These few strings are not freed, as the plugin is never unloaded.
	C.setenv(C.CString("XLA_FLAGS"), C.CString(xla.GPUFlags(plugin)), 1)
	compiler := new(Compiler)
	return compiler, failure(C.open_compiler(&compiler.c, C.CString(plugin), C.CString(fmt.Sprintf(description, major, minor)))) //nolint:gocritic // It faults the code that cgo writes.
}

// Compile turns StableHLO into the executable that the plugin would save: optimised HLO, and the kernels' machine code.
func (c *Compiler) Compile(program []byte) ([]byte, error) {
	var compiled *C.char
	var length C.size_t
	if err := failure(C.compile(&c.c, (*C.char)(unsafe.Pointer(&program[0])), C.size_t(len(program)), &compiled, &length)); err != nil { //nolint:gocritic // It faults the code that cgo writes.
		return nil, err
	}
	defer C.free(unsafe.Pointer(compiled))
	return C.GoBytes(unsafe.Pointer(compiled), C.int(length)), nil
}

func failure(message *C.char) error {
	if message == nil {
		return nil
	}
	defer C.free(unsafe.Pointer(message))
	return errors.New(C.GoString(message))
}
