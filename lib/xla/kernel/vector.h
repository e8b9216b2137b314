// Vectors of WIDTH floats, in the vector extension that GCC and Clang share. The file that includes this one
// defines WIDTH, and vector_sqrt if the processor has an instruction for it.

#define INLINE static inline __attribute__((always_inline))

typedef float Vector __attribute__((vector_size(4 * WIDTH), aligned(4), may_alias));
typedef int32_t Mask __attribute__((vector_size(4 * WIDTH), aligned(4)));
typedef uint32_t Bits __attribute__((vector_size(4 * WIDTH), aligned(4)));

INLINE Vector splat(float x) { return x - (Vector){0}; }
INLINE Vector load(const float *from) { return *(const Vector *)from; }
INLINE void store(float *to, Vector x) { *(Vector *)to = x; }

// load_some reads the first n numbers of a vector, or all if n is WIDTH or more. The others are 0.
INLINE Vector load_some(const float *from, long n) {
	if (n >= WIDTH) return load(from);
#ifdef load_masked
	return load_masked(from, n);
#else
	float some[WIDTH] = {0};
	for (long i = 0; i < n; i++) some[i] = from[i];
	return load(some);
#endif
}

INLINE void store_some(float *to, Vector x, long n) {
	if (n >= WIDTH) {
		store(to, x);
		return;
	}
	// A masked store is slow on AMD's processors, so this writes pieces of 8, 4, 2 and 1 numbers.
	const float *from = (const float *)&x;
	long done = 0;
#pragma GCC unroll 4
	for (long piece = WIDTH / 2; piece > 0; piece /= 2) {
		if (n & piece) {
			memcpy(to + done, from + done, 4 * piece);
			done += piece;
		}
	}
}

INLINE Vector choose(Mask condition, Vector yes, Vector no) { return (Vector)((condition & (Mask)yes) | (~condition & (Mask)no)); }

// positions is 0, 1, 2…
INLINE Mask positions(void) {
	static const int32_t all[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
	Mask some;
	memcpy(&some, all, sizeof some);
	return some;
}

// first_of keeps the first n numbers of a vector, and makes the others 0.
INLINE Vector first_of(Vector x, long n) { return n >= WIDTH ? x : (Vector)((Mask)x & (positions() < (int32_t)n)); }

INLINE float sum_of(Vector x) {
	float total = 0;
	for (int i = 0; i < WIDTH; i++) total += x[i];
	return total;
}

#ifndef vector_sqrt
INLINE Vector vector_sqrt(Vector x) {
	for (int i = 0; i < WIDTH; i++) x[i] = __builtin_sqrtf(x[i]);
	return x;
}
#endif

// clamp keeps x within ±limit. NaN stays NaN, so that a run that diverges is seen to.
INLINE Vector clamp(Vector x, float limit) {
#ifdef vector_min
	return vector_max(splat(-limit), vector_min(splat(limit), x));
#else
	x = choose(x > limit, splat(limit), x);
	return choose(x < -limit, splat(-limit), x);
#endif
}

// exponential is eˣ = 2ⁿ·eʳ, with n the nearest whole number to x/log 2 and a Taylor series for eʳ.
// Its relative error is about 3e-7 for x within ±87, and beyond that it is the value at the limit.
INLINE Vector exponential(Vector x) {
	const float rounder = 0x1.8p23f; // Adding it leaves the nearest whole number in the low bits.
	x = clamp(x, 87);
	Vector shifted = x * 1.44269504f + rounder;
	Vector n = shifted - rounder;
	Vector r = x - n * 0.693359375f + n * 2.12194440e-4f;
	Vector series = 1 + r * (1 + r * (1.f / 2 + r * (1.f / 6 + r * (1.f / 24 + r * (1.f / 120 + r * (1.f / 720))))));
	return series * (Vector)(((Bits)shifted + 127) << 23);
}

INLINE Vector sigmoid(Vector x) { return 1 / (1 + exponential(-x)); }

// vector_tanh has an absolute error of about 2e-7.
INLINE Vector vector_tanh(Vector x) { return 2 / (1 + exponential(-2 * x)) - 1; }
