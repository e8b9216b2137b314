// A whole layer of LSTMs, in one direction or two, and its gradient. nn.Cell has the equations, and lib/nn/lstm_loop.go
// the same work as XLA loops. Lanes do not depend on each other, so a task takes some lanes of one direction through all steps.

enum { INPUT_GATE, FORGET_GATE, OUTPUT_GATE, CANDIDATE, HIGHWAY_GATE };

// Both kernels start with these arrays:
//
//	x [steps, lanes, inputs]
//	before and after, int32 [steps, lanes], as nn.Sequences has them
//	directions, int32 [1 or 2]: 1 for forwards and -1 for backwards
//	for each direction, W [inputs, blocks·hidden], b [blocks·hidden] and U [hidden, blocks·hidden]
//	if there are five blocks, the highway's shortcut [steps, lanes, hidden] and its dropout mask [lanes, hidden]
typedef struct {
	long steps, lanes, inputs, hidden, blocks, directions;
	long lanes_a_task;
	const int32_t *before, *after, *direction;
	const float *x, *w[2], *b[2], *u[2], *shortcut, *mask;
	long arrays; // how many of the call's inputs those are

	float *h;     // [steps, lanes, directions, hidden]
	float *c;     // the same; NULL if it is not kept
	float *gates; // [directions, steps, lanes, blocks, hidden]

	// Where c is not kept, the gates hold only xW + b, once for each distinct x. This says where a cell's is.
	const int32_t *place;

	// Only the gradient has these.
	const float *dh;
	float *dz, *dshortcut, *previous; // previous is the h that each step read, laid out as h is
} Layer;

static Layer read_layer(const Call *call) {
	Layer l = {.steps = call->in[0]->dims[0], .lanes = call->in[0]->dims[1], .inputs = call->in[0]->dims[2]};
	l.x = call->in[0]->data;
	l.before = call->in[1]->data;
	l.after = call->in[2]->data;
	l.direction = call->in[3]->data;
	l.directions = call->in[3]->dims[0];
	l.hidden = call->in[6]->dims[0];
	l.blocks = call->in[6]->dims[1] / l.hidden;
	l.arrays = 4;
	for (long d = 0; d < l.directions; d++) {
		l.w[d] = call->in[l.arrays++]->data;
		l.b[d] = call->in[l.arrays++]->data;
		l.u[d] = call->in[l.arrays++]->data;
	}
	if (l.blocks > HIGHWAY_GATE) {
		l.shortcut = call->in[l.arrays++]->data;
		l.mask = call->in[l.arrays++]->data;
	}
	l.lanes_a_task = round_up(divide_up(l.lanes, divide_up(trellis_threads, l.directions)), ROWS);
	return l;
}

INLINE long tasks_of(const Layer *l) { return l->directions * divide_up(l->lanes, l->lanes_a_task); }

// goes_on reports whether a cell takes the state of the step before, which it does unless its sequence starts there.
INLINE int goes_on(const Layer *l, long d, long cell) { return (l->direction[d] > 0 ? l->before : l->after)[cell] > 0; }

INLINE float *gates_at(const Layer *l, float *gates, long d, long cell) {
	return gates + (d * l->steps * l->lanes + cell) * l->blocks * l->hidden;
}

INLINE long state_at(const Layer *l, long d, long cell) { return (cell * l->directions + d) * l->hidden; }

// lstm_cell turns z = xW + hU + b into the gates, in place, and advances h and c of one lane.
INLINE void lstm_cell(const Layer *l, float *z, float *h, float *c, long cell) {
	long hidden = l->hidden;
	for (long j = 0; j < hidden; j += WIDTH) {
		long n = hidden - j;
		Vector input = sigmoid(load_some(z + INPUT_GATE * hidden + j, n));
		Vector forget = sigmoid(load_some(z + FORGET_GATE * hidden + j, n));
		Vector output = sigmoid(load_some(z + OUTPUT_GATE * hidden + j, n));
		Vector candidate = vector_tanh(load_some(z + CANDIDATE * hidden + j, n));
		store(c + j, forget * load(c + j) + input * candidate);
		store(h + j, output);
		if (l->c) {
			store_some(z + INPUT_GATE * hidden + j, input, n);
			store_some(z + FORGET_GATE * hidden + j, forget, n);
			store_some(z + OUTPUT_GATE * hidden + j, output, n);
			store_some(z + CANDIDATE * hidden + j, candidate, n);
		}
	}
	// In a loop of its own, tanh need not wait for the gates.
	for (long j = 0; j < hidden; j += WIDTH) store(h + j, load(h + j) * vector_tanh(load(c + j)));
	for (long j = 0; l->shortcut && j < hidden; j += WIDTH) {
		long n = hidden - j;
		Vector highway = sigmoid(load_some(z + HIGHWAY_GATE * hidden + j, n));
		Vector mixed = highway * load(h + j) + (1 - highway) * load_some(l->shortcut + cell * hidden + j, n);
		store(h + j, mixed * load_some(l->mask + cell % l->lanes * hidden + j, n));
		store_some(z + HIGHWAY_GATE * hidden + j, highway, n);
	}
}

static void lstm_lanes(void *context, long task) {
	const Layer *l = context;
	long d = task % l->directions;
	long first = task / l->directions * l->lanes_a_task;
	long lanes = least(l->lanes_a_task, l->lanes - first);
	long wide = l->blocks * l->hidden;
	long padded = round_up(l->hidden, WIDTH);
	float *u = trellis_allocate(4 * packed_size(l->hidden, wide));
	float *h = memset(trellis_allocate(8 * lanes * padded), 0, 8 * lanes * padded);
	float *c = h + lanes * padded;
	float *own_z = l->place ? trellis_allocate(4 * lanes * wide) : NULL;
	pack(u, by_rows(l->u[d], wide), l->hidden, wide);
	for (long s = 0; s < l->steps; s++) {
		long start = (l->direction[d] > 0 ? s : l->steps - 1 - s) * l->lanes + first;
		for (long lane = 0; lane < lanes; lane++) {
			if (goes_on(l, d, start + lane)) continue;
			memset(h + lane * padded, 0, 4 * padded);
			memset(c + lane * padded, 0, 4 * padded);
		}
		float *z = own_z ? own_z : gates_at(l, l->gates, d, start);
		for (long lane = 0; own_z && lane < lanes; lane++) {
			memcpy(z + lane * wide, gates_at(l, l->gates, d, l->place[start + lane]), 4 * wide);
		}
		multiply_packed(onto_itself(z, wide), by_rows(h, padded), u, lanes, l->hidden, wide);
		for (long lane = 0; lane < lanes; lane++) {
			lstm_cell(l, z + lane * wide, h + lane * padded, c + lane * padded, start + lane);
			memcpy(l->h + state_at(l, d, start + lane), h + lane * padded, 4 * l->hidden);
			if (l->c) memcpy(l->c + state_at(l, d, start + lane), c + lane * padded, 4 * l->hidden);
		}
	}
	free(own_z);
	free(h);
	free(u);
}

// project_inputs starts the gates of each direction with xW + b, for so many rows of x.
static void project_inputs(const Layer *l, const float *x, long rows) {
	long wide = l->blocks * l->hidden;
	for (long d = 0; d < l->directions; d++) {
		Target z = onto_bias(gates_at(l, l->gates, d, 0), wide, l->b[d]);
		multiply(z, by_rows(x, l->inputs), by_rows(l->w[d], wide), rows, l->inputs, wide);
	}
}

// In: the arrays of a Layer. Out: h [steps, lanes, directions·hidden]; the gates; and c, or nothing if no gradient
// will be asked for, in which case the gates are only room to work in.
static void lstm(const Call *call) {
	Layer l = read_layer(call);
	l.h = call->out[0]->data;
	l.gates = call->out[1]->data;
	l.c = call->outputs > 2 ? call->out[2]->data : NULL;
	if (l.c) {
		project_inputs(&l, l.x, l.steps * l.lanes);
		trellis_parallel(tasks_of(&l), lstm_lanes, &l);
		return;
	}
	Distinct inputs = find_distinct(l.x, l.steps * l.lanes, l.inputs);
	l.place = inputs.place;
	project_inputs(&l, inputs.rows, inputs.count);
	free(inputs.rows);
	trellis_parallel(tasks_of(&l), lstm_lanes, &l);
	free(inputs.place);
}

// lstm_cell_gradient finds the gradient of one cell's z. dh and dc hold what the later step asks of its h and c,
// and it leaves in dc what it asks of the c before it. earlier is that c, or NULL at the start of a sequence.
INLINE void lstm_cell_gradient(const Layer *l, long d, long cell, const float *earlier, const float *dh, float *dc) {
	long hidden = l->hidden;
	const float *gates = gates_at(l, l->gates, d, cell);
	float *dz = gates_at(l, l->dz, d, cell);
	for (long j = 0; j < hidden; j += WIDTH) {
		long n = hidden - j;
		Vector input = load_some(gates + INPUT_GATE * hidden + j, n);
		Vector forget = load_some(gates + FORGET_GATE * hidden + j, n);
		Vector output = load_some(gates + OUTPUT_GATE * hidden + j, n);
		Vector candidate = load_some(gates + CANDIDATE * hidden + j, n);
		Vector squashed = vector_tanh(load_some(l->c + state_at(l, d, cell) + j, n));
		Vector of_h = load(dh + j) + load_some(l->dh + state_at(l, d, cell) + j, n);
		if (l->shortcut) {
			Vector highway = load_some(gates + HIGHWAY_GATE * hidden + j, n);
			Vector of_mix = of_h * load_some(l->mask + cell % l->lanes * hidden + j, n);
			Vector difference = output * squashed - load_some(l->shortcut + cell * hidden + j, n);
			store_some(dz + HIGHWAY_GATE * hidden + j, of_mix * difference * highway * (1 - highway), n);
			store_some(l->dshortcut + cell * hidden + j, of_mix * (1 - highway), n);
			of_h = of_mix * highway;
		}
		Vector of_c = load(dc + j) + of_h * output * (1 - squashed * squashed);
		Vector before = earlier ? load_some(earlier + j, n) : splat(0);
		store_some(dz + INPUT_GATE * hidden + j, of_c * candidate * input * (1 - input), n);
		store_some(dz + FORGET_GATE * hidden + j, of_c * before * forget * (1 - forget), n);
		store_some(dz + OUTPUT_GATE * hidden + j, of_h * squashed * output * (1 - output), n);
		store_some(dz + CANDIDATE * hidden + j, of_c * input * (1 - candidate * candidate), n);
		store(dc + j, of_c * forget);
	}
}

static void lstm_lanes_gradient(void *context, long task) {
	const Layer *l = context;
	long d = task % l->directions;
	long first = task / l->directions * l->lanes_a_task;
	long lanes = least(l->lanes_a_task, l->lanes - first);
	long wide = l->blocks * l->hidden;
	long padded = round_up(l->hidden, WIDTH);
	float *u = trellis_allocate(4 * packed_size(wide, l->hidden));
	float *dh = memset(trellis_allocate(8 * lanes * padded), 0, 8 * lanes * padded);
	float *dc = dh + lanes * padded;
	pack(u, transposed(l->u[d], wide), wide, l->hidden);
	for (long s = l->steps - 1; s >= 0; s--) {
		long start = (l->direction[d] > 0 ? s : l->steps - 1 - s) * l->lanes + first;
		for (long lane = 0; lane < lanes; lane++) {
			long cell = start + lane;
			float *previous = l->previous + state_at(l, d, cell);
			const float *earlier = NULL;
			if (goes_on(l, d, cell)) {
				long before = state_at(l, d, cell - l->direction[d] * l->lanes);
				earlier = l->c + before;
				memcpy(previous, l->h + before, 4 * l->hidden);
			} else {
				memset(previous, 0, 4 * l->hidden);
			}
			lstm_cell_gradient(l, d, cell, earlier, dh + lane * padded, dc + lane * padded);
		}
		multiply_packed(onto_zeros(dh, padded), by_rows(gates_at(l, l->dz, d, start), wide), u, lanes, wide, l->hidden);
		for (long lane = 0; lane < lanes; lane++) {
			if (goes_on(l, d, start + lane)) continue;
			memset(dh + lane * padded, 0, 4 * padded);
			memset(dc + lane * padded, 0, 4 * padded);
		}
	}
	free(dh);
	free(u);
}

typedef struct {
	const Layer *layer;
	float *db[2];
} Biases;

static void lstm_bias_gradient(void *context, long d) {
	const Biases *b = context;
	const Layer *l = b->layer;
	long wide = l->blocks * l->hidden;
	add_columns(memset(b->db[d], 0, 4 * wide), gates_at(l, l->dz, d, 0), wide, l->steps * l->lanes, wide);
}

// In: the arrays of a Layer; the three results of lstm; the gradient of h.
// Out: the gradient of x; those of W, b and U for each direction; for a highway, that of the shortcut;
// and room to work in, shaped like h and like the gates.
static void lstm_gradient(const Call *call) {
	Layer l = read_layer(call);
	l.h = call->in[l.arrays]->data;
	l.gates = call->in[l.arrays + 1]->data;
	l.c = call->in[l.arrays + 2]->data;
	l.dh = call->in[l.arrays + 3]->data;
	l.dshortcut = call->out[1 + 3 * l.directions]->data;
	l.previous = call->out[call->outputs - 2]->data;
	l.dz = call->out[call->outputs - 1]->data;
	trellis_parallel(tasks_of(&l), lstm_lanes_gradient, &l);

	long cells = l.steps * l.lanes;
	long wide = l.blocks * l.hidden;
	Biases biases = {.layer = &l};
	Target dx = onto_zeros(call->out[0]->data, l.inputs);
	for (long d = 0; d < l.directions; d++) {
		Array **out = call->out + 1 + 3 * d;
		Matrix dz = by_rows(gates_at(&l, l.dz, d, 0), wide);
		Matrix previous = transposed(l.previous + state_at(&l, d, 0), l.directions * l.hidden);
		multiply(dx, dz, transposed(l.w[d], wide), cells, wide, l.inputs);
		multiply(onto_zeros(out[0]->data, wide), transposed(l.x, l.inputs), dz, l.inputs, cells, wide);
		multiply(onto_zeros(out[2]->data, wide), previous, dz, l.hidden, cells, wide);
		dx = onto_itself(dx.result, dx.stride);
		biases.db[d] = out[1]->data;
	}
	trellis_parallel(l.directions, lstm_bias_gradient, &biases);
}
