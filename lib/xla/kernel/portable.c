// The kernels in vectors of four floats, which need nothing that a processor may lack. On Arm they are NEON.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernel.h"

#define WIDTH 4

#ifdef __aarch64__
#include <arm_neon.h>
#define NAME "neon"
#define ROWS 8
#define vector_sqrt vsqrtq_f32
#define vector_min vminq_f32
#define vector_max vmaxq_f32
#else
#define NAME "plain"
#define ROWS 4
#endif

#include "variant.h"

static int supported(void) { return 1; }

const Variant trellis_portable = {.name = NAME, .supported = supported, KERNELS};
