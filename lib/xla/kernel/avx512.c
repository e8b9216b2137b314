// The kernels for x86 processors with AVX-512. With -DTRELLIS_EMULATE_AVX512 they keep their sizes, and the compiler
// makes their vectors of whatever the processor has, so that any machine can test them.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernel.h"

#define WIDTH 16
#define ROWS 8

#if defined(TRELLIS_EMULATE_AVX512)
static int supported(void) { return 1; }
#include "variant.h"
const Variant trellis_avx512 = {.name = "avx512", .supported = supported, KERNELS};

#elif defined(__x86_64__)
#include <immintrin.h>

static int supported(void) { return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq"); }

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx512f,avx512dq,fma"))), apply_to = function)
#else
#pragma GCC target("avx512f,avx512dq,fma")
#endif

#define vector_sqrt _mm512_sqrt_ps
#define vector_min _mm512_min_ps
#define vector_max _mm512_max_ps
#define load_masked(from, n) _mm512_maskz_loadu_ps((1u << (n)) - 1, from)
#include "variant.h"

#ifdef __clang__
#pragma clang attribute pop
#endif

const Variant trellis_avx512 = {.name = "avx512", .supported = supported, KERNELS};
#else
static int supported(void) { return 0; }
const Variant trellis_avx512 = {.name = "avx512", .supported = supported};
#endif
