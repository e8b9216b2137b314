// What the host does to weights: Adam's update, and sums of the rows of tables.

// adam_step updates some weights and their two moments. The small terms keep the moments from decaying into
// denormal numbers, which are very slow.
INLINE void adam_step(float *w, float *m, float *v, const float *gradient, long count, StepSizes s) {
	for (long j = 0; j < count; j += WIDTH) {
		long n = count - j;
		Vector g = load_some(gradient + j, n) * s.scale;
		Vector mean = 0.9f * load_some(m + j, n) + 0.1f * g + 1e-30f;
		Vector square = (1 - s.forget) * load_some(v + j, n) + s.forget * (g * g + 1e-30f);
		store_some(m + j, mean, n);
		store_some(v + j, square, n);
		store_some(w + j, load_some(w + j, n) * s.shrink - s.rate * mean / (vector_sqrt(square) + 1e-8f), n);
	}
}

enum { WEIGHTS_A_TASK = 16384 };

typedef struct {
	float *w, *m, *v;
	const float *g;
	const int32_t *rows;
	long count, dim;
	StepSizes sizes;
} Update;

static void adam_task(void *context, long task) {
	const Update *u = context;
	long first = task * WEIGHTS_A_TASK;
	adam_step(u->w + first, u->m + first, u->v + first, u->g + first, least(WEIGHTS_A_TASK, u->count - first), u->sizes);
}

static void adam(float *w, float *m, float *v, const float *g, long count, StepSizes s) {
	Update u = {.w = w, .m = m, .v = v, .g = g, .count = count, .sizes = s};
	trellis_parallel(divide_up(count, WEIGHTS_A_TASK), adam_task, &u);
}

INLINE long rows_a_task(long dim) { return divide_up(WEIGHTS_A_TASK, dim + 16); }

static void adam_rows_task(void *context, long task) {
	const Update *u = context;
	long end = least(u->count, (task + 1) * rows_a_task(u->dim));
	for (long i = task * rows_a_task(u->dim); i < end; i++) {
		if (i + 2 < end) { // The rows lie far apart.
			for (long j = 0; j < u->dim; j += 16) __builtin_prefetch(u->w + u->rows[i + 2] * u->dim + j);
			for (long j = 0; j < 2 * u->dim; j += 16) __builtin_prefetch(u->m + 2L * u->rows[i + 2] * u->dim + j);
		}
		float *m = u->m + 2L * u->rows[i] * u->dim;
		adam_step(u->w + u->rows[i] * u->dim, m, m + u->dim, u->g + i * u->dim, u->dim, u->sizes);
	}
}

// adam_rows updates some distinct rows of a table. moments is [rows of the table, 2, dim], and g is [count, dim].
static void adam_rows(float *table, float *moments, const int32_t *rows, const float *g, long count, long dim, StepSizes s) {
	Update u = {.w = table, .m = moments, .g = g, .rows = rows, .count = count, .dim = dim, .sizes = s};
	trellis_parallel(divide_up(count, rows_a_task(dim)), adam_rows_task, &u);
}

static void add_rows(float *cells, const float *table, const Use *uses, long count, long dim) {
	for (long i = 0; i < count; i++) {
		if (i + 4 < count) {
			for (long j = 0; j < dim; j += 16) __builtin_prefetch(table + uses[i + 4].row * dim + j);
		}
		add_columns(cells + uses[i].cell * dim, table + uses[i].row * dim, 0, 1, dim);
	}
}

static double squared_norm(const float *x, long count) {
	enum { RUN = 1024 }; // numbers that are summed in single precision
	double total = 0;
	for (long first = 0; first < count; first += RUN) {
		Vector squares = splat(0);
		for (long j = first; j < least(count, first + RUN); j += WIDTH) {
			Vector some = load_some(x + j, count - j);
			squares += some * some;
		}
		total += sum_of(squares);
	}
	return total;
}
