package head

import (
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/scorer"
	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/nonprojective"
	"github.com/trellis/trellis/lib/structure/projective"
	"github.com/trellis/trellis/lib/structure/siblings"
	"github.com/trellis/trellis/lib/train"
)

// A treeSpace is one of the three sets of dependency trees. Its first parts are the arcs, [head][dependent].
type treeSpace interface {
	structure.Space
	Arc(head, dependent int) int
	Parts(heads []int) ([]int, error)
	Heads(parts []int) []int
}

// trees ties the trees of one sentence to the network's results for its batch: the arcs and then the sibling vectors, end to end.
type trees struct {
	treeSpace
	batch *nn.Batch
	place train.Place
}

func (o *arcsOutput) trees(b *nn.Batch, i int) trees {
	t := trees{nonprojective.Space{Length: b.Places[i].Length}, b, b.Places[i]}
	if o.Order == 2 {
		t.treeSpace = siblings.Space{Length: t.place.Length}
	} else if o.Decoder == Eisner {
		t.treeSpace = projective.Space{Length: t.place.Length}
	}
	return t
}

// eachArc visits every arc's part, and the index of its score among the network's results.
func (t trees) eachArc(visit func(part, source int)) {
	n := t.place.Length
	for d := 1; d <= n; d++ {
		row := t.batch.Cell(t.place, d-1) * (1 + t.batch.Steps)
		for h := range n + 1 {
			if h != d {
				visit(h*(n+1)+d, row+scorer.Step(t.place, h))
			}
		}
	}
}

// Adjacent dependents d and i of a head h score Σ_k a[h,k]·b[d,k]·c[i,k]. The network gives each word its a, b and c,
// and the host takes these sums for the triples that exist, where the device would fill the whole cube of a lane.
const siblingRank = 32

// eachSibling visits every sibling part of a second-order space, and the indices at which its three vectors start.
func (t trees) eachSibling(visit func(part, a, b, c int)) {
	space, secondOrder := t.treeSpace.(siblings.Space)
	if !secondOrder {
		return
	}
	vector := func(word, role int) int {
		return t.batch.Cells()*(1+t.batch.Steps) + (3*t.batch.Cell(t.place, word-1)+role)*siblingRank
	}
	for h := 1; h <= space.Length; h++ {
		for d := 1; d <= space.Length; d++ {
			for inner := min(h, d) + 1; inner < max(h, d); inner++ {
				visit(space.Sibling(h, d, inner), vector(h, 0), vector(d, 1), vector(inner, 2))
			}
		}
	}
}

// scores gives each part its score.
func (t trees) scores(values []float32) []float64 {
	scores := make([]float64, t.Size())
	t.eachArc(func(part, source int) { scores[part] = float64(values[source]) })
	t.eachSibling(func(part, a, b, c int) {
		x := values[a:][:siblingRank]
		y := values[b:][:siblingRank]
		z := values[c:][:siblingRank]
		total := float32(0)
		for k := range x {
			total += x[k] * y[k] * z[k]
		}
		scores[part] = float64(total)
	})
	return scores
}

// backward adds to the gradient of the network's results what follows from that of the parts' scores.
func (t trees) backward(values []float32, signal []float64, gradient []float32) {
	// Smaller terms are lost in float32 sums anyway, and their products would be denormal numbers, which are very slow.
	matters := func(part int) bool { return max(signal[part], -signal[part]) > 1e-10 }
	t.eachArc(func(part, source int) {
		if matters(part) {
			gradient[source] += float32(signal[part])
		}
	})
	t.eachSibling(func(part, a, b, c int) {
		if !matters(part) {
			return
		}
		d := float32(signal[part])
		for k := range siblingRank {
			gradient[a+k] += d * values[b+k] * values[c+k]
			gradient[b+k] += d * values[a+k] * values[c+k]
			gradient[c+k] += d * values[a+k] * values[b+k]
		}
	})
}
