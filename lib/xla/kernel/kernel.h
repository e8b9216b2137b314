// What the kernels, their threads and their callers share.
#ifndef TRELLIS_KERNEL_H
#define TRELLIS_KERNEL_H

#include <stddef.h>
#include <stdint.h>

// An array in row-major order, laid out as XLA's foreign function interface hands it to a kernel.
typedef struct {
	size_t struct_size;
	void *extension;
	int dtype;
	void *data;
	int64_t rank;
	int64_t *dims;
} Array;

// The arguments and the results of one call.
typedef struct {
	int64_t inputs, outputs;
	Array **in, **out;
} Call;

// The kernels that a compiled program can call. The comment on each, in its own file, lists its arrays.
#define EACH_KERNEL(DO) \
	DO(affine) DO(affine_gradient) DO(lstm) DO(lstm_gradient) DO(chain) DO(spans) DO(spans_gradient) DO(dropout) \
	DO(attention) DO(attention_gradient) DO(norm) DO(norm_gradient) DO(gelu) DO(max_over_time) DO(max_over_time_gradient)

// The numbers that the updates of one step of Adam share.
typedef struct {
	float scale;  // of the gradient
	float rate;   // with both corrections for the zero start
	float shrink; // of the weights
	float forget; // 1-β₂
} StepSizes;

// A use adds one row of a table to the vector of one cell.
typedef struct {
	int32_t cell, row;
} Use;

// A variant is all the kernels, compiled for one set of instructions.
typedef struct {
	const char *name;
	int (*supported)(void);
#define DECLARE(kernel) void (*kernel)(const Call *);
	EACH_KERNEL(DECLARE)
#undef DECLARE
	void (*adam)(float *w, float *m, float *v, const float *g, long count, StepSizes s);
	void (*adam_rows)(float *table, float *moments, const int32_t *rows, const float *g, long count, long dim, StepSizes s);
	void (*add_rows)(float *cells, const float *table, const Use *uses, long count, long dim);
	double (*squared_norm)(const float *x, long count);
} Variant;

extern const Variant trellis_avx512, trellis_avx2, trellis_portable;

// The variant in use, and the number of threads that a kernel may use, its caller's included.
extern const Variant *trellis_variant;
extern int trellis_threads;

// trellis_parallel runs task(context, i) for each i below count, on any threads that are free, and waits for them all.
// Tasks flush denormal numbers to zero, as XLA's do.
void trellis_parallel(long count, void (*task)(void *context, long i), void *context);

// trellis_allocate gives memory that is aligned for any vector, to be given back by free. It ends the program if there is none.
void *trellis_allocate(size_t bytes);

static inline long least(long a, long b) { return a < b ? a : b; }
static inline long greatest(long a, long b) { return a > b ? a : b; }
static inline long divide_up(long n, long by) { return (n + by - 1) / by; }
static inline long round_up(long n, long to) { return divide_up(n, to) * to; }

// vectors_in counts the vectors along the last axis of an array.
static inline long vectors_in(const Array *a) {
	long count = 1;
	for (long axis = 0; axis + 1 < a->rank; axis++) count *= a->dims[axis];
	return count;
}

static inline long last_dim(const Array *a) { return a->rank ? a->dims[a->rank - 1] : 1; }
static inline long elements_in(const Array *a) { return vectors_in(a) * last_dim(a); }

#endif
