package loss

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/structure/chain"
	"github.com/trellis/trellis/lib/train"
	"github.com/trellis/trellis/lib/xla"
)

const tags = 3

// grid has sentences back to back, one of a single word, and padding.
var grid = train.Grid{Steps: 6, Lanes: 2, Places: []train.Place{{Lane: 0, Length: 4}, {Lane: 0, Start: 4, Length: 1}, {Lane: 1, Length: 5}}}

// A problem is the scores of that grid: emissions, transitions, start and stop.
type problem struct {
	scores [4][]float32
	gold   []int32
}

func randomProblem(rng *rand.Rand, scale float64) problem {
	var p problem
	for i, size := range []int{grid.Cells() * tags, tags * tags, tags, tags} {
		for range size {
			p.scores[i] = append(p.scores[i], float32(scale*rng.NormFloat64()))
		}
	}
	for range grid.Cells() {
		p.gold = append(p.gold, rng.Int32N(2))
	}
	return p
}

// bio forbids tag 2 at the start and after tag 0.
func (p problem) bio() problem {
	p.scores[1][2], p.scores[2][2] = float32(math.Inf(-1)), float32(math.Inf(-1))
	return p
}

// enumerate finds the loss and its gradient by scoring every sequence of every sentence.
func (p problem) enumerate() (loss float64, gradient [4][]float64) {
	for i := range gradient {
		gradient[i] = make([]float64, len(p.scores[i]))
	}
	for _, place := range grid.Places {
		walk := func(sequence []int, visit func(block, index int)) {
			visit(2, sequence[0])
			visit(3, sequence[len(sequence)-1])
			for i, tag := range sequence {
				if visit(0, grid.Cell(place, i)*tags+tag); i > 0 {
					visit(1, sequence[i-1]*tags+tag)
				}
			}
		}
		score := func(sequence []int) (total float64) {
			walk(sequence, func(block, index int) { total += float64(p.scores[block][index]) })
			return total
		}
		var all [][]int
		var gold []int
		top, z := math.Inf(-1), 0.0
		for code := range int(math.Pow(tags, float64(place.Length))) {
			sequence := make([]int, place.Length)
			for i := range sequence {
				sequence[i], code = code%tags, code/tags
			}
			all, top = append(all, sequence), max(top, score(sequence))
		}
		for _, sequence := range all {
			z += math.Exp(score(sequence) - top)
		}
		for _, sequence := range all {
			weight := math.Exp(score(sequence)-top) / z
			walk(sequence, func(block, index int) { gradient[block][index] += weight })
		}
		for i := range place.Length {
			gold = append(gold, int(p.gold[grid.Cell(place, i)]))
		}
		walk(gold, func(block, index int) { gradient[block][index]-- })
		loss += top + math.Log(z) - score(gold)
	}
	return loss, gradient
}

// inGraph gives a function that computes a loss and its gradient on the device, and then the marginals.
func inGraph(t *testing.T, hasty bool, objective func(Chain, *graph.Node) *graph.Node) func(problem) [][]float32 {
	var scores [4]nn.Input
	var gold nn.Input
	computation := nn.New(1).Computation(func(p *nn.Pass) []*graph.Node {
		c := Chain{p.Sequences, p.Input(&scores[0]), p.Input(&scores[1]), p.Input(&scores[2]), p.Input(&scores[3]), hasty}
		value := objective(c, p.Input(&gold))
		return slices.Concat([]*graph.Node{value}, graph.Gradient(value, c.Emissions, c.Transitions, c.Start, c.Stop), []*graph.Node{c.Marginals()})
	})
	return func(p problem) [][]float32 {
		b := nn.NewBatch(grid, nil, nil)
		for i, dims := range [][]int{{grid.Steps, grid.Lanes, tags}, {tags, tags}, {tags}, {tags}} {
			b.Floats(&scores[i], p.scores[i], dims...)
		}
		b.Ints(&gold, p.gold, grid.Steps, grid.Lanes)
		values, err := computation.Values(b)
		if err != nil {
			t.Fatal(err)
		}
		return values
	}
}

func near(got float32, want, tolerance float64) bool {
	return math.Abs(float64(got)-want) <= tolerance*max(1, math.Abs(want))
}

func (p problem) check(t *testing.T, got [][]float32, blocks int, tolerance float64) {
	t.Helper()
	loss, gradient := p.enumerate()
	if !near(got[0][0], loss, tolerance) {
		t.Fatalf("the loss is %v, and by enumeration %v", got[0][0], loss)
	}
	for block := range blocks {
		if !slices.EqualFunc(got[1+block], gradient[block], func(x float32, y float64) bool { return near(x, y, tolerance) }) {
			t.Fatalf("gradient %d is %v, and by enumeration %v", block, got[1+block], gradient[block])
		}
	}
}

func TestSLLAgreesWithEnumeration(t *testing.T) {
	careful, hasty := inGraph(t, false, SLL), inGraph(t, true, SLL)
	rng := rand.New(rand.NewPCG(1, 2))
	refused := 0
	for _, scale := range []float64{0, 1, 8, 40, 100, 10000} {
		for i := range 40 {
			p := randomProblem(rng, scale)
			if i%2 == 0 {
				p = p.bio()
			}
			p.check(t, careful(p), 4, 1e-4)
			// Scaled may give up on large scores, but never give a wrong answer.
			if got := hasty(p); scale > 8 && math.IsNaN(float64(got[0][0])) {
				refused++
			} else {
				p.check(t, got, 4, 1e-4)
			}
		}
	}
	if refused == 0 || refused == 120 {
		t.Errorf("hasty refused %d of 120 hard batches, so its guard is not tested on both sides", refused)
	}

	p := randomProblem(rng, 1).bio()
	for _, got := range [][][]float32{careful(p), hasty(p)} {
		space := chain.Space{Length: 5, Tags: tags}
		var sources []int
		for i := range 5 * tags {
			sources = append(sources, grid.Cell(grid.Places[2], i/tags)*tags+i%tags)
		}
		for i := range tags*tags + 2*tags {
			sources = append(sources, len(p.scores[0])+i)
		}
		scores, _ := Scores(slices.Concat(p.scores[:]...), sources)
		marginals := make([]float64, space.Size())
		if _, err := space.Marginals(scores, marginals); err != nil {
			t.Fatal(err)
		}
		for part := range 5 * tags {
			if !near(got[5][sources[part]], marginals[part], 1e-5) {
				t.Fatalf("marginal %d is %v in the graph, and %v in plain Go", part, got[5][sources[part]], marginals[part])
			}
		}
	}

	// Whatever lies in the padding must not matter.
	for tag := range tags {
		p.scores[0][(5*grid.Lanes)*tags+tag] = float32(math.NaN())
	}
	p.check(t, careful(p), 4, 1e-4)
	p.check(t, hasty(p), 4, 1e-4)

	p.gold[0] = 2
	if got := careful(p)[0][0]; !math.IsInf(float64(got), 1) {
		t.Errorf("a forbidden gold sequence has the loss %v", got)
	}
	p.scores[2] = slices.Repeat([]float32{float32(math.Inf(-1))}, tags)
	if got := slices.Concat(careful(p)...); !math.IsInf(float64(got[0]), 1) || slices.ContainsFunc(got, func(x float32) bool { return math.IsNaN(float64(x)) }) {
		t.Errorf("with no legal sequence: %v", got)
	}
}

func TestWLLIsSLLWithoutTransitions(t *testing.T) {
	wll := inGraph(t, true, func(c Chain, gold *graph.Node) *graph.Node { return WLL(c.Sequences, c.Emissions, gold) })
	rng := rand.New(rand.NewPCG(3, 4))
	for _, scale := range []float64{1, 10000} {
		p := randomProblem(rng, scale)
		for _, block := range p.scores[1:] {
			clear(block)
		}
		p.check(t, wll(p), 1, 1e-5)
	}
}

func TestLogSumExpOfTwoInfinitiesHasAFiniteGradient(t *testing.T) {
	got, err := xla.Evaluate(func(g *graph.Graph) []*graph.Node {
		x := graph.Const(g, []float64{math.Inf(-1), math.Inf(-1), 2})
		inner := LogSumExp(graph.Slice(x, graph.AxisRange(0, 2)), 0)
		y := LogSumExp(graph.Concatenate([]*graph.Node{graph.Reshape(inner, 1), graph.Slice(x, graph.AxisElem(2))}, 0), 0)
		return append([]*graph.Node{y}, graph.Gradient(y, x)...)
	})
	if err != nil || !slices.Equal(slices.Concat(got...), []float32{2, 0, 0, 1}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestPaddingAddsNothingToLogZ(t *testing.T) {
	got, err := xla.Evaluate(func(g *graph.Graph) []*graph.Node {
		zeros := graph.Const(g, []float32{0, 0})
		c := Chain{
			Sequences:   nn.Sequences{Before: graph.Const(g, [][]int32{{0}, {1}, {-1}, {-1}, {-1}}), After: graph.Const(g, [][]int32{{1}, {0}, {-1}, {-1}, {-1}})},
			Emissions:   graph.BroadcastPrefix(zeros, 5, 1),
			Transitions: graph.BroadcastPrefix(zeros, 2), Start: zeros, Stop: zeros,
		}
		return []*graph.Node{c.LogZ()}
	})
	if err != nil || !near(got[0][0], 1.3863, 1e-4) {
		t.Errorf("two words of two tags, padded to five: %v, %v", got, err)
	}
}
