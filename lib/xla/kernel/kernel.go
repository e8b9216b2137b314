// Package kernel holds the C kernels that do most of a step's work on a CPU: matrix products, whole LSTM layers, the chain,
// the scores of spans, the maximum over time, the layers of a transformer, dropout and Adam. Compiled programs call them
// through [Register], and the host calls some directly.
//
// Each is written once, on vectors of any width, and compiled for AVX-512, for AVX2, and for NEON or plain C. The best
// variant that the processor has is used. A kernel's reference is the XLA graph that does the same on a GPU.
//
// A kernel and its graph differ only by rounding, and the way that a kernel divides its work among cores changes no result.
// "make test-kernels" runs every variant under the address sanitiser or qemu.
package kernel

/*
#cgo trellis_warnings CFLAGS: -Wall -Wextra -Werror -Wno-unused-parameter
#cgo linux LDFLAGS: -ldl -lm -lpthread
#include <stdlib.h>
#include "plugin.h"

static int supported(const Variant *v) { return v->supported(); }
static void adam(float *w, float *m, float *v, const float *g, long count, StepSizes s) { trellis_variant->adam(w, m, v, g, count, s); }
static void adam_rows(float *table, float *moments, const int32_t *rows, const float *g, long count, long dim, StepSizes s) {
	trellis_variant->adam_rows(table, moments, rows, g, count, dim, s);
}
static void add_rows(float *cells, const float *table, const Use *uses, long count, long dim) { trellis_variant->add_rows(cells, table, uses, count, dim); }
static double squared_norm(const float *x, long count) { return trellis_variant->squared_norm(x, count); }
*/
import "C"

import (
	"fmt"
	"strings"
	"unsafe"

	"github.com/trellis/trellis/internal/machine"
)

var variants = []*C.Variant{&C.trellis_avx512, &C.trellis_avx2, &C.trellis_portable}

func init() {
	SetThreads(machine.Threads())
	_ = Choose(Variants()[0]) // It is supported.
}

// Variants names those that this processor can run, the fastest first.
func Variants() (names []string) {
	for _, v := range variants {
		if C.supported(v) != 0 {
			names = append(names, C.GoString(v.name))
		}
	}
	return names
}

// Choose picks a variant. No kernel may be running.
func Choose(name string) error {
	for _, v := range variants {
		if C.GoString(v.name) == name && C.supported(v) != 0 {
			C.trellis_variant = v
			return nil
		}
	}
	return fmt.Errorf("this processor has the kernels %s, and not %q", strings.Join(Variants(), ", "), name)
}

// Chosen names the variant in use.
func Chosen() string { return C.GoString(C.trellis_variant.name) }

// SetThreads says among how many threads a kernel divides its work, which changes no result. No kernel may be running.
func SetThreads(threads int) { C.trellis_threads = C.int(max(threads, 1)) }

// StepSizes are the numbers that the updates of one step of Adam share.
type StepSizes struct {
	Scale  float32 // of the gradient
	Rate   float32 // with both corrections for the zero start
	Shrink float32 // of the weights
	Forget float32 // 1-β₂
}

func (s StepSizes) c() C.StepSizes {
	return C.StepSizes{C.float(s.Scale), C.float(s.Rate), C.float(s.Shrink), C.float(s.Forget)}
}

func pointerTo(x []float32) *C.float { return (*C.float)(unsafe.SliceData(x)) }

// Adam updates weights and their two moments in place, with β₁ = 0.9 and ε = 1e-8.
func Adam(w, m, v, gradient []float32, s StepSizes) {
	n := len(w)
	C.adam(pointerTo(w), pointerTo(m[:n]), pointerTo(v[:n]), pointerTo(gradient[:n]), C.long(n), s.c())
}

// AdamRows is Adam for some distinct rows of a table. moments is [row, 2, dim], and gradient is [len(rows), dim].
func AdamRows(table, moments []float32, rows []int32, gradient []float32, dim int, s StepSizes) {
	for _, row := range rows {
		checkRow(table, row, dim)
		checkRow(moments, row, 2*dim)
	}
	first := (*C.int32_t)(unsafe.SliceData(rows))
	C.adam_rows(pointerTo(table), pointerTo(moments), first, pointerTo(gradient[:len(rows)*dim]), C.long(len(rows)), C.long(dim), s.c())
}

// A Use adds one row of a table to the vector of one cell.
type Use struct{ Cell, Row int32 }

// AddRows carries out the uses, in order. Both arrays hold vectors of dim numbers.
func AddRows(cells, table []float32, uses []Use, dim int) {
	for _, use := range uses {
		checkRow(cells, use.Cell, dim)
		checkRow(table, use.Row, dim)
	}
	C.add_rows(pointerTo(cells), pointerTo(table), (*C.Use)(unsafe.Pointer(unsafe.SliceData(uses))), C.long(len(uses)), C.long(dim))
}

func checkRow(matrix []float32, row int32, dim int) {
	if row < 0 || (int(row)+1)*dim > len(matrix) {
		panic(fmt.Sprintf("row %d of a matrix that has %d", row, len(matrix)/dim))
	}
}

// SquaredNorm is the sum of the squares.
func SquaredNorm(x []float32) float64 { return float64(C.squared_norm(pointerTo(x), C.long(len(x)))) }
