// Forward-backward for a linear chain, on scaled exponentials in double precision. lib/loss/products.go is the same work
// for XLA, and says why a result that is not NaN is right.

enum { HALF = WIDTH / 2, BAND = 4 * HALF }; // doubles in a vector, and in the sums of one pass

typedef double Doubles __attribute__((vector_size(4 * WIDTH), may_alias));
typedef int64_t Longs __attribute__((vector_size(4 * WIDTH)));

static const double SMALLEST_FACTOR = 1e-60;

// wide_exponential is exponential for doubles, to about 1e-9. It is 0 below -700.
INLINE Doubles wide_exponential(Doubles x) {
	const double rounder = 0x1.8p52;
	Longs vanishes = x < -700;
	x = (Doubles)((Longs)x & ~vanishes);
	Doubles shifted = x * 1.4426950408889634 + rounder;
	Doubles r = x - (shifted - rounder) * 0.6931471805599453;
	Doubles series = 1 + r * (1. / 7) * (1 + r * (1. / 8));
	series = 1 + r * (1 + r * (1. / 2) * (1 + r * (1. / 3) * (1 + r * (1. / 4) * (1 + r * (1. / 5) * (1 + r * (1. / 6) * series)))));
	typedef uint64_t Unsigned __attribute__((vector_size(4 * WIDTH)));
	return (Doubles)((Longs)(series * (Doubles)(((Unsigned)shifted + 1023) << 52)) & ~vanishes);
}

// weigh_rows sets sums to Σᵢ weights[i·stride]·(row i of m). Rows have padded numbers, a multiple of HALF.
static void weigh_rows(double *sums, const double *weights, long stride, const double *m, long rows, long padded) {
	long j = 0;
	for (; j + BAND <= padded; j += BAND) {
		Doubles band[4] = {0};
		for (long i = 0; i < rows; i++) {
#pragma GCC unroll 4
			for (int v = 0; v < 4; v++) band[v] += weights[i * stride] * ((const Doubles *)(m + i * padded + j))[v];
		}
		memcpy(sums + j, band, sizeof band);
	}
	for (; j < padded; j += HALF) {
		Doubles even = {0}, odd = {0};
		for (long i = 0; i + 1 < rows; i += 2) {
			even += weights[i * stride] * *(const Doubles *)(m + i * padded + j);
			odd += weights[(i + 1) * stride] * *(const Doubles *)(m + (i + 1) * padded + j);
		}
		if (rows % 2) even += weights[(rows - 1) * stride] * *(const Doubles *)(m + (rows - 1) * padded + j);
		*(Doubles *)(sums + j) = even + odd;
	}
}

// exponentials sets to = exp(from - top), with zeros in the padding. It reports whether any that is allowed is too small.
static int exponentials(double *to, const float *from, double top, long count, long padded) {
	int too_small = 0;
	for (long y = 0; y < padded; y++) to[y] = y < count ? from[y] - top : -INFINITY;
	for (long y = 0; y < count; y++) too_small |= to[y] < -138 && to[y] > -INFINITY; // e⁻¹³⁸ is about SMALLEST_FACTOR.
	for (long y = 0; y < padded; y += HALF) *(Doubles *)(to + y) = wide_exponential(*(Doubles *)(to + y));
	return too_small;
}

static float top_of(const float *x, long count) {
	float top = -INFINITY;
	for (long i = 0; i < count; i++) top = x[i] > top ? x[i] : top;
	return top;
}

// scaled_product sets to = x·y, scaled to sum to 1, and gives the sum that it had. That is NaN if a factor is too small.
static double scaled_product(double *to, const double *x, const double *y, long padded) {
	Doubles totals = {0};
	for (long j = 0; j < padded; j += HALF) totals += *(Doubles *)(to + j) = *(const Doubles *)(x + j) * *(const Doubles *)(y + j);
	double total = 0;
	for (int i = 0; i < HALF; i++) total += totals[i];
	Longs too_small = {0};
	for (long j = 0; j < padded; j += HALF) {
		Doubles scaled = *(Doubles *)(to + j) *= 1 / total;
		too_small |= (scaled > 0) & (scaled < SMALLEST_FACTOR);
	}
	for (int i = 0; i < HALF; i++) total = too_small[i] ? NAN : total;
	return total;
}

typedef struct {
	long steps, lanes, tags, padded;
	const float *emissions;
	const int32_t *before, *after;
	double top_move, *move, *back; // exp(transitions - top_move), [tags, padded], and its transpose
	double *alpha, *ahead;         // [lanes, steps, padded]: α, and β of the next cell over the sum of α·move·β
	double *log_z;                 // of each lane
	float *marginals, *moves;
} Chain;

static void chain_lane(void *context, long lane) {
	const Chain *c = context;
	long padded = c->padded;
	double *alpha = c->alpha + lane * c->steps * padded;
	double *ahead = c->ahead + lane * c->steps * padded;
	double *emit = trellis_allocate(8 * (2 * c->steps + 3) * padded);
	double *arriving = emit + c->steps * padded; // α without the word's own emission
	double *leaving = arriving + c->steps * padded, *beta = leaving + padded, *joint = beta + padded;
	double log_z = 0;
	memset(ahead, 0, 8 * c->steps * padded);
	for (long t = 0, cell = lane; t < c->steps; t++, cell += c->lanes) {
		if (c->before[cell] < 0) {
			memset(alpha + t * padded, 0, 8 * padded);
			continue;
		}
		double top = top_of(c->emissions + cell * c->tags, c->tags);
		if (exponentials(emit + t * padded, c->emissions + cell * c->tags, top, c->tags, padded)) log_z = NAN;
		if (c->before[cell] > 0) {
			weigh_rows(arriving + t * padded, alpha + (t - 1) * padded, 1, c->move, c->tags, padded);
			log_z += c->top_move;
		} else {
			for (long y = 0; y < padded; y++) arriving[t * padded + y] = 1;
		}
		log_z += top + log(scaled_product(alpha + t * padded, arriving + t * padded, emit + t * padded, padded));
	}
	for (long t = c->steps - 1, cell = t * c->lanes + lane; t >= 0; t--, cell -= c->lanes) {
		float *marginals = c->marginals + cell * c->tags;
		if (c->before[cell] < 0) {
			memset(marginals, 0, 4 * c->tags);
			continue;
		}
		if (c->after[cell] > 0) {
			weigh_rows(leaving, beta, 1, c->back, c->tags, padded);
		} else {
			for (long y = 0; y < padded; y++) leaving[y] = 1;
		}
		log_z += 0 * scaled_product(beta, leaving, emit + t * padded, padded); // Only a NaN counts.
		double z = 0;
		for (long y = 0; y < c->tags; y++) z += joint[y] = arriving[t * padded + y] * beta[y];
		z = 1 / z;
		for (long y = 0; y < c->tags; y++) marginals[y] = joint[y] * z;
		for (long y = 0; c->before[cell] > 0 && y < c->tags; y++) ahead[(t - 1) * padded + y] = beta[y] * z;
	}
	c->log_z[lane] = log_z;
	free(emit);
}

// chain_moves finds the expected count of each move from one tag.
static void chain_moves(void *context, long from) {
	const Chain *c = context;
	double *sums = trellis_allocate(8 * c->padded);
	weigh_rows(sums, c->alpha + from, c->padded, c->ahead, c->steps * c->lanes, c->padded);
	for (long to = 0; to < c->tags; to++) c->moves[from * c->tags + to] = sums[to] * c->move[from * c->padded + to];
	free(sums);
}

// In: emissions [steps, lanes, tags], with the scores of the start and the stop in them; transitions [tags, tags];
// before and after, as nn.Sequences has them.
// Out: log Z, a double, summed over the sentences; the marginals of the tags; the expected counts of the moves.
// log Z and the marginals are NaN if a factor is too small to be trusted.
static void chain(const Call *call) {
	Chain c = {.steps = call->in[0]->dims[0], .lanes = call->in[0]->dims[1], .tags = call->in[0]->dims[2]};
	const float *transitions = call->in[1]->data;
	c.padded = round_up(c.tags, HALF);
	c.emissions = call->in[0]->data;
	c.before = call->in[2]->data;
	c.after = call->in[3]->data;
	c.marginals = call->out[1]->data;
	c.moves = call->out[2]->data;
	long cells = c.steps * c.lanes;
	c.move = trellis_allocate(8 * (2 * (c.tags + cells) * c.padded + c.lanes));
	c.back = memset(c.move + c.tags * c.padded, 0, 8 * c.tags * c.padded);
	c.alpha = c.back + c.tags * c.padded;
	c.ahead = c.alpha + cells * c.padded;
	c.log_z = c.ahead + cells * c.padded;

	double log_z = 0;
	c.top_move = top_of(transitions, c.tags * c.tags);
	for (long from = 0; from < c.tags; from++) {
		if (exponentials(c.move + from * c.padded, transitions + from * c.tags, c.top_move, c.tags, c.padded)) log_z = NAN;
		for (long to = 0; to < c.tags; to++) c.back[to * c.padded + from] = c.move[from * c.padded + to];
	}
	trellis_parallel(c.lanes, chain_lane, &c);
	trellis_parallel(c.tags, chain_moves, &c);
	for (long lane = 0; lane < c.lanes; lane++) log_z += c.log_z[lane];
	for (long i = 0; isnan(log_z) && i < cells * c.tags; i++) c.marginals[i] = NAN;
	*(double *)call->out[0]->data = log_z;
	free(c.move);
}
