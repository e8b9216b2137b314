package xla

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"
)

// The numbers are small integers, so that every order of summing gives the same.
func TestAGPUAddsRowsAsAScatterDoes(t *testing.T) {
	device, err := Open()
	if err != nil {
		t.Fatal(err)
	}
	usual := device.Kernels()
	t.Cleanup(func() { _ = device.UseKernels(usual) })
	if err := device.UseKernels(AsGPU); err != nil {
		t.Fatal(err)
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for _, c := range []struct{ rows, updates int }{{5, 30}, {4000, 2*scatterLot + 100}} { // one product, and three lots
		inside := make([][]int32, c.updates)
		for i := range inside {
			inside[i] = []int32{rng.Int32N(int32(c.rows)) / (1 + rng.Int32N(50)), rng.Int32N(2)}
		}
		stray := slices.Concat([][]int32{{-1, 0}, {0, 2}, {int32(c.rows), 0}}, inside[3:])
		values, err := Evaluate(func(g *Graph) []*Node {
			numbers := func(dims ...int) *Node {
				return ConvertDType(Mod(IotaFull(g, shapes.Make(dtypes.Int32, dims...)), Const(g, int32(7))), dtypes.Float32)
			}
			table := numbers(c.rows, 2, 3)
			updates := numbers(c.updates, 3)
			indices := Const(g, inside)
			slopes := Gradient(ReduceAllSum(Mul(AddRows(table, indices, updates), StopGradient(table))), table, updates)
			inLoop := For(Const(g, int32(1)), Forward, []*Node{table}, []*Node{indices, updates}, func(_ *Node, s, fixed []*Node) []*Node {
				return []*Node{AddRows(s[0], fixed[0], fixed[1])}
			})
			return []*Node{
				inLoop[0], ScatterSum(table, indices, updates, false, false),
				AddRows(table, Const(g, stray), updates), ScatterSum(table, Const(g, stray), updates, false, false),
				Gradient(ReduceAllSum(Mul(Gather(table, indices), updates)), table)[0], ScatterSum(ZerosLike(table), indices, updates, false, false),
				slopes[0], table,
				slopes[1], Gather(table, indices),
			}
		})
		if err != nil {
			t.Fatal(err)
		}
		for i, name := range []string{"the sums in a loop", "the sums", "Gather's gradient", "the table's gradient", "the updates' gradient"} {
			if !slices.Equal(values[2*i], values[2*i+1]) {
				t.Errorf("%+v: %s differ", c, name)
			}
		}
	}
}
