// The maximum over time of Collobert's sentence network, y[i] = max_j (x[j] + distances[j-i]), and its gradient.
// nn.SentenceCNN explains it, and has the XLA graph.

enum { FILTERS_A_TASK = 32 };

typedef struct {
	long steps, lanes, filters;
	long farthest; // greater distances share its row
} PoolingSizes;

INLINE PoolingSizes pooling_sizes(const Array *x, const Array *distances) {
	return (PoolingSizes){x->dims[0], x->dims[1], x->dims[2], distances->dims[0] / 2};
}

// distance_row is where the vector for j-i starts among the distances.
INLINE long distance_row(PoolingSizes s, long offset) { return (greatest(-s.farthest, least(s.farthest, offset)) + s.farthest) * s.filters; }

typedef struct {
	PoolingSizes sizes;
	const float *x, *distances;
	const int32_t *before, *after;
	float *y, *winners;
} Pooling;

static void pool_lane(void *context, long lane) {
	const Pooling p = *(const Pooling *)context;
	const PoolingSizes s = p.sizes;
	for (long step = 0; step < s.steps; step++) {
		long cell = step * s.lanes + lane;
		for (long f = 0; f < s.filters; f += WIDTH) {
			long n = s.filters - f;
			const float *own = p.x + cell * s.filters + f;
			Vector best = load_some(own, n) + load_some(p.distances + distance_row(s, 0) + f, n);
			Vector winner = splat(0);
			for (long offset = -p.before[cell]; offset <= p.after[cell]; offset++) { // Padding has no offsets.
				Vector score = load_some(own + offset * s.lanes * s.filters, n) + load_some(p.distances + distance_row(s, offset) + f, n);
				Mask wins = score > best;
				best = choose(wins, score, best);
				winner = choose(wins, splat(offset), winner);
			}
			store_some(p.y + cell * s.filters + f, best, n);
			store_some(p.winners + cell * s.filters + f, winner, n);
		}
	}
}

// In: x [steps, lanes, filters], distances [2·farthest+1, filters], and before and after, as nn.Sequences has them.
// Out: y, and the j-i that won each maximum, both of floats and shaped like x.
static void max_over_time(const Call *c) {
	Pooling p = {pooling_sizes(c->in[0], c->in[1]), c->in[0]->data, c->in[1]->data, c->in[2]->data, c->in[3]->data, c->out[0]->data, c->out[1]->data};
	trellis_parallel(p.sizes.lanes, pool_lane, &p);
}

typedef struct {
	PoolingSizes sizes;
	const float *winners, *dy;
	float *dx, *ddistances;
} PoolingGradient;

// Every lane adds to the gradient of the distances, so a task takes some of the filters.
static void credit_winners(void *context, long task) {
	const PoolingGradient p = *(const PoolingGradient *)context;
	const PoolingSizes s = p.sizes;
	long end = least(s.filters, (task + 1) * FILTERS_A_TASK);
	for (long cell = 0; cell < s.steps * s.lanes; cell++) {
		for (long f = task * FILTERS_A_TASK; f < end; f++) {
			long offset = p.winners[cell * s.filters + f];
			float dy = p.dy[cell * s.filters + f];
			p.dx[(cell + offset * s.lanes) * s.filters + f] += dy;
			p.ddistances[distance_row(s, offset) + f] += dy;
		}
	}
}

// In: the winners, and the gradient of y. Out: the gradients of x and of the distances.
static void max_over_time_gradient(const Call *c) {
	PoolingGradient p = {pooling_sizes(c->in[0], c->out[1]), c->in[0]->data, c->in[1]->data, c->out[0]->data, c->out[1]->data};
	memset(p.dx, 0, 4 * elements_in(c->in[0]));
	memset(p.ddistances, 0, 4 * elements_in(c->out[1]));
	trellis_parallel(divide_up(p.sizes.filters, FILTERS_A_TASK), credit_winners, &p);
}
