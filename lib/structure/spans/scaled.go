package spans

import (
	"math"

	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/internal/triangle"
	"github.com/trellis/trellis/lib/structure/internal/vec"
)

// scaled is inside-outside on products of exponentials, guarded by [vec.Floor].
type scaled struct {
	Space
	// These have one entry a span, in the order of the scores.
	tops    []float64 // its best label's score
	sums    []float64 // Σ_l exp(score - top)
	weights []float64 // Σ_l exp(score - shift); the outside pass turns them into the span's marginal
	// These keep span (i, j) at both [i][j] and [j][i], as in Best.
	inside  []float64
	dSplits []float64 // holds split(i, j) until ∂ log Z / ∂ split(i, j) is known
	totals  []float64 // [width-1]: the sum of the values of that width
}

// Marginals is the inside-outside algorithm, tuned. Where scores are so far apart that
// products of exponentials would underflow, it runs [Space.Plain] instead.
func (s Space) Marginals(scores, marginals []float64) (logZ float64, err error) {
	if err := structure.CheckMarginals(s, scores, marginals); err != nil {
		return 0, err
	}
	if logZ, ok := s.runScaled(scores, marginals); ok {
		return logZ, nil
	}
	return s.Plain().Marginals(scores, marginals)
}

func (s Space) runScaled(scores, marginals []float64) (logZ float64, ok bool) {
	if len(scores) == 0 {
		return 0, false
	}
	n, spans, square := s.Length, len(scores)/s.Labels, (s.Length+1)*(s.Length+1)
	buffer := vec.Borrow(3*spans + 2*square + n)
	defer buffer.Return()
	c := scaled{
		Space: s, tops: buffer.Take(spans), sums: buffer.Take(spans), weights: buffer.Take(spans),
		inside: buffer.Take(square), dSplits: buffer.Take(square), totals: buffer.Take(n),
	}
	c.sumLabels(scores, marginals)
	tilt := c.firstTilt()
	for range vec.Attempts {
		shift := c.weigh(tilt)
		c.fill()
		// The outside pass can underflow too, which matters only beside a huge inside value.
		if z := c.inside[n]; vec.InRange(z) && vec.Trusted(vec.Floor*vec.Sum(c.totals)) {
			if leak := c.outside(); vec.Trusted(leak) {
				vec.Flush(c.weights, leak)
				c.shareLabels(marginals)
				return math.Log(z) + shift, true
			}
		}
		drift := vec.Drift(c.totals)
		if drift == 0 {
			break
		}
		tilt += drift
	}
	return 0, false
}

// sumLabels fills tops and sums, and leaves exp(score - top) in marginals.
func (c *scaled) sumLabels(scores, marginals []float64) {
	if c.Labels == 1 {
		copy(c.tops, scores)
		vec.Fill(c.sums, 1)
		return
	}
	for span := range c.tops {
		c.tops[span] = vec.Max(scores[span*c.Labels:][:c.Labels])
	}
	for span, top := range c.tops { // In a loop of their own, the exponentials need not wait for their maximum.
		c.sums[span] = vec.Exp(marginals[span*c.Labels:], scores[span*c.Labels:][:c.Labels], top)
	}
}

// shareLabels divides the marginal of each span among its labels.
func (c *scaled) shareLabels(marginals []float64) {
	if c.Labels == 1 {
		copy(marginals, c.weights)
		return
	}
	for span, marginal := range c.weights {
		vec.Scale(marginals[span*c.Labels:][:c.Labels], marginal/max(c.sums[span], 1))
	}
}

// firstTilt guesses the score of a phrase in a likely tree: the mean of the best that end at each word.
func (c *scaled) firstTilt() float64 {
	sum, count := 0.0, 0
	for last := 1; last < c.Length; last++ {
		if top := vec.Max(c.tops[triangle.Index(last-1, last):][:last]); !math.IsInf(top, -1) {
			sum, count = sum+top, count+1
		}
	}
	return sum / float64(max(count, 1))
}

// weigh gives each word weight 1, and takes the tilt from the score of each phrase. Every tree
// has all n words and n-1 phrases, so all trees lose the same amount, which it returns.
func (c *scaled) weigh(tilt float64) (shift float64) {
	vec.Exp(c.weights, c.tops, tilt)
	for span, sum := range c.sums {
		c.weights[span] *= sum
	}
	for word := range c.Length {
		span := triangle.Index(word, word)
		c.weights[span] = 1
		if shift += c.tops[span] + math.Log(c.sums[span]); math.IsInf(shift, -1) {
			c.weights[span] = 0
		}
	}
	return shift + float64(c.Length-1)*tilt
}

func (c *scaled) fill() {
	n, side, inside := c.Length, c.Length+1, c.inside
	for width := 1; width <= n; width++ {
		total := 0.0
		for i, j := 0, width; j <= n; i, j = i+1, j+1 {
			split := 1.0
			if width > 1 {
				split = vec.Dot(inside[i*side+i+1:i*side+j], inside[j*side+i+1:]) + vec.Floor
			}
			value := split*(c.weights[triangle.Index(i, j-1)]+vec.Floor) + vec.Floor
			inside[i*side+j], inside[j*side+i], c.dSplits[i*side+j] = value, value, split
			total += split + value
		}
		c.totals[width-1] = total
	}
}

// outside differentiates fill, from the widest span down, and returns the leak. A span
// gathers from the parents of which it is the left child, then the right.
func (c *scaled) outside() (leak float64) {
	n, side, inside, dSplits := c.Length, c.Length+1, c.inside, c.dSplits
	gradients := 0.0
	for width := n; width >= 1; width-- {
		for i, j := 0, width; j <= n; i, j = i+1, j+1 {
			d := vec.Dot(dSplits[i*side+j+1:(i+1)*side], inside[j*side+j+1:]) + vec.Dot(dSplits[j*side:][:i], inside[i*side:])
			if width == n {
				d = 1 / inside[n]
			}
			weight, split := &c.weights[triangle.Index(i, j-1)], dSplits[i*side+j]
			dSplit := d * (*weight + vec.Floor)
			dSplits[i*side+j], dSplits[j*side+i] = dSplit, dSplit
			*weight *= d * split
			gradients += dSplit + d*(1+split)
		}
	}
	return vec.Floor * gradients
}
