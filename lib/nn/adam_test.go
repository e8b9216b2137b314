package nn

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/train"
	"github.com/trellis/trellis/lib/xla"
)

func flatten(arrays []train.Array) (values []float32) {
	for _, array := range arrays {
		values = append(values, array.Values...)
	}
	return values
}

func TestAdamFollowsItsEquations(t *testing.T) {
	// The loss is Σ w² over one parameter and, used twice, one row of a table. The other row must not move.
	n := New(1)
	param, table := n.Param("p", Uniform(3), 1), n.Table("t", Uniform(3), 2, 1)
	var rows Input
	c := n.Computation(func(p *Pass) []*graph.Node {
		return []*graph.Node{graph.Add(graph.ReduceAllSum(graph.Square(p.Weights(param))), graph.ReduceAllSum(graph.Square(p.Input(&rows))))}
	})
	adam := NewAdam(n)
	adam.Clip, adam.Decay = 0.5, 0.1
	start := flatten(must(adam.Weights()))
	w, m, v := [2]float64{float64(start[0]), float64(start[2])}, [2]float64{}, [2]float64{}
	for step := 1.0; step <= 30; step++ {
		b := NewBatch(alone, examples, nil)
		b.Rows(&rows, table, []Use{{Cell: 0, Row: 1}, {Cell: 1, Row: 1}}, 2)
		must(adam.Step(c, b, 0.1))
		g := [2]float64{2 * w[0] / 2, 4 * w[1] / 2}
		clip := min(1, 0.5/math.Hypot(g[0], g[1]))
		for i := range w {
			m[i], v[i] = 0.9*m[i]+0.1*clip*g[i], 0.999*v[i]+0.001*clip*clip*g[i]*g[i]
			w[i] -= 0.1 * (m[i]/(1-math.Pow(0.9, step))/math.Sqrt(v[i]/(1-math.Pow(0.999, step))) + 0.1*w[i])
		}
	}
	if got := flatten(must(adam.Weights())); !within(got, []float32{float32(w[0]), start[1], float32(w[1])}, 1e-4) {
		t.Errorf("got %v from %v, want %v", got, start, w)
	}
}

// A trainee minimises the squares of a small network's outputs, with dropout, by either route.
type trainee struct {
	*Adam
	encoder      Encoder
	loss, scores *Computation
}

func newTrainee() trainee {
	n := New(1)
	encoder := Linear(n, "l", BiLSTM(n, "upper", LSTM(n, "lower", Dropout(words(n), 0.5), 2, xla.Forward), 2), 3, graph.Tanh)
	return trainee{
		NewAdam(n), encoder,
		n.Computation(func(p *Pass) []*graph.Node { return []*graph.Node{graph.ReduceAllSum(graph.Square(encoder.Encode(p)))} }),
		n.Computation(func(p *Pass) []*graph.Node { return []*graph.Node{encoder.Encode(p)} }),
	}
}

func (tr trainee) batch(step int) *Batch {
	b := NewBatch(crowded, examples, rand.New(rand.NewPCG(uint64(step), 0)))
	tr.encoder.Feed(b)
	return b
}

func TestBothRoutesAndAResumedRunGiveTheSameWeights(t *testing.T) {
	whole, host, resumed := newTrainee(), newTrainee(), newTrainee()
	for step := range 4 {
		if step == 2 {
			must(0, resumed.Restore(must(whole.Weights()), must(whole.Moments())))
		}
		if step >= 2 {
			must(resumed.Step(resumed.loss, resumed.batch(step), 0.1))
		}
		want := must(whole.Step(whole.loss, whole.batch(step), 0.1))
		got := must(host.StepThrough(host.scores, host.batch(step), 0.1, func(scores, gradient []float32) (total float64, _ error) {
			for i, x := range scores {
				total, gradient[i] = total+float64(x*x), 2*x
			}
			return total, nil
		}))
		if math.Abs(got-want) > 1e-4 {
			t.Fatalf("step %d: the loss is %v on the host, and %v in the graph", step, got, want)
		}
	}
	want := flatten(must(whole.Weights()))
	if got := flatten(must(host.Weights())); !within(got, want, 1e-4) {
		t.Errorf("through the host %v, in the graph %v", got, want)
	}
	if got := flatten(must(resumed.Weights())); !slices.Equal(got, want) {
		t.Errorf("resumed %v, unbroken %v", got, want)
	}
}

func TestAStepThatIsNotFiniteChangesNothing(t *testing.T) {
	tr := newTrainee()
	before := flatten(must(tr.Weights()))
	value := must(tr.StepThrough(tr.scores, tr.batch(0), 0.1, func(_, gradient []float32) (float64, error) {
		gradient[3] = float32(math.Inf(1))
		return 1, nil
	}))
	if !math.IsNaN(value) || tr.Steps() != 0 || !slices.Equal(before, flatten(must(tr.Weights()))) {
		t.Errorf("the step gave %v, or moved the weights", value)
	}
}

func TestDropoutMasksAreFairIndependentAndOffAtPrediction(t *testing.T) {
	const size = 20000
	var ones Input
	c := New(1).Computation(func(p *Pass) []*graph.Node {
		return []*graph.Node{p.Dropout(p.Input(&ones), 0.25), p.Dropout(p.Input(&ones), 0.25)}
	})
	draw := func(rng *rand.Rand) [][]float32 {
		b := NewBatch(alone, examples, rng)
		b.Floats(&ones, slices.Repeat([]float32{1}, size), size)
		return must(c.Values(b))
	}
	first, second, off := draw(rand.New(rand.NewPCG(1, 0))), draw(rand.New(rand.NewPCG(2, 0))), draw(nil)
	// Each mask has a mean of 1, and so has the product of two independent ones.
	for i, other := range [][]float32{off[0], first[1], second[0], append(first[0][1:], 1)} {
		mean := 0.0
		for j, x := range first[0] {
			mean += float64(x*other[j]) / size
		}
		if math.Abs(mean-1) > 0.03 {
			t.Errorf("product %d has a mean of %v", i, mean)
		}
	}
	if slices.Min(off[0]) != 1 || slices.Min(first[0]) != 0 {
		t.Error("dropout must act in training, and only then")
	}
}

func TestAReopenedNetworkMustMatchWhatWasSaved(t *testing.T) {
	n := New(1)
	n.Param("a", Uniform(1), 2, 3)
	saved := must(n.State())
	for want, declare := range map[string]func(n *Network){
		"lack a, of shape [3 2]": func(n *Network) { n.Param("a", Zero, 3, 2) },
		"settings call for 0":    func(*Network) {},
		"lacks the vocabulary":   func(n *Network) { n.Vocabulary("v", nil) },
	} {
		reopened := Reopen(saved)
		if declare(reopened); reopened.Err() == nil || !strings.Contains(reopened.Err().Error(), want) {
			t.Errorf("got %v, want %q", reopened.Err(), want)
		}
	}
}
