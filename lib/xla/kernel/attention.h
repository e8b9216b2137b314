// Attention within each sentence of a grid, and its gradient. nn.Attend has the equation, and the same work as an XLA graph.
// That graph scores all pairs of steps in a lane and masks most of them. This scores only the pairs within a sentence.

// Both kernels start with these arrays:
//
//	queries, keys and values, each [steps, lanes, heads, size]
//	after, int32 [steps, lanes], as nn.Sequences has it
//	the seed, the threshold and the scale of the weights' dropout, as the kernel dropout takes them
typedef struct {
	long steps, lanes, heads, size;
	long stride; // from one step to the next
	const float *queries, *keys, *values;
	const int32_t *after;
	DropoutMask mask; // over [lanes, heads, steps, steps]

	float *mixed;

	// Only the gradient has these.
	const float *dmixed;
	float *dqueries, *dkeys, *dvalues;
} Attention;

enum { ATTENTION_ARRAYS = 7 };

static Attention read_attention(const Call *call) {
	const int64_t *dims = call->in[0]->dims;
	Attention a = {.steps = dims[0], .lanes = dims[1], .heads = dims[2], .size = dims[3]};
	a.stride = a.lanes * a.heads * a.size;
	a.queries = call->in[0]->data;
	a.keys = call->in[1]->data;
	a.values = call->in[2]->data;
	a.after = call->in[3]->data;
	a.mask = read_mask(call->in + 4);
	return a;
}

// A block is one head's view of one sentence. A cell of padding counts as a sentence of one word.
typedef struct {
	long words;
	long padded; // the length of a row of weights
	long first;  // the offset of its first vector
	long corner; // the index of its first weight in the dropout mask
} Block;

INLINE Block block_at(const Attention *a, long task, long step) {
	long words = greatest(a->after[step * a->lanes + task / a->heads], 0) + 1;
	return (Block){words, round_up(words, WIDTH), step * a->stride + task * a->size, (task * a->steps + step) * a->steps + step};
}

// small_product writes left·right, [rows, depth] by [depth, columns], on the caller's thread.
static void small_product(float *result, long stride, Matrix left, Matrix right, long rows, long depth, long columns, float *packed) {
	pack(packed, right, depth, columns);
	multiply_packed(onto_zeros(result, stride), left, packed, rows, depth, columns);
}

INLINE float *room_to_pack(const Attention *a) {
	return trellis_allocate(4 * greatest(packed_size(a->size, a->steps), packed_size(a->steps, a->size)));
}

// attention_weights writes softmax(Q·Kᵀ/√size), with zeros at the end of each row.
static void attention_weights(const Attention *a, Block b, float *weights, float *packed) {
	Matrix queries = by_rows(a->queries + b.first, a->stride);
	small_product(weights, b.padded, queries, transposed(a->keys + b.first, a->stride), b.words, a->size, b.words, packed);
	float scale = 1 / sqrtf(a->size);
	for (float *row = weights; row < weights + b.words * b.padded; row += b.padded) {
		float highest = row[0];
		for (long j = 1; j < b.words; j++) highest = row[j] > highest ? row[j] : highest;
		Vector total = splat(0);
		for (long j = 0; j < b.words; j += WIDTH) {
			Vector e = first_of(exponential((load_some(row + j, b.words - j) - highest) * scale), b.words - j);
			store(row + j, e);
			total += e;
		}
		float share = 1 / sum_of(total);
		for (long j = 0; j < b.words; j += WIDTH) store(row + j, load(row + j) * share);
	}
}

static void drop_weights(const Attention *a, Block b, float *to, const float *from) {
	for (long i = 0; i < b.words; i++) {
		for (long j = 0; j < b.words; j += WIDTH) {
			Vector mask = mask_from(a->mask, b.corner + i * a->steps + j);
			store(to + i * b.padded + j, load_some(from + i * b.padded + j, b.words - j) * mask);
		}
	}
}

// A task is one head in one lane.
static void attention_task(void *context, long task) {
	const Attention *a = context;
	float *weights = trellis_allocate(4 * a->steps * round_up(a->steps, WIDTH));
	float *packed = room_to_pack(a);
	for (long step = 0; step < a->steps;) {
		Block b = block_at(a, task, step);
		attention_weights(a, b, weights, packed);
		if (a->mask.threshold > 0) drop_weights(a, b, weights, weights);
		Matrix values = by_rows(a->values + b.first, a->stride);
		small_product(a->mixed + b.first, a->stride, by_rows(weights, b.padded), values, b.words, b.words, a->size, packed);
		step += b.words;
	}
	free(packed);
	free(weights);
}

// In: the arrays of an Attention. Out: each word's mix of the values, shaped like them.
static void attention(const Call *call) {
	Attention a = read_attention(call);
	a.mixed = call->out[0]->data;
	trellis_parallel(a.lanes * a.heads, attention_task, &a);
}

// softmax_gradient turns the gradient of the weights into that of Q·Kᵀ, in place.
static void softmax_gradient(const Attention *a, Block b, const float *weights, float *gradient) {
	float scale = 1 / sqrtf(a->size);
	for (long i = 0; i < b.words; i++, weights += b.padded, gradient += b.padded) {
		Vector products = splat(0);
		for (long j = 0; j < b.words; j += WIDTH) products += load(weights + j) * load(gradient + j);
		float expected = sum_of(products);
		for (long j = 0; j < b.words; j += WIDTH) store(gradient + j, load(weights + j) * (load(gradient + j) - expected) * scale);
	}
}

// The weights are computed again, which costs less than keeping them.
static void attention_gradient_task(void *context, long task) {
	const Attention *a = context;
	long room = a->steps * round_up(a->steps, WIDTH);
	float *weights = trellis_allocate(8 * room);
	float *work = weights + room;
	float *packed = room_to_pack(a);
	for (long step = 0; step < a->steps;) {
		Block b = block_at(a, task, step);
		long n = b.words;
		Matrix dmixed = by_rows(a->dmixed + b.first, a->stride);
		attention_weights(a, b, weights, packed);
		drop_weights(a, b, work, weights);
		small_product(a->dvalues + b.first, a->stride, transposed(work, b.padded), dmixed, n, n, a->size, packed);
		small_product(work, b.padded, dmixed, transposed(a->values + b.first, a->stride), n, a->size, n, packed);
		drop_weights(a, b, work, work);
		softmax_gradient(a, b, weights, work);
		small_product(a->dqueries + b.first, a->stride, by_rows(work, b.padded), by_rows(a->keys + b.first, a->stride), n, n, a->size, packed);
		small_product(a->dkeys + b.first, a->stride, transposed(work, b.padded), by_rows(a->queries + b.first, a->stride), n, n, a->size, packed);
		step += n;
	}
	free(packed);
	free(weights);
}

// In: the arrays of an Attention, and the gradient of its result. Out: those of the queries, the keys and the values.
static void attention_gradient(const Call *call) {
	Attention a = read_attention(call);
	a.dmixed = call->in[ATTENTION_ARRAYS]->data;
	a.dqueries = call->out[0]->data;
	a.dkeys = call->out[1]->data;
	a.dvalues = call->out[2]->data;
	trellis_parallel(a.lanes * a.heads, attention_gradient_task, &a);
}
