package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/trellis/trellis/internal/machine"
)

func runChain(l layout, tags int, emissions, transitions []float32) (logZ float64, marginals, moves []float32) {
	total := []float64{0}
	marginals = dirty(len(emissions))
	moves = dirty(len(transitions))
	in := append([]Array{ArrayOf(emissions, l.steps, l.lanes, tags), ArrayOf(transitions, tags, tags)}, l.arrays()...)
	Call("chain", in, []Array{ArrayOf(total), ArrayOf(marginals, len(marginals)), ArrayOf(moves, len(moves))})
	return total[0], marginals, moves
}

func TestChain(t *testing.T) {
	eachVariant(t, func(t *testing.T, rng *rand.Rand) (results []float32) {
		for _, tags := range []int{1, 3, 23, 45} {
			l := newLayout(rng, 9, 5)
			emissions := random(rng, l.steps*l.lanes*tags)
			transitions := random(rng, tags*tags)
			for i := range emissions {
				emissions[i] *= 20
			}
			if tags > 1 {
				transitions[1] = float32(math.Inf(-1))
				emissions[1] = float32(math.Inf(-1))
			}
			logZ, marginals, moves := runChain(l, tags, emissions, transitions)

			e64, t64 := wide(emissions), wide(transitions)
			reference := func() (total float64) {
				for _, cells := range l.sequences {
					alpha := e64[cells[0]*tags:][:tags]
					for _, cell := range cells[1:] {
						next := slices.Clone(e64[cell*tags:][:tags])
						for to := range next {
							terms := slices.Clone(alpha)
							for from := range terms {
								terms[from] += t64[from*tags+to]
							}
							next[to] += floats.LogSumExp(terms)
						}
						alpha = next
					}
					total += floats.LogSumExp(alpha)
				}
				return total
			}
			wantNear(t, "log Z", []float32{float32(logZ)}, []float64{reference()}, 1e-6)
			wantGradient(t, "the emissions", rng, reference, e64, marginals)
			wantGradient(t, "the transitions", rng, reference, t64, moves)
			results = slices.Concat(results, marginals, moves)

			if emissions[0] = 200; tags > 1 {
				if logZ, marginals, _ := runChain(l, tags, emissions, transitions); !math.IsNaN(logZ) || !math.IsNaN(float64(marginals[5])) {
					t.Errorf("scores 200 apart give log Z = %v, and not the NaN that asks for log space", logZ)
				}
			}
		}
		return results
	})
}

// summary is what the kernel of spans keeps of one span's scores.
func summary(kind int32, scores []float64, gold int32) []float64 {
	ofGold := 0.0
	if gold >= 0 {
		ofGold = scores[gold]
	}
	switch kind {
	case 1:
		return []float64{floats.LogSumExp(scores), ofGold}
	case 2:
		floats.AddConst(1, scores)
		if gold >= 0 {
			scores[gold] -= 2
		}
		return []float64{floats.Max(scores), ofGold}
	case 3:
		return []float64{floats.Max(scores), float64(floats.MaxIdx(scores)), floats.LogSumExp(scores)}
	}
	return scores
}

func TestSpans(t *testing.T) {
	eachVariant(t, func(t *testing.T, rng *rand.Rand) (results []float32) {
		for kind := range int32(4) {
			results = append(results, checkSpans(t, rng, newLayout(rng, 30, 21), 19, 27, kind, kind%2)...)
			results = append(results, checkSpans(t, rng, newLayout(rng, 2, 1), 1, 1, kind, 1-kind%2)...)
		}
		return results
	})
}

func checkSpans(t *testing.T, rng *rand.Rand, l layout, hidden, labels int, kind, relu int32) []float32 {
	const lot, lots = 1024, 2
	var spans [][3]int32
	list := make([]int32, lots*3*lot)
	for _, cells := range l.sequences {
		for last := range cells {
			for first := last; first >= 0; first-- {
				span := [3]int32{int32(cells[first]), int32(cells[last]), rng.Int32N(int32(2*labels)) - int32(labels)}
				for field, value := range span {
					list[(len(spans)/lot*3+field)*lot+len(spans)%lot] = value
				}
				spans = append(spans, span)
			}
		}
	}
	ends, v, b := random(rng, l.steps*l.lanes*2*hidden), random(rng, hidden*labels), random(rng, labels)
	size := len(summary(kind, make([]float64, labels), -1))
	in := []Array{
		ArrayOf(ends, l.steps, l.lanes, 2*hidden), ArrayOf(v, hidden, labels), ArrayOf(b, labels), ArrayOf(list, lots, 3, lot),
		ArrayOf([]int32{int32(len(spans))}), l.arrays()[0], ArrayOf([]int32{kind, relu}, 2),
	}
	rows := dirty(lots * lot * size)
	Call("spans", in, []Array{ArrayOf(rows, lots*lot, size)})

	ends64, v64, b64 := wide(ends), wide(v), wide(b)
	reference := func() []float64 {
		all := make([]float64, len(rows))
		for i, span := range spans {
			layer := floats.AddTo(make([]float64, hidden), ends64[int(span[0])*2*hidden:][:hidden], ends64[int(2*span[1]+1)*hidden:][:hidden])
			for j, x := range layer {
				layer[j] = []float64{math.Tanh(x), max(x, 0)}[relu]
			}
			copy(all[i*size:], summary(kind, times(layer, v64, b64), span[2]))
		}
		return all
	}
	wantNear(t, "the summaries", rows, reference(), 1e-4)
	if kind == 3 {
		return rows
	}
	drows, dends, dv, db := random(rng, len(rows)), dirty(len(ends)), dirty(len(v)), dirty(len(b))
	clear(drows[:size]) // The kernel skips such a span.
	Call("spans_gradient", append(in, ArrayOf(drows, lots*lot, size)), []Array{ArrayOf(dends, l.steps, l.lanes, 2*hidden), ArrayOf(dv, len(dv)), ArrayOf(db, len(db))})
	objective := func() float64 { return floats.Dot(reference(), wide(drows)) }
	wantGradient(t, "the ends", rng, objective, ends64, dends)
	wantGradient(t, "V", rng, objective, v64, dv)
	wantGradient(t, "b", rng, objective, b64, db)
	return slices.Concat(rows, dends, dv, db)
}

func BenchmarkAffine(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	SetThreads(machine.Threads())
	for _, size := range [][3]int{{768, 150, 400}, {1008, 400, 800}} {
		rows, inputs, outputs := size[0], size[1], size[2]
		x := ArrayOf(random(rng, rows*inputs), rows, inputs)
		w := ArrayOf(random(rng, inputs*outputs), inputs, outputs)
		y := ArrayOf(random(rng, rows*outputs), rows, outputs)
		gradients := []Array{ArrayOf(dirty(rows*inputs), rows, inputs), ArrayOf(dirty(inputs*outputs), inputs, outputs)}
		measure := func(name string, products int, in, out []Array) {
			b.Run(fmt.Sprint(name, size), func(b *testing.B) {
				for b.Loop() {
					Call(name, in, out)
				}
				b.ReportMetric(float64(2*products*rows*inputs*outputs*b.N)/float64(b.Elapsed()), "GFLOP/s")
			})
		}
		measure("affine", 1, []Array{x, w}, []Array{y})
		measure("affine_gradient", 2, []Array{x, w, y}, gradients)
	}
}
