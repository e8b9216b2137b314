package nn

import (
	"math"
	"slices"
	"strings"
	"testing"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/train"
	"github.com/trellis/trellis/lib/xla"
)

// A tableTrial has embeddings that two inputs read, frozen ones, and a table that stays on the host.
type tableTrial struct {
	adam                  *Adam
	words, frozen, sparse *Table
	inputs                [4]Input
	loss                  *Computation
}

func newTableTrial(t *testing.T, variant string) *tableTrial {
	device, err := xla.Open()
	if err != nil {
		t.Fatal(err)
	}
	usual := device.Kernels()
	t.Cleanup(func() { _ = device.UseKernels(usual) })
	if err := device.UseKernels(variant); err != nil {
		t.Fatal(err)
	}
	n := New(1)
	r := &tableTrial{sparse: n.Table("sparse", Uniform(1), 5, 2)}
	n.Group = Group{Speed: 3}
	r.words = n.Embeddings("words", Uniform(1), 9000, 2)
	n.Group = Group{Frozen: true}
	r.frozen = n.Embeddings("frozen", Uniform(1), 3, 2)
	r.loss = n.Compute(func(p *Pass) *Node {
		sum := Add(p.Input(&r.inputs[0]), Add(p.Input(&r.inputs[2]), p.Input(&r.inputs[3])))
		return ReduceAllSum(Square(Sub(sum, MulScalar(p.Input(&r.inputs[1]), 2))))
	})
	r.adam = NewAdam(n)
	r.adam.Decay = 0.1
	return r
}

func (r *tableTrial) step(t *testing.T, row int32) {
	b := Gridless()
	b.Rows(&r.inputs[0], r.words, []Use{{Cell: 0, Row: row}, {Cell: 1, Row: 7}, {Cell: 2, Row: row}}, 4)
	b.Rows(&r.inputs[1], r.words, []Use{{Cell: 3, Row: 7}}, 4)
	b.Rows(&r.inputs[2], r.frozen, []Use{{Cell: 1, Row: 2}}, 4)
	b.Rows(&r.inputs[3], r.sparse, []Use{{Cell: 0, Row: 1}, {Cell: 0, Row: 4}}, 4)
	if _, err := r.adam.Step(r.loss, b, 0.05); err != nil {
		t.Fatal(err)
	}
}

func (r *tableTrial) checkpoint(t *testing.T) (weights, moments []train.Array) {
	weights, err := r.adam.Weights()
	if err == nil {
		moments, err = r.adam.Moments()
	}
	if err != nil {
		t.Fatal(err)
	}
	return weights, moments
}

func sameArrays(a, b []train.Array, tolerance float64) bool {
	near := func(x, y float32) bool {
		return math.Abs(float64(x-y)) <= tolerance*math.Abs(float64(x)) || math.Abs(float64(x-y)) < tolerance*1e-3
	}
	return slices.EqualFunc(a, b, func(a, b train.Array) bool {
		return a.Name == b.Name && slices.Equal(a.Dims, b.Dims) && slices.EqualFunc(a.Values, b.Values, near)
	})
}

func TestEmbeddingsOnAGPULearnAndResumeAsOnTheHost(t *testing.T) {
	rows := []int32{0, 4095, 5000, 3, 5000} // The third is beyond the room that the moments have at first.
	run := func(r *tableTrial, rows []int32) []train.Array {
		for _, row := range rows {
			r.step(t, row)
		}
		weights, moments := r.checkpoint(t)
		return slices.Concat(weights, moments)
	}
	want := run(newTableTrial(t, "none"), rows)

	whole := newTableTrial(t, xla.AsGPU)
	run(whole, rows[:2])
	weights, moments := whole.checkpoint(t)
	for i := range moments {
		moments[i].Values = slices.Clone(moments[i].Values)
	}
	got := run(whole, rows[2:])
	if whole.words.onGPU == nil || whole.frozen.onGPU == nil || whole.sparse.onGPU != nil {
		t.Error("the wrong tables went to the GPU")
	}
	if !sameArrays(got, want, 1e-4) {
		t.Error("the weights or their moments differ from the host's")
	}
	for name, r := range map[string]*tableTrial{"a new network": newTableTrial(t, xla.AsGPU), "the same": whole} {
		if err := r.adam.Restore(weights, moments); err != nil {
			t.Fatal(err)
		}
		if !sameArrays(run(r, rows[2:]), got, 0) {
			t.Errorf("resumed in %s, the run ends otherwise", name)
		}
	}

	b := Gridless()
	b.Rows(&whole.inputs[0], whole.words, []Use{{Cell: 0, Row: 1}, {Cell: 0, Row: 2}}, 4)
	if _, err := whole.loss.Values(b); err == nil || !strings.Contains(err.Error(), "two rows") {
		t.Errorf("a cell with two embeddings gives %v", err)
	}
}

func TestPredictionsBatchesGrowWithAGPUsMemory(t *testing.T) {
	for _, c := range []struct {
		card         *xla.Card
		words, times int
	}{
		{nil, 50_000, 1},
		{&xla.Card{Megabytes: 4096}, 50_000, 1},
		{&xla.Card{Megabytes: 15360}, 50_000, 4},
		{&xla.Card{Megabytes: 81559}, 50_000, 8},
		{&xla.Card{Megabytes: 81559}, 20, 1},
	} {
		if got := predictionTokens(c.card, []int{c.words}); got != c.times*predictionBatch {
			t.Errorf("%d words on %v get batches of %d", c.words, c.card, got)
		}
	}
}
