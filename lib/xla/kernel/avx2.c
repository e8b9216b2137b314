// The kernels for x86 processors with AVX2 and FMA.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernel.h"

#ifdef __x86_64__
#include <immintrin.h>

static int supported(void) { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"); }

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,fma"))), apply_to = function)
#else
#pragma GCC target("avx2,fma")
#endif

#define WIDTH 8
#define ROWS 4
#define vector_sqrt _mm256_sqrt_ps
#define vector_min _mm256_min_ps
#define vector_max _mm256_max_ps
#define load_masked(from, n) _mm256_maskload_ps(from, (__m256i)((Mask){0, 1, 2, 3, 4, 5, 6, 7} < (int32_t)(n)))
#include "variant.h"

#ifdef __clang__
#pragma clang attribute pop
#endif

const Variant trellis_avx2 = {.name = "avx2", .supported = supported, KERNELS};
#else
static int supported(void) { return 0; }
const Variant trellis_avx2 = {.name = "avx2", .supported = supported};
#endif
