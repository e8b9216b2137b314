// The activation x·Φ(x), where Φ is the normal distribution function, and its gradient. nn.GELU has the XLA graph.

// normal_distribution is Φ(x), to within 1e-7, by formula 26.2.17 of Abramowitz and Stegun. It also gives the density at x.
INLINE Vector normal_distribution(Vector x, Vector *density) {
	*density = 0.398942280f * exponential(-0.5f * x * x);
	Vector t = 1 / (1 + 0.2316419f * (Vector)((Bits)x & 0x7fffffff));
	Vector tail = *density * t * (0.319381530f + t * (-0.356563782f + t * (1.781477937f + t * (-1.821255978f + t * 1.330274429f))));
	return choose(x < 0, tail, 1 - tail);
}

typedef struct {
	const float *x;
	const float *dy; // NULL unless the result is the gradient
	float *result;
	long count;
} GELU;

static void gelu_task(void *context, long task) {
	const GELU g = *(const GELU *)context;
	long end = least(g.count, (task + 1) * ELEMENTS_A_TASK);
	for (long j = task * ELEMENTS_A_TASK; j < end; j += WIDTH) {
		Vector x = load_some(g.x + j, end - j);
		Vector density;
		Vector below = normal_distribution(x, &density);
		store_some(g.result + j, g.dy ? load_some(g.dy + j, end - j) * (below + x * density) : x * below, end - j);
	}
}

// In: x. Out: x·Φ(x). With the gradient of that as a second input, out: the gradient of x.
static void gelu(const Call *call) {
	GELU g = {call->in[0]->data, call->inputs > 1 ? call->in[1]->data : NULL, call->out[0]->data, elements_in(call->in[0])};
	trellis_parallel(divide_up(g.count, ELEMENTS_A_TASK), gelu_task, &g);
}
