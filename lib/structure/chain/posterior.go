package chain

import (
	"math"
	"slices"

	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/internal/vec"
)

// Posterior gives the probability of any run of tags after one forward-backward pass.
type Posterior struct {
	space  Space
	scores []float64
	alpha  []float64 // [t][y]: log Σ over the tags before t, with y at t, its emission included
	beta   []float64 // [t][y]: log Σ over the tags after t, given y at t
	logZ   float64
}

// Posterior runs the forward-backward algorithm. The result keeps a copy of the scores.
func (s Space) Posterior(scores []float64) (*Posterior, error) {
	if err := structure.Check(s, scores); err != nil {
		return nil, err
	}
	cells := s.Length * s.Tags
	p := &Posterior{space: s, scores: slices.Clone(scores), alpha: make([]float64, cells), beta: make([]float64, cells)}
	if s.Length == 0 {
		return p, nil
	}
	buffer := vec.Borrow(2*(cells+s.Length) + len(scores))
	defer buffer.Return()
	if c, ok := s.runScaled(scores, buffer.Take(len(scores)), buffer); ok {
		p.logZ = c.logZ
		for i := range cells {
			logScale := c.logScales[i/s.Tags]
			p.alpha[i], p.beta[i] = math.Log(c.alpha[i])+logScale, math.Log(c.beta[i])+(c.logZ-logScale)
		}
	} else {
		p.forwardBackward()
	}
	if math.IsInf(p.logZ, -1) {
		return nil, structure.ErrNoStructure
	}
	return p, nil
}

// forwardBackward is the textbook algorithm, in log space.
//
//	α(t, y) = emission[t][y] + log Σ_x exp(α(t-1, x) + transition[x][y])
//	β(t, x) = log Σ_y exp(transition[x][y] + emission[t+1][y] + β(t+1, y))
func (p *Posterior) forwardBackward() {
	s, n, tags := p.space, p.space.Length, p.space.Tags
	emissions, _, start, stop := s.Split(p.scores)
	terms := make([]float64, tags)
	logSum := func(term func(tag int) float64) float64 {
		for tag := range terms {
			terms[tag] = term(tag)
		}
		return vec.Softmax(terms)
	}
	for y := range tags {
		p.alpha[y], p.beta[(n-1)*tags+y] = start[y]+emissions[y], stop[y]
	}
	for t := 1; t < n; t++ {
		for y := range tags {
			p.alpha[t*tags+y] = emissions[t*tags+y] + logSum(func(x int) float64 {
				return p.alpha[(t-1)*tags+x] + p.scores[s.Transition(t, x, y)]
			})
		}
	}
	for t := n - 1; t > 0; t-- {
		for x := range tags {
			p.beta[(t-1)*tags+x] = logSum(func(y int) float64 {
				return p.scores[s.Transition(t, x, y)] + emissions[t*tags+y] + p.beta[t*tags+y]
			})
		}
	}
	p.logZ = logSum(func(y int) float64 { return p.alpha[(n-1)*tags+y] + stop[y] })
}

// LogZ is the log partition function.
func (p *Posterior) LogZ() float64 { return p.logZ }

// Prob is the probability that positions first, first+1, … carry the given tags, whatever
// the others carry. It takes time in proportion to the number of tags given, and is 0
// if a position or a tag does not exist.
func (p *Posterior) Prob(first int, tags ...int) float64 {
	s := p.space
	if first < 0 || first > s.Length-len(tags) {
		return 0
	}
	if len(tags) == 0 {
		return 1
	}
	var sum float64
	for i, tag := range tags {
		t := first + i
		switch {
		case tag < 0 || tag >= s.Tags || math.IsInf(p.scores[s.Emission(t, tag)], -1):
			return 0
		case i == 0:
			sum = p.alpha[s.Emission(t, tag)]
		default:
			sum += p.scores[s.Transition(t, tags[i-1], tag)] + p.scores[s.Emission(t, tag)]
		}
	}
	sum += p.beta[s.Emission(first+len(tags)-1, tags[len(tags)-1])]
	return math.Exp(min(sum-p.logZ, 0))
}
