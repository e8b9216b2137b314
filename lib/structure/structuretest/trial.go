package structuretest

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/trellis/trellis/lib/structure"
)

// trial is one set of scores, with the answers by enumeration.
type trial struct {
	space  structure.Space
	all    [][]int
	scores []float64
	rng    *rand.Rand

	totals, logProbs []float64 // for each structure
	marginals        []float64
	logZ             float64
	count            int
}

func newTrial(space structure.Space, all [][]int, scores []float64, rng *rand.Rand) *trial {
	t := &trial{
		space: space, all: all, scores: scores, rng: rng,
		totals: make([]float64, len(all)), logProbs: make([]float64, len(all)), marginals: make([]float64, len(scores)),
	}
	top := forbidden
	for i, parts := range all {
		for _, part := range parts {
			t.totals[i] += scores[part]
		}
		if t.totals[i] > forbidden {
			top = max(top, t.totals[i])
			t.count++
		}
	}
	if t.count == 0 {
		return t
	}
	sum := 0.0
	for _, total := range t.totals {
		sum += math.Exp(total - top)
	}
	logSum := math.Log(sum)
	t.logZ = top + logSum
	for i, parts := range all {
		t.logProbs[i] = t.totals[i] - top - logSum
		prob := math.Exp(t.logProbs[i])
		for _, part := range parts {
			t.marginals[part] += prob
		}
	}
	return t
}

// key identifies a structure whatever the order of its parts.
func key(parts []int) string {
	var bytes []byte
	for _, part := range slices.Sorted(slices.Values(parts)) {
		bytes = binary.AppendVarint(bytes, int64(part))
	}
	return string(bytes)
}

// find returns the index of a solution in the list, if it is legal and has the right score.
func (t *trial) find(query string, solution structure.Solution) (int, error) {
	i := slices.IndexFunc(t.all, func(parts []int) bool {
		return len(parts) == len(solution.Parts) && containsAll(parts, solution.Parts) && key(parts) == key(solution.Parts)
	})
	if i < 0 || t.totals[i] == forbidden {
		return 0, fmt.Errorf("%s gives %v, which is not a legal structure", query, solution.Parts)
	}
	return i, near("the score from "+query, solution.Score, t.totals[i], nil)
}

func containsAll(parts, wanted []int) bool {
	return !slices.ContainsFunc(wanted, func(part int) bool { return !slices.Contains(parts, part) })
}

// searchable reports whether the space offers k-best and samples: not if it has
// no recurrence and a part can repeat.
func (t *trial) searchable() bool {
	if _, ok := t.space.(planner); ok {
		return true
	}
	return !slices.ContainsFunc(t.all, func(parts []int) bool {
		return len(slices.Compact(slices.Sorted(slices.Values(parts)))) < len(parts)
	})
}

type planner interface{ Plain() structure.Recurrence }

func near(what string, got, want float64, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", what, err)
	}
	if got != want && !(math.Abs(got-want) <= tolerance) {
		return fmt.Errorf("%s is %v, want %v", what, got, want)
	}
	return nil
}
