// Matrix products. A tile of ROWS rows and three vectors of the result stays in registers, while a panel of the right
// factor, copied to lie in order, streams past it.

enum {
	PANEL = 3 * WIDTH, // columns
	DEEPEST = 256,     // the most terms of each sum that one pass adds
	WIDEST = 192,      // the most columns of a task, whose panels then fit in the second-level cache
};

// A matrix has its entry (i, j) at data[i*down + j*across], so a transpose costs nothing.
typedef struct {
	const float *data;
	long down, across;
} Matrix;

INLINE Matrix by_rows(const float *data, long stride) { return (Matrix){data, stride, 1}; }
INLINE Matrix transposed(const float *data, long stride) { return (Matrix){data, 1, stride}; }
INLINE Matrix from_entry(Matrix m, long i, long j) { return (Matrix){m.data + i * m.down + j * m.across, m.down, m.across}; }

INLINE long packed_size(long depth, long columns) { return depth * round_up(columns, PANEL); }

// pack copies a matrix into panels, each [depth, PANEL], with zeros after its last column.
static void pack(float *to, Matrix m, long depth, long columns) {
	for (long first = 0; first < columns; first += PANEL, to += depth * PANEL) {
		long width = least(PANEL, columns - first);
		if (width < PANEL) memset(to, 0, 4 * depth * PANEL);
		if (m.across == 1 && width == PANEL) {
			for (long k = 0; k < depth; k++) memcpy(to + k * PANEL, m.data + k * m.down + first, 4 * PANEL);
		} else if (m.across == 1) {
			for (long k = 0; k < depth; k++) memcpy(to + k * PANEL, m.data + k * m.down + first, 4 * width);
		} else {
			for (long j = 0; j < width; j++) {
				const float *column = m.data + (first + j) * m.across;
				for (long k = 0; k < depth; k++) to[k * PANEL + j] = column[k * m.down];
			}
		}
	}
}

// A target is where a product goes: result = start + left·right. start is NULL for zeros, a bias if its stride is 0,
// or the result itself.
typedef struct {
	float *result;
	long stride;
	const float *start;
	long start_stride;
} Target;

INLINE Target onto_zeros(float *result, long stride) { return (Target){result, stride, NULL, 0}; }
INLINE Target onto_bias(float *result, long stride, const float *bias) { return (Target){result, stride, bias, 0}; }
INLINE Target onto_itself(float *result, long stride) { return (Target){result, stride, result, stride}; }

INLINE Target target_from(Target t, long i, long j) {
	t.result += i * t.stride + j;
	if (t.start) t.start += i * t.start_stride + j;
	return t;
}

// tile computes up to height rows of that many vectors. Rows beyond the last repeat it, and are not stored.
// Both sizes are constants, so that the sums are registers.
INLINE void tile(const int height, const int vectors, Target t, Matrix left, const float *panel, long rows, long depth, long columns) {
	const float *row[ROWS];
	Vector sums[ROWS][3];
#pragma GCC unroll 8
	for (int i = 0; i < height; i++) {
		row[i] = left.data + least(i, rows - 1) * left.down;
#pragma GCC unroll 3
		for (int v = 0; v < vectors; v++) sums[i][v] = splat(0);
	}
	for (long k = 0, at = 0; k < depth; k++, at += left.across, panel += PANEL) {
		Vector right[3];
#pragma GCC unroll 3
		for (int v = 0; v < vectors; v++) right[v] = load(panel + v * WIDTH);
#pragma GCC unroll 8
		for (int i = 0; i < height; i++) {
			Vector x = splat(row[i][at]);
#pragma GCC unroll 3
			for (int v = 0; v < vectors; v++) sums[i][v] += x * right[v];
		}
	}
#pragma GCC unroll 8
	for (int i = 0; i < height; i++) {
#pragma GCC unroll 3
		for (int v = 0; v < vectors; v++) {
			long left_over = v + 1 < vectors ? WIDTH : columns - v * WIDTH;
			if (i < rows && t.start) sums[i][v] += load_some(t.start + i * t.start_stride + v * WIDTH, left_over);
			if (i < rows) store_some(t.result + i * t.stride + v * WIDTH, sums[i][v], left_over);
		}
	}
}

// tiles computes a strip of rows, from its first column to its last.
INLINE void tiles(const int height, Target t, Matrix left, const float *packed, long rows, long depth, long columns) {
	for (long j = 0; j < columns; j += PANEL) {
		if (columns - j > 2 * WIDTH) {
			tile(height, 3, target_from(t, 0, j), left, packed + j * depth, rows, depth, columns - j);
		} else if (columns - j > WIDTH) {
			tile(height, 2, target_from(t, 0, j), left, packed + j * depth, rows, depth, columns - j);
		} else {
			tile(height, 1, target_from(t, 0, j), left, packed + j * depth, rows, depth, columns - j);
		}
	}
}

// multiply_packed is a product on the caller's thread, with a right factor from pack.
static void multiply_packed(Target t, Matrix left, const float *packed, long rows, long depth, long columns) {
	float gathered[ROWS * DEEPEST];
	for (long i = 0; i < rows; i += ROWS) {
		long height = least(ROWS, rows - i);
		Matrix strip = from_entry(left, i, 0);
		if (left.down == 1 && height == ROWS && depth <= DEEPEST && columns > PANEL) { // Each of its columns lies in another cache line.
			for (long k = 0; k < depth; k++) memcpy(gathered + k * ROWS, strip.data + k * strip.across, 4 * ROWS);
			strip = transposed(gathered, ROWS);
		}
		if (height > ROWS / 2) {
			tiles(ROWS, target_from(t, i, 0), strip, packed, height, depth, columns);
		} else {
			tiles(ROWS / 2, target_from(t, i, 0), strip, packed, height, depth, columns);
		}
	}
}

typedef struct {
	Target target;
	Matrix left, right;
	long rows, depth, columns;
	long height, width; // of one task's block of the result
} Product;

static void multiply_block(void *context, long task) {
	const Product *p = context;
	long blocks_down = divide_up(p->rows, p->height);
	long i = task % blocks_down * p->height;
	long j = task / blocks_down * p->width;
	long rows = least(p->height, p->rows - i);
	long columns = least(p->width, p->columns - j);
	long pass = divide_up(p->depth, divide_up(p->depth, DEEPEST));
	float *packed = trellis_allocate(4 * packed_size(pass, columns));
	Target t = target_from(p->target, i, j);
	for (long k = 0; k < p->depth; k += pass) {
		long depth = least(pass, p->depth - k);
		pack(packed, from_entry(p->right, k, j), depth, columns);
		multiply_packed(t, from_entry(p->left, i, k), packed, rows, depth, columns);
		t = onto_itself(t.result, t.stride);
	}
	free(packed);
}

// tasks_for is how many threads so many multiplications are worth.
INLINE long tasks_for(long multiplications) { return greatest(1, least(trellis_threads, multiplications / 200000)); }

// multiply is a product of [rows, depth] and [depth, columns] on all threads. No dimension is 0.
static void multiply(Target t, Matrix left, Matrix right, long rows, long depth, long columns) {
	long threads = tasks_for(rows * depth * columns);
	long width = round_up(divide_up(columns, divide_up(columns, WIDEST)), PANEL);
	// Each block packs its own columns, so the rows are divided only if the columns do not give each thread an equal share.
	long height = columns % (threads * width) == 0 ? rows : round_up(divide_up(rows, threads), ROWS);
	Product p = {t, left, right, rows, depth, columns, height, width};
	long tasks = divide_up(rows, height) * divide_up(columns, width);
	if (threads > 1) {
		trellis_parallel(tasks, multiply_block, &p);
		return;
	}
	for (long task = 0; task < tasks; task++) multiply_block(&p, task);
}

// add_columns adds each row of x, [rows, columns], to sums.
static void add_columns(float *sums, const float *x, long stride, long rows, long columns) {
	for (long i = 0; i < rows; i++) {
		for (long j = 0; j < columns; j += WIDTH) {
			long n = columns - j;
			store_some(sums + j, load_some(sums + j, n) + load_some(x + i * stride + j, n), n);
		}
	}
}

// before_repeats counts the rows up to the first of a run of equal rows that ends the matrix. The padding at the bottom
// of a grid is such a run: in a gradient always, and otherwise unless it has had dropout.
static long before_repeats(const float *x, long rows, long columns) {
	while (rows > 1 && memcmp(x + (rows - 1) * columns, x + (rows - 2) * columns, 4 * columns) == 0) rows--;
	return rows;
}

static void repeat_last(float *x, long filled, long rows, long columns) {
	for (long i = filled; i < rows; i++) memcpy(x + i * columns, x + (filled - 1) * columns, 4 * columns);
}

static int all_zero(const float *x, long count) {
	while (count > 0 && x[count - 1] == 0) count--;
	return count == 0;
}

// In: x [..., inputs], W [inputs, outputs], and b [outputs] or nothing. Out: xW + b.
static void affine(const Call *c) {
	long inputs = last_dim(c->in[0]);
	long outputs = last_dim(c->in[1]);
	long rows = before_repeats(c->in[0]->data, vectors_in(c->in[0]), inputs);
	Target y = onto_bias(c->out[0]->data, outputs, c->inputs > 2 ? c->in[2]->data : NULL);
	multiply(y, by_rows(c->in[0]->data, inputs), by_rows(c->in[1]->data, outputs), rows, inputs, outputs);
	repeat_last(y.result, rows, vectors_in(c->in[0]), outputs);
}

// In: x, W, and the gradient of xW + b. Out: the gradients of x, of W, and of b or nothing.
static void affine_gradient(const Call *c) {
	long inputs = last_dim(c->in[0]);
	long outputs = last_dim(c->in[1]);
	const float *dy = c->in[2]->data;
	float *dx = c->out[0]->data;
	long rows = vectors_in(c->in[0]);
	while (rows > 1 && all_zero(dy + (rows - 1) * outputs, outputs)) rows--;
	memset(dx + rows * inputs, 0, 4 * (vectors_in(c->in[0]) - rows) * inputs);
	multiply(onto_zeros(dx, inputs), by_rows(dy, outputs), transposed(c->in[1]->data, outputs), rows, outputs, inputs);
	multiply(onto_zeros(c->out[1]->data, outputs), transposed(c->in[0]->data, inputs), by_rows(dy, outputs), inputs, rows, outputs);
	if (c->outputs > 2) add_columns(memset(c->out[2]->data, 0, 4 * outputs), dy, outputs, rows, outputs);
}
