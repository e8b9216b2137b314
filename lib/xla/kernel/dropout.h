// Dropout, with the very masks of nn.Pass.mask: each element's index is hashed with a seed.

enum { ELEMENTS_A_TASK = 32768 };

typedef struct {
	uint32_t seed;
	uint32_t threshold; // the least hash that is kept
	float scale;        // of what is kept
} DropoutMask;

// read_mask takes those three from as many arrays.
INLINE DropoutMask read_mask(Array *const *in) {
	return (DropoutMask){*(const uint32_t *)in[0]->data, *(const uint32_t *)in[1]->data, *(const float *)in[2]->data};
}

// mask_from gives the mask of a vector of elements, from that index on.
INLINE Vector mask_from(DropoutMask m, long index) {
	Bits hash = (Bits)positions() + (m.seed + (uint32_t)index);
	hash = (hash ^ hash >> 16) * 0x85ebca6b;
	hash = (hash ^ hash >> 13) * 0xc2b2ae35;
	return choose(hash >= m.threshold, splat(m.scale), splat(0));
}

typedef struct {
	const float *x;
	float *y;
	long count;
	DropoutMask mask;
} Dropout;

static void dropout_task(void *context, long task) {
	const Dropout d = *(const Dropout *)context;
	long end = least(d.count, (task + 1) * ELEMENTS_A_TASK);
	for (long j = task * ELEMENTS_A_TASK; j < end; j += WIDTH) {
		store_some(d.y + j, load_some(d.x + j, end - j) * mask_from(d.mask, j), end - j);
	}
}

// In: x, and the three numbers of a DropoutMask. Out: x under the mask. It is its own gradient.
static void dropout(const Call *call) {
	Dropout d = {call->in[0]->data, call->out[0]->data, elements_in(call->in[0]), read_mask(call->in + 1)};
	trellis_parallel(divide_up(d.count, ELEMENTS_A_TASK), dropout_task, &d);
}
