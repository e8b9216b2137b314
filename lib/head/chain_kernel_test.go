package head

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/train"
)

func TestALinearChainHasOneLossByItsKernelAndInLogSpace(t *testing.T) {
	const tags = 5
	rng := rand.New(rand.NewPCG(1, 2))
	random := func(count int) []float32 {
		values := make([]float32, count)
		for i := range values {
			values[i] = float32(rng.NormFloat64())
		}
		return values
	}
	o := linearChain{chainOutput: &chainOutput{}}
	o.loss = model.SLL
	o.tags = make([]string, tags)
	o.numbers = [][]int{{3}, {0, 1, 1, 4}, {2, 2}, {4, 0, 3, 1, 0, 2, 2}}
	b := &nn.Batch{Grid: train.PackInOne(8, 3, []int{1, 4, 2, 7})}
	for _, move := range []float32{0, float32(math.Inf(-1)), -500} { // The last is beyond the kernel's reach.
		values := [][]float32{random(b.Cells() * tags), random(tags * tags), random(tags), random(tags)}
		values[1][0] = move
		if byKernel, _ := batchSLL(b.Grid, o.numbers, values); math.IsNaN(byKernel) != (move == -500) {
			t.Errorf("with a move of %v, the kernel gives %v", move, byKernel)
		}
		got, gradients, err := o.lossOf(b, values)
		if err != nil {
			t.Fatal(err)
		}
		objective, err := o.hostLoss(b, model.SLL)
		if err != nil {
			t.Fatal(err)
		}
		scores := slices.Concat(values...)
		gradient := make([]float32, len(scores))
		want, err := objective(scores, gradient)
		near := func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }
		if err != nil || !near(float32(got), float32(want)) || !slices.EqualFunc(slices.Concat(gradients...), gradient, near) {
			t.Errorf("with a move of %v, the loss is %v, and in log space %v (%v); or the gradients differ", move, got, want, err)
		}
	}
}
