package arcs

import (
	"fmt"
	"slices"

	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/nonprojective"
	"github.com/trellis/trellis/lib/structure/projective"
)

const longestListed = 5 // words

// rules say which trees are legal.
type rules struct{ projective, oneRoot bool }

func score(arc [][]float64, heads []int) (total float64) {
	for i, head := range heads {
		total += arc[head][i+1]
	}
	return total
}

// cycleThrough gives, in order, the words of the cycle that a word is on, or nil.
func cycleThrough(heads []int, word int) (cycle []int) {
	for at := word; at > 0 && len(cycle) < len(heads); {
		if cycle, at = append(cycle, at), heads[at-1]; at == word {
			slices.Sort(cycle)
			return cycle
		}
	}
	return nil
}

func anyCycle(heads []int) []int {
	for i := range heads {
		if cycle := cycleThrough(heads, i+1); cycle != nil {
			return cycle
		}
	}
	return nil
}

// fault says why heads are not a legal tree over that many words, or is "".
func (r rules) fault(heads []int, words int) string {
	if len(heads) != words || slices.Min(heads) < 0 || slices.Max(heads) > words {
		return fmt.Sprintf("it needs %d heads, each from 0 to %[1]d", words)
	}
	if anyCycle(heads) != nil {
		return "it has a cycle"
	}
	if r.oneRoot && slices.Contains(heads[slices.Index(heads, 0)+1:], 0) {
		return "more than one word hangs from the root"
	}
	for i, h := range heads {
		for j, g := range heads {
			if r.projective && min(i+1, h) < min(j+1, g) && min(j+1, g) < max(i+1, h) && max(i+1, h) < max(j+1, g) {
				return "two arcs cross"
			}
		}
	}
	return ""
}

// best counts through every choice of heads, if the sentence is short.
func (r rules) best(arc [][]float64) (best []int) {
	words := len(arc) - 1
	if words > longestListed {
		return r.solve(arc)
	}
	for heads := make([]int, words); ; {
		if (best == nil || score(arc, heads) > score(arc, best)) && r.fault(heads, words) == "" {
			best = slices.Clone(heads)
		}
		i := slices.IndexFunc(heads, func(head int) bool { return head < words })
		if i < 0 {
			return best
		}
		heads[i]++
		clear(heads[:i])
	}
}

// solve asks the library. It panics if there is no tree, which an answer's own scores can bring about.
func (r rules) solve(arc [][]float64) []int {
	var space interface {
		structure.Space
		Heads(parts []int) []int
	} = nonprojective.Space{Length: len(arc) - 1, ManyRoots: !r.oneRoot}
	if r.projective {
		space = projective.Space{Length: len(arc) - 1, ManyRoots: !r.oneRoot}
	}
	solution, err := space.Best(slices.Concat(arc...))
	if err != nil {
		panic(fmt.Errorf("decode: %w", err))
	}
	return space.Heads(solution.Parts)
}
