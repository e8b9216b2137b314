package chain

import (
	"math"
	"slices"
	"sync"

	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/internal/vec"
)

// viterbi is the memory of one call to Best. It works with costs, which are negated
// scores, and lists only the allowed moves into each tag.
type viterbi struct {
	chart    []float64 // [t][y]: the least cost of positions 0..t that end in y
	costs    []float64 // the moves into y are costs[ends[y]:ends[y+1]]
	sources  []int32   // the tag that each move leaves
	ends     []int
	cheapest []float64 // [y]: the least cost of a move into y
	path     []int
}

var viterbis = sync.Pool{New: func() any { return new(viterbi) }}

func resize[T any](x []T, n int) []T { return slices.Grow(x[:0], n)[:n] }

// Best is the Viterbi algorithm, tuned: with many tags, a position costs only as much as the moves
// that are allowed. It keeps no back-pointers, and finds each again on the way back.
func (s Space) Best(scores []float64) (structure.Solution, error) {
	if s.Length <= 0 || s.Tags <= 0 {
		return s.Plain().Best(scores)
	}
	if err := structure.Check(s, scores); err != nil {
		return structure.Solution{}, err
	}
	v := viterbis.Get().(*viterbi)
	defer viterbis.Put(v)
	n, tags := s.Length, s.Tags
	emissions, _, start, stop := s.Split(scores)
	v.chart, v.path = resize(v.chart, n*tags), resize(v.path, n)
	for y := range tags {
		v.chart[y] = -start[y] - emissions[y]
	}
	for t := 1; t < n; t++ {
		table := scores[s.Transition(t, 0, 0):]
		previous := v.chart[(t-1)*tags:][:tags]
		next := v.chart[t*tags:][:tags]
		if vec.Vectorised(tags) && (tags <= mostDenseTags || s.PerPosition) {
			denseStep(next, previous, table, emissions[t*tags:])
			continue
		}
		if t == 1 || s.PerPosition {
			v.listMoves(table, tags)
		}
		v.step(next, previous, table, emissions[t*tags:])
	}

	tag, cost := lead(v.chart[(n-1)*tags:][:tags], stop, 1)
	if math.IsInf(cost, 1) {
		return structure.Solution{}, structure.ErrNoStructure
	}
	for t := n - 1; t > 0; t-- {
		v.path[t] = tag
		tag, _ = lead(v.chart[(t-1)*tags:][:tags], scores[s.Transition(t, 0, tag):], tags)
	}
	v.path[0] = tag
	parts, err := s.Parts(v.path)
	return structure.Solution{Parts: parts, Score: 0 - cost}, err
}

// lead returns the first x with the least costs[x] - scores[x*stride], and that value.
func lead(costs, scores []float64, stride int) (best int, least float64) {
	least = math.Inf(1)
	for x, cost := range costs {
		if cost -= scores[x*stride]; cost < least {
			best, least = x, cost
		}
	}
	return best, least
}

// mostDenseTags is the number of tags up to which vector instructions try every move sooner than step can skip most.
const mostDenseTags = 96

// denseStep fills one position of the chart from the one before, by trying every move.
func denseStep(next, previous, table, emissions []float64) {
	vec.Fill(next, math.Inf(1))
	vec.Relax(next, previous, table, len(next))
	for y, emission := range emissions[:len(next)] {
		next[y] -= emission
	}
}

func (v *viterbi) listMoves(table []float64, tags int) {
	v.costs, v.sources = resize(v.costs, tags*tags), resize(v.sources, tags*tags)
	v.ends, v.cheapest = resize(v.ends, tags+1), resize(v.cheapest, tags)
	costs, sources, count := v.costs, v.sources, 0
	for y := range tags {
		cheapest := math.Inf(1)
		for x := range tags {
			if cost := -table[x*tags+y]; cost <= math.MaxFloat64 {
				costs[count], sources[count] = cost, int32(x)
				cheapest = min(cheapest, cost)
				count++
			}
		}
		v.ends[y+1], v.cheapest[y] = count, cheapest
	}
}

// leaders is how many of the best previous tags each step tries before the others.
const leaders = 4

// step fills one position of the chart from the one before. It tries the moves from the
// leading tags first, and skips the rest where they could not catch up even by the cheapest move.
func (v *viterbi) step(next, previous, table, emissions []float64) {
	var tags [leaders + 1]int
	var costs [leaders + 1]float64 // in rising order
	vec.Fill(costs[:], math.Inf(1))
	for x, cost := range previous {
		if cost < costs[leaders] {
			i := leaders
			for ; i > 0 && cost < costs[i-1]; i-- {
				tags[i], costs[i] = tags[i-1], costs[i-1]
			}
			tags[i], costs[i] = x, cost
		}
	}
	n := len(next)
	a, b, c, d := table[tags[0]*n:][:n], table[tags[1]*n:][:n], table[tags[2]*n:][:n], table[tags[3]*n:][:n]
	for y := range next {
		least := min(min(costs[0]-a[y], costs[1]-b[y]), min(costs[2]-c[y], costs[3]-d[y]))
		if least > costs[leaders]+v.cheapest[y] {
			moves := v.costs[v.ends[y]:v.ends[y+1]]
			if len(moves) == n {
				least = vec.MinSum(previous, moves)
			} else {
				least = minGathered(previous, moves, v.sources[v.ends[y]:])
			}
		}
		next[y] = least - emissions[y]
	}
}

// minGathered is the least previous[sources[i]] + costs[i].
func minGathered(previous, costs []float64, sources []int32) float64 {
	sources = sources[:len(costs)]
	a, b := math.Inf(1), math.Inf(1)
	i := 1
	for ; i < len(costs); i += 2 {
		a, b = min(a, previous[sources[i-1]]+costs[i-1]), min(b, previous[sources[i]]+costs[i])
	}
	if i == len(costs) {
		a = min(a, previous[sources[i-1]]+costs[i-1])
	}
	return min(a, b)
}
