package projective

import (
	"math"

	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/internal/arcs"
	"github.com/trellis/trellis/lib/structure/internal/vec"
)

// scaled is inside-outside on products of exponentials, guarded by [vec.Floor].
type scaled struct {
	Space
	weights          square // [head][dependent]; the outside pass turns them into marginals
	lefts, rights    square
	arcs             square // the trapezoids, by head and dependent
	byDependent      square // the same, transposed
	dLefts, dRights  square // ∂ log Z / ∂ item
	dFacing          square // holds the inside value of a facing item until its gradient is known
	totals, incoming []float64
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
	side := s.Length + 1
	buffer := vec.Borrow(7*side*side + 2*side)
	defer buffer.Return()
	c := scaled{Space: s, weights: square{marginals, side}, totals: buffer.Take(side), incoming: buffer.Take(side)}
	for _, m := range []*square{&c.lefts, &c.rights, &c.arcs, &c.byDependent, &c.dLefts, &c.dRights, &c.dFacing} {
		*m = newSquare(buffer, side)
	}
	tilt := 0.0
	for range vec.Attempts {
		shift := c.weigh(scores, tilt)
		c.inside()
		// The outside pass can underflow too, which matters only beside a huge inside value.
		if z := c.rights.at(0, s.Length); vec.InRange(z) && vec.Trusted(vec.Floor*vec.Sum(c.totals)) {
			if leak := c.outside(); vec.Trusted(leak) {
				vec.Flush(marginals, leak)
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

// weigh exponentiates the scores, less each word's best and the tilt. Every tree has
// one arc into each word, so all trees lose the same amount, which it returns.
func (c *scaled) weigh(scores []float64, tilt float64) (shift float64) {
	for head := range c.incoming {
		c.weights.set(head, 0, 0)
	}
	for dependent := 1; dependent <= c.Length; dependent++ {
		arcs.Incoming(c.incoming, scores, dependent)
		top := vec.Max(c.incoming) + tilt
		vec.Exp(c.incoming, c.incoming, top)
		shift += top
		for head, weight := range c.incoming {
			c.weights.set(head, dependent, weight)
		}
	}
	return shift
}

func (c *scaled) inside() {
	n, lefts, rights, arcs := c.Length, c.lefts, c.rights, c.arcs
	for i := range n + 1 {
		lefts.set(i, i, 1)
		rights.set(i, i, 1)
	}
	c.totals[0] = 1
	for width := 1; width <= n; width++ {
		total := 0.0
		for i, j := 0, width; j <= n; i, j = i+1, j+1 {
			f, l, r := dots(
				rights.row(i, i+1, j), lefts.row(j, i+2, j+1),
				lefts.row(i, i+1, j), arcs.row(j, i+1, j),
				arcs.row(i, i+1, j), rights.row(j, i+1, j))
			f += lefts.at(j, i+1) + vec.Floor
			toRight := f*(c.weights.at(i, j)+vec.Floor) + vec.Floor
			toLeft := f*(c.weights.at(j, i)+vec.Floor) + vec.Floor
			l, r = l+toLeft, r+toRight
			if c.barred(i, j) {
				r = 0
			}
			c.dFacing.set(i, j, f)
			arcs.set(i, j, toRight)
			arcs.set(j, i, toLeft)
			c.byDependent.set(j, i, toRight)
			c.byDependent.set(i, j, toLeft)
			lefts.mirror(i, j, l)
			rights.mirror(i, j, r)
			total += f + l + r
		}
		c.totals[width] = total
	}
}

// outside differentiates the inside pass, from the widest items down, and returns the leak.
// Each item gathers from the wider items that were built from it: those that end further
// to the right, and those that start further to the left.
func (c *scaled) outside() (leak float64) {
	n, lefts, rights := c.Length, c.lefts, c.rights
	dLefts, dRights, dFacing := c.dLefts, c.dRights, c.dFacing
	gradients := 0.0
	for width := n; width >= 1; width-- {
		for i, j := 0, width; j <= n; i, j = i+1, j+1 {
			var dRight, dLeft, dToRight, dToLeft float64
			if j < n {
				dRight, dLeft, dToRight = dots(
					dFacing.row(i, j+1, n+1), lefts.row(j+1, j+1, n+1),
					dLefts.row(i, j+1, n+1), c.byDependent.row(j, j+1, n+1),
					dRights.row(i, j+1, n+1), rights.row(j, j+1, n+1))
			}
			if i > 0 {
				r, l, toLeft := dots(
					dRights.row(j, 0, i), c.byDependent.row(i, 0, i),
					dFacing.row(j, 0, i), rights.row(i-1, 0, i),
					dLefts.row(j, 0, i), lefts.row(i, 0, i))
				dRight, dLeft, dToLeft = dRight+r, dLeft+l, toLeft
			}
			if width == n {
				dRight = 1 / rights.at(0, n)
			} else if c.barred(i, j) {
				dRight = 0
			}
			dToRight, dToLeft = dToRight+dRight, dToLeft+dLeft
			f, toRight, toLeft := dFacing.at(i, j), c.weights.at(i, j), c.weights.at(j, i)
			df := dToRight*(toRight+vec.Floor) + dToLeft*(toLeft+vec.Floor)
			c.weights.set(i, j, dToRight*f*toRight)
			c.weights.set(j, i, dToLeft*f*toLeft)
			dLefts.mirror(i, j, dLeft)
			dRights.mirror(i, j, dRight)
			dFacing.mirror(i, j, df)
			gradients += df + (dToRight+dToLeft)*(1+f)
		}
	}
	return vec.Floor * gradients
}
