// Package arcs checks the exercises of assignment 4: Eisner's algorithm and that of Chu, Liu and Edmonds.
//
// arc[h][d] scores the head h for the word d. Words count from 1 and 0 is the root; column 0 and the diagonal are -Inf.
// A tree is its heads: heads[d-1] is that of word d. Short sentences are checked by listing every tree, and long ones
// against packages projective and nonprojective.
package arcs

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/trellis/trellis/lib/classroom/trial"
)

// A Decoder gives a best tree. Any number of words may hang from the root.
type Decoder = func(arc [][]float64) []int

type sentence struct{ Arc [][]float64 }

func sentences(name string, sizes []int, tries int, rootBonus, forbidden float64) trial.Inputs[sentence] {
	return trial.Inputs[sentence]{Name: name, Sizes: sizes, Tries: tries, Draw: func(words int, rng *rand.Rand) sentence {
		arc := make([][]float64, words+1)
		for h := range arc {
			arc[h] = slices.Repeat([]float64{math.Inf(-1)}, words+1)
			for d := 1; d <= words; d++ {
				if d == h+1 || d != h && rng.Float64() >= forbidden { // The chain from left to right is always allowed.
					if arc[h][d] = float64(rng.IntN(4*words+1) - 3*words); h == 0 {
						arc[h][d] += rootBonus * float64(words)
					}
				}
			}
		}
		return sentence{arc}
	}}
}

var (
	short      = sentences("short sentences", []int{1, 2, 3, 4, 5}, 25, 0, 0)
	circular   = sentences("sentences whose words shun the root", []int{2, 3, 4, 5}, 15, -4, 0)
	rooted     = sentences("sentences whose words favour the root", []int{2, 3, 4}, 15, 1000, 0)
	forbidding = sentences("sentences with forbidden arcs", []int{3, 4, 5}, 10, 0, 0.4)
	long       = sentences("long sentences", []int{8, 30}, 8, -1, 0)
)

func (r rules) judge(decode Decoder) trial.Judge[sentence] {
	return func(s sentence) error {
		best, got := r.best(s.Arc), decode(s.Arc)
		if fault := r.fault(got, len(best)); fault != "" {
			return trial.Mismatch("That is not a legal tree: "+fault+".", best, got)
		}
		return trial.AsGood(best, got, func(heads []int) float64 { return score(s.Arc, heads) })
	}
}

// Eisner checks a decoder of projective trees.
func Eisner(eisner Decoder, seed uint64) trial.Suite {
	return rules{projective: true}.judge(eisner).On(seed, short, circular, forbidding, long)
}

// ChuLiuEdmonds checks a decoder of all trees. It is given a correct function to find cycles with.
func ChuLiuEdmonds(decode func(arc [][]float64, findCycle func(heads []int) []int) []int, seed uint64) trial.Suite {
	return rules{}.judge(func(arc [][]float64) []int { return decode(arc, anyCycle) }).On(seed, short, circular, forbidding, long)
}

// OneRoot checks a function that finds the best tree with a single word under the root. It is given a correct decoder of all trees.
func OneRoot(oneRoot func(arc [][]float64, decode Decoder) []int, seed uint64) trial.Suite {
	decode := func(arc [][]float64) []int { return oneRoot(arc, rules{}.solve) }
	return rules{oneRoot: true}.judge(decode).On(seed, short, rooted, long)
}

// FindCycle checks a function that gives the words of any one cycle, in any order, or none if there is none.
func FindCycle(findCycle func(heads []int) []int, seed uint64) trial.Suite {
	type choice struct{ Heads []int }
	return trial.Judge[choice](func(c choice) error {
		expected, got := anyCycle(c.Heads), findCycle(c.Heads)
		if len(got) == 0 || expected == nil {
			return trial.Same("The words of a cycle:", expected, got)
		}
		if slices.Min(got) < 1 || slices.Max(got) > len(c.Heads) || !slices.Equal(cycleThrough(c.Heads, got[0]), slices.Sorted(slices.Values(got))) {
			return trial.Mismatch("These are not the words of one cycle, each once:", fmt.Sprint("for example ", expected), fmt.Sprint(got))
		}
		return nil
	}).On(seed, trial.Inputs[choice]{Name: "choices of heads", Sizes: []int{1, 2, 3, 4, 5, 6, 30}, Tries: 40, Draw: func(words int, rng *rand.Rand) choice {
		heads := make([]int, words)
		for i := range heads {
			heads[i] = (i + 2 + rng.IntN(words)) % (words + 1) // any but the word itself
		}
		return choice{heads}
	}})
}
