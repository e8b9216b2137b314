package kernel

// #include <stdlib.h>
// #include "plugin.h"
import "C"

import (
	"fmt"
	"runtime"
	"unsafe"
)

// An Array is an argument or a result of [Call].
type Array struct {
	data unsafe.Pointer
	dims []C.int64_t
}

// ArrayOf views values, in row-major order, as an array. It panics unless they fill it.
func ArrayOf[T float32 | float64 | int32 | uint32](values []T, dims ...int) Array {
	a := Array{data: unsafe.Pointer(unsafe.SliceData(values))}
	size := 1
	for _, dim := range dims {
		a.dims = append(a.dims, C.int64_t(dim))
		size *= dim
	}
	if size != len(values) || size == 0 {
		panic(fmt.Sprintf("%d values for an array of %v", len(values), dims))
	}
	return a
}

// Call runs one of the kernels that compiled programs call, without XLA. The kernel's own file lists its arrays,
// and it trusts that they have those shapes.
func Call(name string, inputs, outputs []Array) {
	var pins runtime.Pinner
	defer pins.Unpin()
	list := func(arrays []Array) **C.Array {
		pointers := make([]*C.Array, len(arrays))
		for i, a := range arrays {
			pointers[i] = &C.Array{data: a.data, rank: C.int64_t(len(a.dims)), dims: unsafe.SliceData(a.dims)}
			pins.Pin(a.data)
			pins.Pin(pointers[i].dims)
			pins.Pin(pointers[i])
		}
		pins.Pin(&pointers[0])
		return &pointers[0]
	}
	call := C.Call{inputs: C.int64_t(len(inputs)), outputs: C.int64_t(len(outputs)), in: list(inputs), out: list(outputs)}
	kernel := C.CString(name)
	defer C.free(unsafe.Pointer(kernel))
	known := C.trellis_call(kernel, &call) //nolint:gocritic // It misreads the code that cgo writes for this call.
	if known == 0 {
		panic("there is no kernel " + name)
	}
}
