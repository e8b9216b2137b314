// The scores of every label over every span, summed up as they are made, and their gradient. nn.SpanScorer has the equation.

// What is kept of a span's scores. nn.SpanSummary says what each is.
enum { ALL_SCORES, SUM_AND_GOLD, RIVAL_AND_GOLD, BEST_LABEL };

enum {
	LOT = 1024,          // spans in one row of the list
	SPANS_AT_ONCE = 96,  // whose hidden layers fit in the cache together
	SPAN_PARTITIONS = 8, // of the list, whose gradients of V are added in order whatever the number of threads
};

// Both kernels start with these arrays:
//
//	ends [steps, lanes, 2·hidden]: each word's vector as the first of a span, and then as the last
//	V [hidden, labels] and b [labels]
//	the list, int32 [lots, 3, LOT]: each span's first cell, last cell and gold label, which is negative if it has none
//	the number of spans, int32
//	before, as nn.Sequences has it
//	int32 [2]: the summary; and 1 if the activation is ReLU, or 0 for tanh
typedef struct {
	long hidden, labels, count, padded_hidden, padded_labels;
	const float *ends, *v, *b;
	const int32_t *list, *before;
	int summary, relu;
	float *packed_v;

	float *rows; // [spans, size]
	long size;

	// Only the gradient has these.
	const float *drows;
	float *dends, *packed_transpose;
	float *sums; // [partition, hidden+1, labels]: the gradients of V and of b
} Spans;

static Spans read_spans(const Call *call) {
	Spans s = {.hidden = call->in[1]->dims[0], .labels = call->in[1]->dims[1]};
	s.padded_hidden = round_up(s.hidden, WIDTH);
	s.padded_labels = round_up(s.labels, WIDTH);
	s.ends = call->in[0]->data;
	s.v = call->in[1]->data;
	s.b = call->in[2]->data;
	s.list = call->in[3]->data;
	s.count = *(const int32_t *)call->in[4]->data;
	s.before = call->in[5]->data;
	s.summary = ((const int32_t *)call->in[6]->data)[0];
	s.relu = ((const int32_t *)call->in[6]->data)[1];
	s.packed_v = trellis_allocate(4 * packed_size(s.hidden, s.labels));
	pack(s.packed_v, by_rows(s.v, s.labels), s.hidden, s.labels);
	return s;
}

enum { FIRST_CELL, LAST_CELL, GOLD_LABEL };

INLINE long listed(const Spans *s, long span, int field) { return s->list[(span / LOT * 3 + field) * LOT + span % LOT]; }

// score_spans computes the hidden layers and the scores of some spans. Each row of scores ends in padding of -Inf.
static void score_spans(const Spans *s, const long *spans, long count, float *layers, float *scores) {
	for (long i = 0; i < count; i++) {
		const float *first = s->ends + listed(s, spans[i], FIRST_CELL) * 2 * s->hidden;
		const float *last = s->ends + (listed(s, spans[i], LAST_CELL) * 2 + 1) * s->hidden;
		for (long j = 0; j < s->hidden; j += WIDTH) {
			Vector x = load_some(first + j, s->hidden - j) + load_some(last + j, s->hidden - j);
			store(layers + i * s->padded_hidden + j, s->relu ? choose(x < 0, splat(0), x) : vector_tanh(x));
		}
		store(scores + (i + 1) * s->padded_labels - WIDTH, splat(-INFINITY));
	}
	multiply_packed(onto_bias(scores, s->padded_labels, s->b), by_rows(layers, s->padded_hidden), s->packed_v, count, s->hidden, s->labels);
}

INLINE float top_score(const float *scores, long padded) {
	Vector tops = load(scores);
	for (long j = WIDTH; j < padded; j += WIDTH) tops = choose(load(scores + j) > tops, load(scores + j), tops);
	return top_of((const float *)&tops, WIDTH);
}

INLINE long label_of(const float *scores, long labels, float score) {
	long label = 0;
	while (label + 1 < labels && scores[label] != score) label++;
	return label;
}

// exponentiate replaces each score by exp(score - top), and gives their sum.
INLINE float exponentiate(float *scores, long padded, float top) {
	Vector totals = splat(0);
	for (long j = 0; j < padded; j += WIDTH) {
		Vector e = exponential(load(scores + j) - top);
		store(scores + j, e);
		totals += e;
	}
	return sum_of(totals);
}

// add_costs makes a wrong label gain 1 and the gold one lose 1, as the hinge loss does.
INLINE void add_costs(const Spans *s, float *scores, long gold) {
	for (long label = 0; label < s->labels; label++) scores[label] += label == gold ? -1 : 1;
}

INLINE void summarise(const Spans *s, float *scores, long gold, float *row) {
	if (s->summary == ALL_SCORES) {
		memcpy(row, scores, 4 * s->labels);
		return;
	}
	row[1] = gold < 0 ? 0 : scores[gold];
	if (s->summary == RIVAL_AND_GOLD) add_costs(s, scores, gold);
	float top = row[0] = top_score(scores, s->padded_labels);
	if (s->summary == BEST_LABEL) row[1] = label_of(scores, s->labels, top);
	if (s->summary != RIVAL_AND_GOLD) row[s->summary == BEST_LABEL ? 2 : 0] = top + logf(exponentiate(scores, s->padded_labels, top));
}

static void spans_task(void *context, long task) {
	const Spans *s = context;
	long count = least(SPANS_AT_ONCE, s->count - task * SPANS_AT_ONCE);
	long spans[SPANS_AT_ONCE] = {0};
	for (long i = 0; i < count; i++) spans[i] = task * SPANS_AT_ONCE + i;
	float *layers = trellis_allocate(4 * count * (s->padded_hidden + s->padded_labels));
	float *scores = layers + count * s->padded_hidden;
	score_spans(s, spans, count, layers, scores);
	for (long i = 0; i < count; i++) summarise(s, scores + i * s->padded_labels, listed(s, spans[i], GOLD_LABEL), s->rows + spans[i] * s->size);
	free(layers);
}

// In: the arrays of Spans. Out: each span's summary, [lots·LOT, size], and zeros after the last.
static void spans(const Call *call) {
	Spans s = read_spans(call);
	s.rows = call->out[0]->data;
	s.size = last_dim(call->out[0]);
	trellis_parallel(divide_up(s.count, SPANS_AT_ONCE), spans_task, &s);
	memset(s.rows + s.count * s.size, 0, 4 * (vectors_in(call->out[0]) - s.count) * s.size);
	free(s.packed_v);
}

// has_gradient reports whether a span can add anything that single precision would keep. Once a parser has learned
// a little, most spans have a marginal that is far smaller.
INLINE int has_gradient(const Spans *s, long span) {
	const float *d = s->drows + span * s->size;
	if (s->summary == ALL_SCORES) return 1;
	return !(fabsf(d[0]) < 1e-7f) || (listed(s, span, GOLD_LABEL) >= 0 && d[1] != 0);
}

// score_gradient replaces a span's scores by their gradient.
INLINE void score_gradient(const Spans *s, float *scores, long gold, const float *d) {
	if (s->summary == ALL_SCORES) {
		memcpy(scores, d, 4 * s->labels);
		return;
	}
	if (s->summary == RIVAL_AND_GOLD) {
		add_costs(s, scores, gold);
		long rival = label_of(scores, s->labels, top_score(scores, s->padded_labels));
		memset(scores, 0, 4 * s->labels);
		scores[rival] = d[0];
	} else {
		float scale = d[0] / exponentiate(scores, s->padded_labels, top_score(scores, s->padded_labels));
		for (long j = 0; j < s->padded_labels; j += WIDTH) store(scores + j, load(scores + j) * scale);
	}
	if (gold >= 0) scores[gold] += d[1];
}

static void add_span_gradients(const Spans *s, const long *spans, long count, float *sums, float *room) {
	float *layers = room;
	float *dlayers = layers + count * s->padded_hidden;
	float *scores = dlayers + count * s->padded_hidden;
	float *packed = scores + count * s->padded_labels;
	score_spans(s, spans, count, layers, scores);
	for (long i = 0; i < count; i++) score_gradient(s, scores + i * s->padded_labels, listed(s, spans[i], GOLD_LABEL), s->drows + spans[i] * s->size);
	pack(packed, by_rows(scores, s->padded_labels), count, s->labels);
	multiply_packed(onto_itself(sums, s->labels), transposed(layers, s->padded_hidden), packed, s->hidden, count, s->labels);
	add_columns(sums + s->hidden * s->labels, scores, s->padded_labels, count, s->labels);
	multiply_packed(onto_zeros(dlayers, s->padded_hidden), by_rows(scores, s->padded_labels), s->packed_transpose, count, s->labels, s->hidden);
	for (long i = 0; i < count; i++) {
		float *first = s->dends + listed(s, spans[i], FIRST_CELL) * 2 * s->hidden;
		float *last = s->dends + (listed(s, spans[i], LAST_CELL) * 2 + 1) * s->hidden;
		for (long j = 0; j < s->hidden; j += WIDTH) {
			long n = s->hidden - j;
			Vector y = load(layers + i * s->padded_hidden + j);
			Vector dy = load_some(dlayers + i * s->padded_hidden + j, n);
			Vector dx = dy * (1 - y * y);
			if (s->relu) dx = choose(y > 0, dy, splat(0));
			store_some(first + j, load_some(first + j, n) + dx, n);
			store_some(last + j, load_some(last + j, n) + dx, n);
		}
	}
}

// partition_start is the first span of a sentence, so that no two partitions add to one word's gradient.
INLINE long partition_start(const Spans *s, long partition) {
	long span = s->count * partition / SPAN_PARTITIONS;
	while (span < s->count && s->before[listed(s, span, LAST_CELL)] != 0) span++;
	return span;
}

static void spans_gradient_task(void *context, long partition) {
	const Spans *s = context;
	float *sums = s->sums + partition * (s->hidden + 1) * s->labels;
	float *room = trellis_allocate(4 * (SPANS_AT_ONCE * (2 * s->padded_hidden + s->padded_labels) + packed_size(SPANS_AT_ONCE, s->labels)));
	long spans[SPANS_AT_ONCE] = {0};
	long count = 0;
	memset(sums, 0, 4 * (s->hidden + 1) * s->labels);
	for (long span = partition_start(s, partition), end = partition_start(s, partition + 1); span < end; span++) {
		if (has_gradient(s, span)) spans[count++] = span;
		if (count == SPANS_AT_ONCE || (count > 0 && span + 1 == end)) {
			add_span_gradients(s, spans, count, sums, room);
			count = 0;
		}
	}
	free(room);
}

// In: the arrays of Spans, and the gradient of the summaries, which may not be BEST_LABEL. Out: those of ends, V and b.
static void spans_gradient(const Call *call) {
	Spans s = read_spans(call);
	long weights = s.hidden * s.labels;
	s.drows = call->in[7]->data;
	s.size = last_dim(call->in[7]);
	s.dends = memset(call->out[0]->data, 0, 4 * vectors_in(call->out[0]) * 2 * s.hidden);
	s.sums = trellis_allocate(4 * SPAN_PARTITIONS * (weights + s.labels));
	s.packed_transpose = trellis_allocate(4 * packed_size(s.labels, s.hidden));
	pack(s.packed_transpose, transposed(s.v, s.labels), s.labels, s.hidden);
	trellis_parallel(SPAN_PARTITIONS, spans_gradient_task, &s);
	add_columns(memset(call->out[1]->data, 0, 4 * weights), s.sums, weights + s.labels, SPAN_PARTITIONS, weights);
	add_columns(memset(call->out[2]->data, 0, 4 * s.labels), s.sums + weights, weights + s.labels, SPAN_PARTITIONS, s.labels);
	free(s.packed_transpose);
	free(s.sums);
	free(s.packed_v);
}
