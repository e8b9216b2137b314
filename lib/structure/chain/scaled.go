package chain

import (
	"math"

	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/internal/vec"
)

// scaled is the forward-backward algorithm on products of exponentials, with each
// position scaled to sum to 1 (Rabiner 1989) and guarded by [vec.Floor].
type scaled struct {
	Space
	weights   []float64 // exp(score - the largest in its position or table), laid out as scores are
	alpha     []float64 // [t][y]: the forward weights, divided by their sum
	beta      []float64 // [t][y]: the backward weights, such that alpha·beta is a marginal
	sums      []float64 // [t]: what alpha[t] was divided by
	logScales []float64 // [t]: log alpha + logScales[t] is the true log forward weight
	logZ      float64
	leak      float64
}

// runScaled reports false if underflow may have spoiled the result. It needs
// 2·Length·(Tags+1) numbers of the buffer, and leaves ∂ log Z / ∂ (the weight that
// arrives at position t with tag y) in place of the emission weights.
func (s Space) runScaled(scores, weights []float64, buffer *vec.Buffer) (scaled, bool) {
	n, tags := s.Length, s.Tags
	c := scaled{
		Space: s, weights: weights,
		alpha: buffer.Take(n * tags), beta: buffer.Take(n * tags),
		sums: buffer.Take(n), logScales: buffer.Take(n),
	}
	if n == 0 || tags == 0 {
		return c, false
	}
	c.backward(c.forward(scores))
	return c, vec.Trusted(c.leak)
}

// weigh exponentiates a block of scores, and returns the weights and the shift it took out.
func (c *scaled) weigh(scores []float64, first, count int) ([]float64, float64) {
	block, weights := scores[first:][:count], c.weights[first:][:count]
	shift := vec.Max(block)
	vec.Exp(weights, block, shift)
	return weights, shift
}

// forward fills alpha, and returns the scaled weight of stopping.
func (c *scaled) forward(scores []float64) float64 {
	tags := c.Tags
	start, logScale := c.weigh(scores, c.Start(0), tags)
	clear(c.alpha)
	copy(c.alpha, start)
	var table []float64
	var tableShift float64
	for t := range c.Length {
		alpha := c.alpha[t*tags:][:tags]
		if t > 0 {
			if t == 1 || c.PerPosition {
				table, tableShift = c.weigh(scores, c.Transition(t, 0, 0), tags*tags)
			}
			vec.AddVecMat(alpha, c.alpha[(t-1)*tags:][:tags], table, tags)
			logScale += tableShift
		}
		emissions, shift := c.weigh(scores, t*tags, tags)
		sum := 0.0
		for y, weight := range emissions {
			alpha[y] = alpha[y]*weight + vec.Floor
			sum += alpha[y]
		}
		vec.Scale(alpha, 1/sum)
		logScale += shift + math.Log(sum)
		c.sums[t], c.logScales[t] = sum, logScale
	}
	stop, shift := c.weigh(scores, c.Stop(0), tags)
	z := vec.Dot(stop, c.alpha[(c.Length-1)*tags:]) + vec.Floor
	c.logZ = logScale + shift + math.Log(z)
	return z
}

func (c *scaled) backward(z float64) {
	tags := c.Tags
	last := c.beta[(c.Length-1)*tags:]
	copy(last, c.weights[c.Stop(0):])
	vec.Scale(last, 1/z)
	gradients := 1 / z
	for t := c.Length - 1; t >= 0; t-- {
		beta, arriving, scale := c.beta[t*tags:][:tags], c.weights[t*tags:][:tags], 1/c.sums[t]
		gradients += vec.Sum(beta) * scale
		vec.Scale(arriving, scale)
		vec.Mul(arriving, arriving, beta)
		if t > 0 {
			vec.MatVec(c.beta[(t-1)*tags:][:tags], c.weights[c.Transition(t, 0, 0):], arriving, tags)
		}
	}
	c.leak = vec.Floor * gradients
}

// Marginals is the forward-backward algorithm, tuned. Where scores are so far apart
// that products of exponentials would underflow, it runs [Space.Plain] instead.
func (s Space) Marginals(scores, marginals []float64) (logZ float64, err error) {
	if err := structure.CheckMarginals(s, scores, marginals); err != nil {
		return 0, err
	}
	n, tags := s.Length, s.Tags
	buffer := vec.Borrow(2*n*(tags+1) + n + tags)
	defer buffer.Return()
	c, ok := s.runScaled(scores, marginals, buffer)
	if !ok {
		return s.Plain().Marginals(scores, marginals)
	}
	emissions, transitions, start, stop := s.Split(marginals)
	leaving, pairs := buffer.Take(n), buffer.Take(tags)
	steps := n - 1 // how many positions share each table
	if s.PerPosition {
		steps = 1
	}
	for row := range len(transitions) / tags {
		t, from := row/tags, row%tags
		for i := range steps {
			leaving[i] = c.alpha[(t+i)*tags+from]
		}
		clear(pairs)
		vec.AddVecMat(pairs, leaving[:steps], emissions[(t+1)*tags:], tags)
		weights := transitions[row*tags:][:tags]
		if steps == 0 {
			clear(weights) // never weighed, so they may hold anything
		}
		vec.Mul(weights, weights, pairs)
	}
	vec.Mul(emissions, c.alpha, c.beta)
	for y := range tags {
		start[y], stop[y] = emissions[y], emissions[(n-1)*tags+y]
	}
	vec.Flush(marginals, c.leak*float64(n))
	return c.logZ, nil
}
