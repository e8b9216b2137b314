package head

import (
	"slices"

	"gonum.org/v1/gonum/blas/blas32"

	"github.com/trellis/trellis/lib/train"
	"github.com/trellis/trellis/lib/xla/kernel"
)

// batchSLL is loss.SLL and its gradients on the host, by the chain kernel. The sentences share one table of transitions,
// where loss.Host would copy it for each. values are the emissions, the transitions, the start and the stop, and gold has
// the tags of each example. The loss is NaN if the scores are too far apart for the kernel.
func batchSLL(grid train.Grid, gold [][]int, values [][]float32) (float64, [][]float32) {
	emissions, transitions, start, stop := slices.Clone(values[0]), values[1], values[2], values[3]
	tags := len(start)
	before, after := grid.Sides()
	addTo := func(sums, x []float32) { blas32.Implementation().Saxpy(tags, 1, x, 1, sums, 1) }
	for cell := range grid.Cells() {
		if before[cell] == 0 {
			addTo(emissions[cell*tags:], start)
		}
		if after[cell] == 0 {
			addTo(emissions[cell*tags:], stop)
		}
	}

	// Each gradient is an expected count, less the count in the gold sequences.
	logZ := make([]float64, 1)
	dEmissions := make([]float32, len(emissions))
	dTransitions := make([]float32, len(transitions))
	kernel.Call("chain", []kernel.Array{
		kernel.ArrayOf(emissions, grid.Steps, grid.Lanes, tags),
		kernel.ArrayOf(transitions, tags, tags),
		kernel.ArrayOf(before, grid.Cells()),
		kernel.ArrayOf(after, grid.Cells()),
	}, []kernel.Array{kernel.ArrayOf(logZ), kernel.ArrayOf(dEmissions, len(emissions)), kernel.ArrayOf(dTransitions, tags, tags)})
	goldScore := 0.0
	for _, place := range grid.Places {
		sequence := gold[place.Example]
		for word, tag := range sequence {
			emission := grid.Cell(place, word)*tags + tag
			goldScore += float64(emissions[emission])
			dEmissions[emission]--
			if word > 0 {
				move := sequence[word-1]*tags + tag
				goldScore += float64(transitions[move])
				dTransitions[move]--
			}
		}
	}

	dStart := make([]float32, tags)
	dStop := make([]float32, tags)
	for cell := range grid.Cells() {
		if before[cell] == 0 {
			addTo(dStart, dEmissions[cell*tags:])
		}
		if after[cell] == 0 {
			addTo(dStop, dEmissions[cell*tags:])
		}
	}
	return logZ[0] - goldScore, [][]float32{dEmissions, dTransitions, dStart, dStop}
}
