// Layer normalisation and its gradient. nn.Norm has the equation, and the same work as an XLA graph.

enum { VECTORS_A_TASK = 64 };

// Both kernels start with x [..., size], the gain [size], the bias [size] and ε.
typedef struct {
	long count, size;
	const float *x, *gain, *bias;
	float epsilon;
	float *result; // y, or the gradient of x

	// Only the gradient has these.
	const float *dy;
	float *sums; // [tasks, 2, size]: each task's share of the gradients of the gain and the bias
} Norm;

static Norm read_norm(const Call *call) {
	Norm n = {.count = vectors_in(call->in[0]), .size = last_dim(call->in[0])};
	n.x = call->in[0]->data;
	n.gain = call->in[1]->data;
	n.bias = call->in[2]->data;
	n.epsilon = *(const float *)call->in[3]->data;
	n.result = call->out[0]->data;
	return n;
}

// standardise writes (x - mean)/√(variance + ε), and gives the reciprocal of that root.
INLINE float standardise(float *to, const float *x, long size, float epsilon) {
	Vector sums = splat(0);
	for (long j = 0; j < size; j += WIDTH) sums += load_some(x + j, size - j);
	float mean = sum_of(sums) / size;
	Vector squares = splat(0);
	for (long j = 0; j < size; j += WIDTH) {
		Vector centred = first_of(load_some(x + j, size - j) - mean, size - j);
		squares += centred * centred;
	}
	float scale = 1 / sqrtf(sum_of(squares) / size + epsilon);
	for (long j = 0; j < size; j += WIDTH) store_some(to + j, (load_some(x + j, size - j) - mean) * scale, size - j);
	return scale;
}

static void norm_task(void *context, long task) {
	const Norm n = *(const Norm *)context;
	for (long i = task * VECTORS_A_TASK; i < least(n.count, (task + 1) * VECTORS_A_TASK); i++) {
		float *y = n.result + i * n.size;
		standardise(y, n.x + i * n.size, n.size, n.epsilon);
		for (long j = 0; j < n.size; j += WIDTH) {
			long left = n.size - j;
			store_some(y + j, load_some(y + j, left) * load_some(n.gain + j, left) + load_some(n.bias + j, left), left);
		}
	}
}

// In: the arrays of a Norm. Out: y, shaped like x.
static void norm(const Call *call) {
	Norm n = read_norm(call);
	trellis_parallel(divide_up(n.count, VECTORS_A_TASK), norm_task, &n);
}

// With s the standardised x, and ds = gain·dy its gradient, dx = (ds - mean(ds) - s·mean(s·ds))/√(variance + ε).
static void norm_gradient_task(void *context, long task) {
	const Norm n = *(const Norm *)context;
	float *dgain = memset(n.sums + 2 * task * n.size, 0, 8 * n.size);
	float *dbias = dgain + n.size;
	for (long i = task * VECTORS_A_TASK; i < least(n.count, (task + 1) * VECTORS_A_TASK); i++) {
		const float *dy = n.dy + i * n.size;
		float *dx = n.result + i * n.size; // It holds s until the last loop.
		float scale = standardise(dx, n.x + i * n.size, n.size, n.epsilon);
		Vector sums = splat(0);
		Vector products = splat(0);
		for (long j = 0; j < n.size; j += WIDTH) {
			long left = n.size - j;
			Vector s = load_some(dx + j, left);
			Vector of_y = load_some(dy + j, left);
			Vector ds = of_y * load_some(n.gain + j, left);
			sums += ds;
			products += ds * s;
			store_some(dgain + j, load_some(dgain + j, left) + of_y * s, left);
			store_some(dbias + j, load_some(dbias + j, left) + of_y, left);
		}
		float mean = sum_of(sums) / n.size;
		float mean_product = sum_of(products) / n.size;
		for (long j = 0; j < n.size; j += WIDTH) {
			long left = n.size - j;
			Vector ds = load_some(dy + j, left) * load_some(n.gain + j, left);
			store_some(dx + j, (ds - mean - load_some(dx + j, left) * mean_product) * scale, left);
		}
	}
}

// In: the arrays of a Norm, and the gradient of y. Out: those of x, the gain and the bias.
static void norm_gradient(const Call *call) {
	Norm n = read_norm(call);
	long tasks = divide_up(n.count, VECTORS_A_TASK);
	n.dy = call->in[4]->data;
	n.sums = trellis_allocate(8 * tasks * n.size);
	trellis_parallel(tasks, norm_gradient_task, &n);
	add_columns(memset(call->out[1]->data, 0, 4 * n.size), n.sums, 2 * n.size, tasks, n.size);
	add_columns(memset(call->out[2]->data, 0, 4 * n.size), n.sums + n.size, 2 * n.size, tasks, n.size);
	free(n.sums);
}
