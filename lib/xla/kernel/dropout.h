// Dropout, with the very masks of nn.Pass.mask: each element's index is hashed with a seed.

enum { ELEMENTS_A_TASK = 32768 };

typedef struct {
	const float *x;
	float *y, scale;
	long count;
	uint32_t seed, threshold;
} Dropout;

static void dropout_task(void *context, long task) {
	const Dropout *d = context;
	long end = least(d->count, (task + 1) * ELEMENTS_A_TASK);
	Bits offsets;
	for (int i = 0; i < WIDTH; i++) offsets[i] = d->seed + i;
	for (long j = task * ELEMENTS_A_TASK; j < end; j += WIDTH) {
		Bits hash = offsets + (uint32_t)j;
		hash = (hash ^ hash >> 16) * 0x85ebca6b;
		hash = (hash ^ hash >> 13) * 0xc2b2ae35;
		Vector mask = choose(hash >= d->threshold, splat(d->scale), splat(0));
		store_some(d->y + j, load_some(d->x + j, end - j) * mask, end - j);
	}
}

// In: x; the seed and the least hash that is kept, each a uint32; the scale of what is kept.
// Out: x under the mask. It is its own gradient.
static void dropout(const Call *call) {
	Dropout d = {.x = call->in[0]->data, .y = call->out[0]->data, .count = vectors_in(call->in[0]) * last_dim(call->in[0])};
	d.seed = *(const uint32_t *)call->in[1]->data;
	d.threshold = *(const uint32_t *)call->in[2]->data;
	d.scale = *(const float *)call->in[3]->data;
	trellis_parallel(divide_up(d.count, ELEMENTS_A_TASK), dropout_task, &d);
}
